"""Packages' archives, each kept once in a folder named by its hash."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple

from arena.locks import mark_in_use
from arena.records.packages import Package
from arena.sandbox import scratch

_MOST_REMEMBERED = 300_000
_hashes: dict[tuple[int, ...], str] = {}


class ArchiveStore(NamedTuple):
    folder: Path
    fetch_lock: Path
    """The path that a process holds while it downloads into this store."""
    workspace: str

    def temporary(self) -> AbstractContextManager[Path]:
        """Return a scratch folder from which a download can be moved into the store."""
        return scratch.temporary(self.workspace)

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


def sha256_of(file: str | Path) -> str:
    """Return a file's hash. One that has not been touched is read only once, under any name."""
    status = os.stat(file)
    key = (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    if (known := _hashes.get(key)) is None:
        if len(_hashes) > _MOST_REMEMBERED:
            _hashes.clear()
        with open(file, "rb") as content:
            known = _hashes[key] = hashlib.file_digest(content, "sha256").hexdigest()
    return known


def _is_intact(path: Path) -> bool:
    mark_in_use(path.parents[2], path.parent.name)
    with suppress(FileNotFoundError, PermissionError):
        return sha256_of(path) == path.parent.name
    return False
