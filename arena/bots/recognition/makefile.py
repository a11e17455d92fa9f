"""This module gives the build of a Makefile, and reads how its target `run` starts the bot."""

import re
from pathlib import Path

from arena.bots.recognition.files import BotFiles
from arena.bots.recognition.proposal import Proposal
from arena.bots.recognition.start_script import MAX_LENGTH, one_command
from arena.records.settings import Recipe

MAKE = "MAKEFLAGS= make"
"""This remakes only what depends on a compiled file, so that weights are not trained again."""

_ASSIGNMENT = r"^(\w+)[ \t]*[:?]?=[ \t]*(.*)"
_RUN_TARGET = r"^run[ \t]*:(?!=)(.*)((?:\n\t.*)+)"
_LEVELS_OF_VARIABLES = 3


def make_project(files: BotFiles) -> Proposal | None:
    file = files.at_top("GNUmakefile", "Makefile")
    if file is None or "CMAKE generated file" in files.text(file)[:100]:
        return None
    named = "" if file.name in ("GNUmakefile", "makefile", "Makefile") else f" -f {file.name}"
    recipe = Recipe(MAKE + named, ())
    return Proposal(recipe, f"a project with a {file}", (file,), runs_what_is_made=True)


def run_target(files: BotFiles, makefile: Path) -> Recipe | None:
    """Return the one command of the target `run`, if it has one."""
    text = files.text(makefile).replace("\r\n", "\n").replace("\\\n", " ")
    if not (target := re.search(_RUN_TARGET, text, re.MULTILINE)):
        return None
    values = {name: value.strip() for name, value in re.findall(_ASSIGNMENT, text, re.MULTILINE)}
    first = next(iter(target[1].split()), "")
    script = re.sub(r"\n\t[@-]*", "\n", target[2]).replace("$<", first).replace("$^", first)
    for _ in range(_LEVELS_OF_VARIABLES):
        if len(script) > MAX_LENGTH // 16:
            return None
        script = re.sub(r"\$[({](\w+)[)}]", lambda name: values.get(name[1], "")[:200], script)
    return one_command(script, Path())
