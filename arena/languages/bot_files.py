"""A snapshot's files, sorted into the bot's own, its tools and others' code."""

import re
from functools import cached_property
from pathlib import Path, PurePath

ARGUMENTS_FILE = ".arena-arguments"
"""A variant's arguments. Intake leaves out names that start with a dot, so no entry brings it."""
BUILD_FOLDER = ".build"
"""The folder in which projects make their programs. No snapshot holds it, for the same reason."""
MAX_READ_BYTES = 256 * 1024

_NOT_ITS_OWN = re.compile(r"node_modules|vendor|site-packages|CMakeFiles|cmake-build-.*")
_AUXILIARY = {
    *("test", "tests", "testing", "spec", "conftest", "setup", "config", "example", "examples"),
    *("train", "training", "trainer", "tune", "eval", "evaluate", "bench", "benches", "benchmark"),
    *("benchmarks", "doc", "docs", "notebooks", "scripts", "tools", "old", "backup"),
    *("unit", "unittest", "opponent", "opponents", "baseline", "baselines", "dummy", "sparring"),
}
_COMPILED_STARTS = (
    b"\x7fELF",
    b"\xcf\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe",
    b"MZ\x90",
    b"d\x86",
    b"!<arch>",
)


class BotFiles:
    """The files below one folder, by paths relative to it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        found = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
        found = (file for file in found if file.name != ARGUMENTS_FILE)
        self.all = sorted(found, key=lambda file: (len(file.parts), file))
        self._texts: dict[PurePath, str] = {}

    @cached_property
    def own(self) -> list[Path]:
        return [file for file in self.all if not any(map(_NOT_ITS_OWN.fullmatch, file.parts[:-1]))]

    @property
    def program_name(self) -> str:
        """A name for a compiled program, which no folder at the top has."""
        return ".bot" if (self.folder / "bot").is_dir() else "bot"

    def at_top(self, *names: str) -> Path | None:
        """Return the first of these files that the folder holds, in any letter case."""
        top = {file.name.lower(): file for file in self.all if len(file.parts) == 1}
        return next((top[name.lower()] for name in names if name.lower() in top), None)

    def has(self, path: str) -> bool:
        return Path(path) in self.all

    def text(self, file: PurePath) -> str:
        if file not in self._texts:
            self._texts[file] = start_of_file(self.folder / file)
        return self._texts[file]


def start_of_file(file: Path) -> str:
    """Return as much of a file's text as it takes to tell what it is."""
    with file.open("rb") as content:
        return content.read(MAX_READ_BYTES).decode("utf-8-sig", errors="replace")


def is_compiled(file: Path) -> bool:
    """Return whether a file is a program, a library or an object file, for any system."""
    with file.open("rb") as content:
        return file.suffix == ".o" or content.read(8).startswith(_COMPILED_STARTS)


def is_lone_file(snapshot: Path) -> bool:
    """Return whether the bot is one file, with or without arguments."""
    return sum(path.name != ARGUMENTS_FILE for path in snapshot.iterdir()) == 1


def is_auxiliary(file: PurePath) -> bool:
    """Return whether a file or its folder is named as a test, a training script or the like."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", str(file.with_suffix("")))
    return not _AUXILIARY.isdisjoint(map(str.lower, words))


def as_argument(file: PurePath) -> str:
    # The leading dot keeps a file's name from being read as an option.
    return f"./{file}" if file.parts else "."
