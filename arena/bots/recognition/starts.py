"""This module reads the command by which an author starts their bot, where they give one."""

import re
from pathlib import Path
from typing import NamedTuple

from arena.bots.languages import Command
from arena.bots.recognition.files import BotFiles, as_argument
from arena.bots.recognition.node import stated_start
from arena.bots.recognition.start_script import one_command
from arena.bots.toolchains import PYTHON_NAME, PYTHONS, is_in_system
from arena.records.settings import Recipe
from arena.text import quoted

_USUAL_SCRIPTS = ("run.sh", "start.sh", "bot.sh", "play.sh", "run", "start")
_SHELL = r"(?:.*/)?(?:ba|da|z)?sh"
_BUILDS_AND_RUNS = (
    ("cargo", "run"),
    ("go", "run"),
    ("make", "run"),
    ("npm", "start"),
    ("npm", "run"),
)


class Start(NamedTuple):
    recipe: Recipe
    source: str
    """This says where the command comes from, as in `the start script run.sh`."""
    uses: tuple[Path, ...] = ()


def start_of(files: BotFiles, run: Command | None) -> tuple[Start | None, tuple[str, ...]]:
    """Return the one command behind `run`, a start script or a package.json, and notes on it."""
    start = None
    if run:
        start = _reduced(files, run) or Start(Recipe(None, run), "the command in bot.toml")
    elif script := files.at_top(*_USUAL_SCRIPTS):
        start = _reduced(files, (as_argument(script),))
    notes: tuple[str, ...] = ()
    if start and start.recipe.run[:2] in _BUILDS_AND_RUNS:
        command = quoted(" ".join(start.recipe.run))
        notes = (f"{command} would start a second process, so it is not used.",)
        start = None
    if start is None and (stated := stated_start(files)):
        start = Start(stated[0], f"the `{stated[1]}` of package.json")
    if start is None:
        return None, notes
    name, *arguments = start.recipe.run
    if PYTHON_NAME.fullmatch(name) and name not in PYTHONS and not is_in_system(name):
        notes += (f"{quoted(name)} stands for this host's Python.",)
        start = start._replace(recipe=start.recipe._replace(run=("python", *arguments)))
    return start, notes


def _reduced(files: BotFiles, run: Command) -> Start | None:
    is_given_to_a_shell = len(run) > 1 and re.fullmatch(_SHELL, run[0]) is not None
    name, *arguments = run[is_given_to_a_shell:]
    if is_given_to_a_shell and name == "-c" and len(arguments) == 1:
        recipe = one_command(arguments[0], Path())
        return recipe and Start(recipe, "the command in bot.toml")
    if not files.has(name):
        return None
    script, text = Path(name), files.text(Path(name))
    names_a_shell = re.match(rf"#! ?(?:\S*env )?{_SHELL}\b", text[:100])
    if not (is_given_to_a_shell or names_a_shell or script.suffix.lower() == ".sh"):
        return None
    recipe = one_command(text, script.parent, arguments)
    return recipe and Start(recipe, f"the start script {script}", (script,))
