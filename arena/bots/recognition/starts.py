"""This module reads the command by which an author starts their bot, where they give one."""

import re
from pathlib import Path
from typing import NamedTuple

from arena.bots.languages import Command
from arena.bots.manifest import FILE_NAME
from arena.bots.recognition import node
from arena.bots.recognition.files import BotFiles, as_argument
from arena.bots.recognition.makefile import make_project, run_target
from arena.bots.recognition.proposal import Proposal
from arena.bots.recognition.start_script import one_command
from arena.bots.toolchains import PYTHON_NAME, PYTHONS, is_in_system
from arena.records.settings import Recipe
from arena.text import quoted

_USUAL_SCRIPTS = ("run.sh", "start.sh", "bot.sh", "play.sh", "run", "start")
_SHELL = r"(?:.*/)?(?:ba|da|z)?sh"
_BUILDS_AND_RUNS = r"(?:cargo|go|make) run|npm (?:start|run)"
_GIVEN = f"the command in {FILE_NAME}"
_CURE = f'Make sure that the right program plays, or name it in a {FILE_NAME}: run = "COMMAND"'


class Start(NamedTuple):
    proposal: Proposal | None
    """This holds the command, and a build only if a start script has one."""
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def start_of(files: BotFiles, run: Command | None) -> Start:
    """Return the command behind `run`, a start script, a package.json or a Makefile."""
    found, notes, warnings = None, [], []
    if run:
        found = _reduced(files, run) or Proposal(Recipe(None, run), _GIVEN)
    elif script := files.at_top(*_USUAL_SCRIPTS):
        found = _reduced(files, (as_argument(script),))
        if found is None:
            warnings.append(f"{script} is not used: it does more than start one program. {_CURE}")
    if found and re.fullmatch(_BUILDS_AND_RUNS, " ".join(found.recipe.run[:2])):
        command = quoted(" ".join(found.recipe.run))
        notes.append(f"{command} would start a second process, so its program is run directly.")
        found = None
    if found is None:
        found = node.stated_start(files) or _in_makefile(files)
        if "start" in node.package_json(files).scripts and not node.start_command(files):
            warnings.append(f"package.json's `start` is not one command for Node. {_CURE}")
    if found:
        name, *arguments = found.recipe.run
        if PYTHON_NAME.fullmatch(name) and name not in PYTHONS and not is_in_system(name):
            notes.append(f"{quoted(name)} stands for this host's Python.")
            found = found._replace(recipe=found.recipe._replace(run=("python", *arguments)))
    return Start(found, tuple(notes), tuple(warnings))


def _in_makefile(files: BotFiles) -> Proposal | None:
    project = make_project(files)
    recipe = project and run_target(files, Path(project.uses[0]))
    if not project or not recipe:
        return None
    name = recipe.run[0]
    if "/" not in name and name not in ("node", "java") and not PYTHON_NAME.fullmatch(name):
        return None  # It runs a tool, such as `arena`.
    return Proposal(recipe._replace(build=None), "the Makefile's target `run`", project.uses)


def _reduced(files: BotFiles, run: Command) -> Proposal | None:
    is_given_to_a_shell = len(run) > 1 and re.fullmatch(_SHELL, run[0]) is not None
    name, *arguments = run[is_given_to_a_shell:]
    if is_given_to_a_shell and name == "-c" and len(arguments) == 1:
        recipe = one_command(arguments[0], Path())
        return recipe and Proposal(recipe, _GIVEN)
    if not files.has(name):
        return None
    script, text = Path(name), files.text(Path(name))
    names_a_shell = re.match(rf"#! ?(?:\S*env )?{_SHELL}\b", text[:100])
    if not (is_given_to_a_shell or names_a_shell or script.suffix.lower() == ".sh"):
        return None
    recipe = one_command(text, script.parent, arguments)
    return recipe and Proposal(recipe, f"the start script {script}", (script,))
