"""This module lets a command mark the files that it is using, so that none is pruned under it.

A snapshot, a build and a package each have a name that starts with a hash. That hash picks one byte
of a lock file, so any number of marks take one descriptor, and end with their process.
"""

import fcntl
import os
import threading
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

LOCK_NAME = "in-use.lock"
# A server never ends. What it needs for longer than this is a tournament's entry, and kept as one.
MARK_SECONDS = 3600

_DIGITS = 15


class _Marks:
    """These are this process's marks, in the home that it used last."""

    def __init__(self) -> None:
        self._home: Path | None = None
        self._descriptor = -1
        self._times: dict[int, float] = {}
        self._one_thread = threading.Lock()

    def add(self, home: Path, byte: int) -> None:
        with self._one_thread:
            if home != self._home:
                descriptor = _open(home)
                if self._home:
                    os.close(self._descriptor)
                self._home, self._descriptor, self._times = home, descriptor, {}
            fcntl.lockf(self._descriptor, fcntl.LOCK_SH, 1, byte)
            now = self._times[byte] = time.monotonic()
            for old in [each for each, at in self._times.items() if now - at > MARK_SECONDS]:
                fcntl.lockf(self._descriptor, fcntl.LOCK_UN, 1, old)
                del self._times[old]


_marks = _Marks()


def mark_in_use(home: Path, digest: str) -> None:
    """Keep all that is named after this hash from being pruned. Call it before looking at that."""
    _marks.add(home, _byte_of(digest))


@contextmanager
def claiming_unused(home: Path, paths: Iterable[Path]) -> Iterator[list[Path]]:
    """Yield the paths that no other process has marked. None can mark them until the block ends."""
    descriptor = _open(home)
    try:
        unused = []
        for path in paths:
            with suppress(BlockingIOError, PermissionError):
                fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, _byte_of(path.name))
                unused.append(path)
        yield unused
    finally:
        os.close(descriptor)


def _open(home: Path) -> int:
    return os.open(home / LOCK_NAME, os.O_RDWR | os.O_CREAT, 0o600)


def _byte_of(name: str) -> int:
    return zlib.crc32(os.fsencode(name[:_DIGITS]))
