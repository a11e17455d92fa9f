"""This module keeps each package's archive once, in a folder named by its hash."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.bots.packages.sealed import sha256_of
from arena.locks import mark_in_use
from arena.records.packages import Package


class ArchiveStore(NamedTuple):
    folder: Path

    def find(self, package: Package) -> Path | None:
        """Return the package's archive, unless it is lost or damaged."""
        path = self.folder / package.sha256 / package.file
        return path if _is_intact(path) else None

    def starting_with(self, prefix: str) -> Iterator[Path]:
        """Yield the intact archives whose names start like this, in any letter case."""
        either_case = "".join(f"[{c}{c.upper()}]" if c.isalpha() else c for c in prefix)
        return filter(_is_intact, sorted(self.folder.glob(f"*/{either_case}*")))

    def add(self, package: Package, download: Path) -> Path:
        """Move a download into place, unless an intact copy is there, and return that place."""
        path = self.folder / package.sha256 / package.file
        if not _is_intact(path):
            with download.open("rb") as file:
                os.fsync(file.fileno())
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            download.replace(path)
        return path


def _is_intact(path: Path) -> bool:
    mark_in_use(path.parents[2], path.parent.name)
    with suppress(FileNotFoundError, PermissionError):
        return sha256_of(path) == path.parent.name
    return False
