"""The lines that tell an author what was recognised in their entry, and what was not used."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from arena.bots.intake import PROJECT_FILES
from arena.bots.manifest import FILE_NAME
from arena.languages import language_of, languages
from arena.languages.bot_files import BotFiles, as_argument
from arena.languages.entry_file import MAX_EXAMINED_FILES, is_another_program
from arena.languages.language import Proposal
from arena.languages.toolchains import shell_line
from arena.records.settings import Setup
from arena.text import listed, printable

_OTHER_BUILDS = r"dockerfile|meson\.build|configure|.*\.(?:sh|bat|ps1|sln|csproj|ipynb)"
_BUILD_TOOLS = {
    **{"makefile": "make", "gnumakefile": "make", "cmakelists.txt": "cmake"},
    **{name: tool for each in languages() for name, tool in each.build_tools.items()},
}
_COMPILERS = {language.compiler.name for language in languages() if language.compiler}
_SHOWN_COMMAND = 400


def notes_on(
    files: BotFiles, folder: Path, proposal: Proposal, lists: Iterable[str]
) -> tuple[str, ...]:
    """Return what was recognised, and what was not used. Its packages come from the `lists`."""
    used = {*proposal.uses, *(folder / name for name in lists)}
    commands = f" {shell_line(proposal.recipe.build or '')} {' '.join(proposal.recipe.run)} "
    unused = [
        str(file)
        for file in files.own[:MAX_EXAMINED_FILES]
        if file not in used
        and _might_build_or_start(files, file, folder, proposal)
        and not _is_named(file, commands)
    ]
    notes = [f"Recognised: {printable(proposal.recognised)}.", *proposal.notes]
    if unused:
        notes.append(f"Not used to build or start it: {listed(unused)}.")
    project = BotFiles(files.folder / folder) if folder.parts else files
    for language in languages():
        notes += language.notes(project, proposal, unused)
    return tuple(notes)


def lines_on(setup: Setup) -> Iterator[str]:
    """Yield a report's lines on what was recognised, and how it is built and run."""
    recipe = setup.recipe
    yield from setup.notes[:1]
    for package in recipe.packages:
        yield f"Package: {printable(package.label)}, sha256 {package.sha256}"
    if recipe.build:
        yield f"Built with: {_shown(shell_line(recipe.build))}"
    variables = "".join(f"{name}={shell_line((value,))} " for name, value in recipe.variables)
    place = (
        "" if recipe.folder == "." else f"cd {shell_line((as_argument(Path(recipe.folder)),))} && "
    )
    yield f"Run with: {_shown(place + variables + shell_line(recipe.run))}"
    yield from setup.notes[1:]


def _might_build_or_start(files: BotFiles, file: Path, folder: Path, proposal: Proposal) -> bool:
    name = file.name.lower()
    if name == FILE_NAME:
        return file.parent != folder
    # Which of these a project's own build uses is its own affair.
    has_own_build = proposal.recipe.build and str(proposal.recipe.build[0]) not in _COMPILERS
    if has_own_build and not _is_interpreted(file):
        return file.parent == folder and _is_for_a_build(name)
    return _is_for_a_build(name) or is_another_program(files, file)


def _is_named(file: Path, commands: str) -> bool:
    """Return whether the commands name a file, its module, or the tool that reads it."""
    module = rf"(?:-m|from) (?:\w+\.)*{re.escape(file.stem)}" if _is_interpreted(file) else None
    words = filter(None, (re.escape(file.name), module, _BUILD_TOOLS.get(file.name.lower())))
    return re.search(rf"[ /:'(](?:{'|'.join(words)})[ :']", commands) is not None


def _is_for_a_build(name: str) -> bool:
    return name in (*PROJECT_FILES, *_BUILD_TOOLS) or bool(re.fullmatch(_OTHER_BUILDS, name))


def _is_interpreted(file: Path) -> bool:
    language = language_of(file)
    return bool(language and not language.compiler)


def _shown(command: str) -> str:
    return printable(command[:_SHOWN_COMMAND]) + ("..." if len(command) > _SHOWN_COMMAND else "")
