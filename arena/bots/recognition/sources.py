"""This module gives the recipe for source files that come with no build of their own."""

import re
from collections.abc import Iterator
from pathlib import Path

from arena.bots.recognition.entry_file import starts_a_program
from arena.bots.recognition.files import BotFiles, as_argument, is_auxiliary, language_of
from arena.bots.recognition.java import java_recipe
from arena.bots.recognition.node import typescript_proposals
from arena.bots.recognition.proposal import Proposal
from arena.bots.recognition.python import python_recipe
from arena.records.settings import Recipe

_HEADERS = (".h", ".hh", ".hpp", ".hxx")
_FOR_ANGLE_BRACKETS = ("include", "inc", "lib", "libs", "third_party", "external", "vendor")


def source_proposals(files: BotFiles, entry: Path) -> Iterator[Proposal]:
    """Yield the ways to make a program of this file and those that go with it, the best first."""
    language = language_of(entry)
    recognised = f"{language}, starting in {entry}"
    # No snapshot holds a name that starts with a dot.
    output = ".bot" if (files.folder / "bot").is_dir() else "bot"
    match language:
        case "Python":
            recipes = [python_recipe(files, entry)]
        case "C" | "C++":
            beside = [file for file in files.sources("C", "C++") if file.parent == entry.parent]
            recipes = [
                _c(files, entry, each, output) for each in (files.sources("C", "C++"), beside)
            ]
        case "Rust":
            flags = ("-O", "--edition=2021", "--crate-name=bot", "-o", output)
            recipes = [Recipe(("rustc", *flags, as_argument(entry)), (f"./{output}",))]
        case "Go":
            package = [file for file in files.sources("Go") if file.parent == entry.parent]
            sources = map(as_argument, _parts_of(files, entry, package))
            recipes = [Recipe(("go", "build", "-o", output, *sources), (f"./{output}",))]
        case "Java":
            recipes = [java_recipe(files, entry)]
        case "TypeScript":
            yield from typescript_proposals(files, entry)
            return
        case _:
            recipes = [Recipe(None, ("node", as_argument(entry)))]
    for recipe in dict.fromkeys(recipes):
        yield Proposal(recipe, recognised, (entry,))


def _c(files: BotFiles, entry: Path, candidates: list[Path], output: str) -> Recipe:
    sources = _parts_of(files, entry, candidates)
    c, cpp = ([as_argument(f) for f in sources if language_of(f) == each] for each in ("C", "C++"))
    headers = (file for file in files.all if file.suffix.lower() in _HEADERS)
    folders = sorted({folder for header in headers for folder in header.parents})
    if set(folders) <= {entry.parent}:
        folders = []
    # Only quoted names are sought everywhere, so that the bot's search.h hides no system header.
    includes = [
        word
        for folder in folders
        for word in ("-I" if folder.name in _FOR_ANGLE_BRACKETS else "-iquote", as_argument(folder))
    ]
    flags = ("-pthread", *includes, "-o", output)
    if not cpp:
        return Recipe(("cc", "-O2", *flags, "-x", "c", *c, "-lm"), (f"./{output}",))
    in_c = ("-x", "c", *c) if c else ()
    return Recipe(("c++", "-O2", "-std=c++20", *flags, "-x", "c++", *cpp, *in_c), (f"./{output}",))


def _parts_of(files: BotFiles, entry: Path, candidates: list[Path]) -> list[Path]:
    """Return the files to compile with the entry: no other program, test or included file."""
    texts = (files.text(file) for file in candidates)
    included = {Path(n).name for text in texts for n in re.findall(r'#include "(.{1,200})"', text)}
    return sorted(
        file
        for file in candidates
        if file == entry
        or not (
            starts_a_program(files, file)
            or file.name in included
            or re.search(r"^tests?_|_tests?$", file.stem, re.IGNORECASE)
            or (is_auxiliary(file.parent / "_") and not entry.is_relative_to(file.parent))
        )
    )
