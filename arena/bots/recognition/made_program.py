"""This module finds the program that a project's own build has made."""

import filecmp
import re
from pathlib import Path

from arena.bots.languages import Command, is_compiled
from arena.bots.recognition.entry_file import narrowed, with_usual_name
from arena.bots.recognition.files import BotFiles, as_argument, is_auxiliary
from arena.bots.recognition.proposal import refuse_ambiguity
from arena.errors import CheckError
from arena.records.settings import Recipe

# These are the starts of a Linux and of a macOS program or library, and never of an object file.
_PROGRAM = rb"\x7fELF.{12}[\x02\x03]\x00|\xcf\xfa\xed\xfe.{8}\x02"
_LIBRARY = r".*\.(?:so|node)(?:\.[\d.]+)?"


def with_made_program(recipe: Recipe, source: Path, built: Path) -> Recipe:
    """Return the recipe that runs what its build has made, by any name that it gives."""
    return recipe._replace(run=_command(source / recipe.folder, built / recipe.folder, recipe.run))


def changed_data(source: BotFiles, built: Path) -> list[str]:
    """Return the files, other than compiled ones, that a build has changed or removed."""
    return [
        str(file)
        for file in source.all
        if not _is_same(source.folder / file, built / file)
        and not is_compiled(source.folder / file)
        and file.suffix != ".d"
    ]


def _is_same(one: Path, other: Path) -> bool:
    return one.is_file() and other.is_file() and filecmp.cmp(one, other, shallow=False)


def _command(source: Path, built: Path, wanted: Command) -> Command:
    files = BotFiles(built)
    name, *arguments = wanted or ("",)
    if files.has(name):
        return wanted

    programs = narrowed(
        (file for file in files.own if _is_program(built / file)),
        lambda file: file.name == Path(name).name,
        lambda file: b"legal" in (built / file).read_bytes(),
        lambda file: not is_auxiliary(file),
        lambda file: not _is_same(source / file, built / file),
    )
    if not programs:
        raise CheckError("the build made no program.")
    first, *others = programs = with_usual_name(programs)
    if others:
        refuse_ambiguity(programs, (f"./{first.name}",))
    return (as_argument(first), *arguments)


def _is_program(file: Path) -> bool:
    with file.open("rb") as content:
        is_linked = re.match(_PROGRAM, content.read(32), re.DOTALL)
    return is_linked is not None and not re.fullmatch(_LIBRARY, file.name)
