"""Projects that make or CMake builds, in any language, and the program that a build has made."""

import filecmp
import re
from pathlib import Path

from arena.bots.manifest import refuse_ambiguity
from arena.errors import CheckError
from arena.languages import fitting_of
from arena.languages.bot_files import BUILD_FOLDER, BotFiles, as_argument, is_auxiliary, is_compiled
from arena.languages.entry_file import narrowed, with_usual_name
from arena.languages.language import Proposal
from arena.languages.start_script import MAX_LENGTH, one_command
from arena.languages.toolchains import Command
from arena.records.settings import Recipe

# It remakes only what depends on a compiled file, so that weights are not trained again.
_MAKE = "MAKEFLAGS= make"
# With --always-make, CMake's own makefiles would configure the project again and again.
_CMAKE = (
    f"cmake -S . -B {BUILD_FOLDER} -DCMAKE_BUILD_TYPE=Release "
    f"-DCMAKE_BUILD_RPATH_USE_ORIGIN=ON -DCMAKE_PLATFORM_NO_VERSIONED_SONAME=ON && "
    f"MAKEFLAGS= cmake --build {BUILD_FOLDER} --parallel 2"
)
_ASSIGNMENT = r"^(\w+)[ \t]*[:?]?=[ \t]*(.*)"
_RUN_TARGET = r"^run[ \t]*:(?!=)(.*)((?:\n\t.*)+)"
_LEVELS_OF_VARIABLES = 3
# The starts of a Linux and of a macOS program or library, and never of an object file.
_PROGRAM = rb"\x7fELF.{12}[\x02\x03]\x00|\xcf\xfa\xed\xfe.{8}\x02"
_LIBRARY = r".*\.(?:so|node)(?:\.[\d.]+)?"


def cmake_project(files: BotFiles) -> Proposal | None:
    if not (file := files.at_top("CMakeLists.txt")):
        return None
    renamed = "" if file.name == "CMakeLists.txt" else f"cp {file} CMakeLists.txt && "
    recipe = Recipe(renamed + _CMAKE, ())
    return Proposal(recipe, "a CMake project", (file,), runs_what_is_made=True)


def make_project(files: BotFiles) -> Proposal | None:
    file = files.at_top("GNUmakefile", "Makefile")
    if file is None or "CMAKE generated file" in files.text(file)[:100]:
        return None
    named = "" if file.name in ("GNUmakefile", "makefile", "Makefile") else f" -f {file.name}"
    recipe = Recipe(_MAKE + named, ())
    return Proposal(
        recipe, f"a project with a {file}", (file,), runs_what_is_made=True, runs_a_makefile=True
    )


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
        and not fitting_of(built / file)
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
