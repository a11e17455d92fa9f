"""C and C++, which one bot may mix."""

import re
import shutil
from pathlib import Path

from arena.languages import language_of, sources_of, starting_in
from arena.languages.bot_files import BotFiles, as_argument
from arena.languages.entry_file import compiled_with
from arena.languages.language import Language, Proposal, containing
from arena.languages.toolchains import (
    RELEASE,
    Installation,
    Release,
    Tool,
    installation_at,
    on_path,
    release_of,
)
from arena.records.settings import Recipe
from arena.sandbox.files import SYSTEM_PATH

_HEADERS = (".h", ".hh", ".hpp", ".hxx")
_FOR_ANGLE_BRACKETS = ("include", "inc", "lib", "libs", "third_party", "external", "vendor")
_HAS_MAIN = containing(r"\b(?:int|auto|void)\s{1,20}main\s{0,20}\(|^main\s{0,20}\(")
_LEAST_CMAKE = re.compile(
    rf"(cmake_minimum_required\s{{0,9}}\(\s{{0,9}}VERSION\s{{1,9}})({RELEASE})", re.IGNORECASE
)
_C_SAMPLE = '#include <stdio.h>\nint main(void) { puts("ok"); }'
_CMAKE_SAMPLE = "cmake_minimum_required(VERSION 3.10)\nproject(bot C)\nadd_executable(bot bot.c)"


def _proposals(files: BotFiles, entry: Path) -> list[Proposal]:
    everywhere = sources_of(files, C, CPP)
    beside = [file for file in everywhere if file.parent == entry.parent]
    return starting_in(entry, _recipe(files, entry, everywhere), _recipe(files, entry, beside))


def _recipe(files: BotFiles, entry: Path, candidates: list[Path]) -> Recipe:
    texts = (files.text(file) for file in candidates)
    included = {Path(n).name for text in texts for n in re.findall(r'#include "(.{1,200})"', text)}
    separate = (file for file in candidates if file == entry or file.name not in included)
    sources = compiled_with(files, entry, separate)
    c, cpp = ([as_argument(f) for f in sources if language_of(f) is each] for each in (C, CPP))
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
    output = files.program_name
    flags = ("-pthread", *includes, "-o", output)
    if not cpp:
        return Recipe(("cc", "-O2", *flags, "-x", "c", *c, "-lm"), (f"./{output}",))
    in_c = ("-x", "c", *c) if c else ()
    return Recipe(("c++", "-O2", "-std=c++20", *flags, "-x", "c++", *cpp, *in_c), (f"./{output}",))


def _for_hosts_cmake(text: str) -> str:
    """Lower the least release of CMake, which CLion sets to its own, to the host's."""

    def lowered(asked: re.Match[str]) -> str:
        host = release_of(shutil.which("cmake", path=SYSTEM_PATH), "--version")
        return asked[1] + str(host) if host and Release.of(asked[2]) > host else asked[0]

    return _LEAST_CMAKE.sub(lowered, text)


def _find(name: str) -> Installation | None:
    # A compiler from elsewhere needs more files than can be guessed.
    found = shutil.which(name, path=SYSTEM_PATH)
    return installation_at(Path(found)) if found else on_path(name)


C = Language(
    name="c",
    title="C",
    suffixes=(".c",),
    proposals=_proposals,
    starter="bot.c",
    comment="//",
    sample=_C_SAMPLE,
    compiler=Tool("cc", "Install gcc or clang", _find),
    starts_a_program=_HAS_MAIN,
    fitted={"CMakeLists.txt": _for_hosts_cmake},
    project_samples={
        "make": {"bot.c": _C_SAMPLE, "Makefile": "bot: bot.c"},
        "CMake": {"bot.c": _C_SAMPLE, "CMakeLists.txt": _CMAKE_SAMPLE},
    },
    compiling_steps="g?cc|clang",
)
CPP = Language(
    name="cpp",
    title="C++",
    suffixes=(".cpp", ".cc", ".cxx"),
    proposals=_proposals,
    starter="bot.cpp",
    comment="//",
    sample='#include <iostream>\nint main() { std::cout << "ok\\n"; }',
    compiler=Tool("c++", "Install g++ or clang", _find),
    starts_a_program=_HAS_MAIN,
    compiling_steps=r"(?:g|c|clang)\+\+",
)
LANGUAGES = (C, CPP)
