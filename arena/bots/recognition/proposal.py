"""This module describes one way in which a bot might be built and started."""

import json
import shlex
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple, NoReturn

from arena.bots.languages import Command
from arena.bots.manifest import FILE_NAME
from arena.errors import InputError
from arena.records.settings import Recipe
from arena.text import listed, printable


class Proposal(NamedTuple):
    recipe: Recipe
    recognised: str
    """This names the kind of entry, as in `a CMake project`."""
    uses: tuple[PurePath, ...] = ()
    """These files decided the recipe."""
    runs_what_is_made: bool = False
    """If so, only the build shows which program to run. The recipe may say what to look for."""
    npm_tools: tuple[tuple[str, str], ...] = ()
    """The build needs these packages, each in a range of versions."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    obstacle: InputError | None = None
    """If it has one, this only stands in the place of a recipe that could not be worked out."""


def run_line(run: Command) -> str:
    """Return the line of bot.toml that gives this command."""
    return printable(f"run = {json.dumps(shlex.join(run), ensure_ascii=False)}")


def refuse_ambiguity(candidates: Sequence[PurePath], run: Command) -> NoReturn:
    """Raise with the candidates, and the line of bot.toml that chooses the first."""
    raise InputError(
        f"it is not clear which file to run, of {listed(list(map(str, candidates)))}. To choose "
        f"{listed([str(candidates[0])])}, put this line in a {FILE_NAME} beside your files:\n"
        f"    {run_line(run)}"
    )
