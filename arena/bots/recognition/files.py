"""This module sorts a snapshot's files into the bot's own code, its tools and others' code."""

import re
from functools import cached_property
from pathlib import Path, PurePath

from arena.bots.languages import LANGUAGES
from arena.bots.variants import ARGUMENTS_FILE

MAX_READ_BYTES = 256 * 1024

_NOT_ITS_OWN = re.compile(r"node_modules|vendor|site-packages|CMakeFiles|cmake-build-.*")
_AUXILIARY = {
    *("test", "tests", "testing", "spec", "conftest", "setup", "config", "example", "examples"),
    *("train", "training", "trainer", "tune", "eval", "evaluate", "bench", "benches", "benchmark"),
    *("benchmarks", "doc", "docs", "notebooks", "scripts", "tools", "old", "backup"),
    *("unit", "unittest", "opponent", "opponents", "baseline", "baselines", "dummy", "sparring"),
}


class BotFiles:
    """These are the files below one folder. Each path is relative to it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        found = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
        found = (file for file in found if file.name != ARGUMENTS_FILE)
        self.all = sorted(found, key=lambda file: (len(file.parts), file))
        self._texts: dict[PurePath, str] = {}

    @cached_property
    def own(self) -> list[Path]:
        return [file for file in self.all if not any(map(_NOT_ITS_OWN.fullmatch, file.parts[:-1]))]

    def sources(self, *languages: str) -> list[Path]:
        """Return its own files in these languages, or in any, the least deep first."""
        wanted = languages or LANGUAGES.values()
        return [file for file in self.own if language_of(file) in wanted]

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


def language_of(file: PurePath) -> str | None:
    return None if file.name.endswith(".d.ts") else LANGUAGES.get(file.suffix.lower())


def is_auxiliary(file: PurePath) -> bool:
    """Return whether a file or its folder is named as a test, a training script or the like."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", str(file.with_suffix("")))
    return not _AUXILIARY.isdisjoint(map(str.lower, words))


def as_argument(file: PurePath) -> str:
    # The leading dot keeps a file's name from being read as an option.
    return f"./{file}" if file.parts else "."
