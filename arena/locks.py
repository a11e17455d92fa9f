"""Locks between the commands that share a home. Each ends with its process, however that dies.

A process that holds one of these waits only for those further down:

    lock                  held                                            taken by
    locks/uploads         while a server takes uploads                    `Home.taking_uploads`
    locks/bots            shared while bots may run; alone by an audit    `Home.running_bots`
    locks/ladder-waits    shared by commands that the ladder yields to    `Home.sole_run`
    locks/ladder-plays    for a ladder's turn                             `Home.ladder_turn`
    locks/<hash of name>  while a tournament is run or changed            both of those
    fetching.lock         while packages are downloaded                   `alone_with`
    <folder>.lock         while a shared folder is checked or unpacked    `alone_with`
    bots/ or builds/      while a snapshot or a build is moved in         `BotStore`
    the home's folder     for a short step, such as a migration           `Home.alone`

The ladder is the exception, since it takes `bots` during its turn. It never has to wait there: an
audit holds `ladder-waits` before it takes `bots`, and no turn starts while that is held.

Three kinds stand outside the order. Nobody waits for the lock on a command's scratch folder, or on
a folder that `new_folder` is filling. A mark of use in `in-use.lock` waits only for `prune`, which
takes no other lock while it holds the marks off.

Most locks are `flock`s, which work on folders and between threads. Two are `lockf` locks. A
tournament's is, because only that kind can be tested without being taken, and a page that asks
whether a run is going on must not make one fail to start. The marks of use are, because only that
kind locks single bytes. Closing any descriptor of a file ends the process's `lockf` locks on it.
"""

import fcntl
import math
import os
import threading
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

IN_USE_LOCK = "in-use.lock"
# A server never ends. What it needs for longer than this is a tournament's entry, and kept as one.
MARK_SECONDS = 3600

_LOOK_SECONDS = 0.05
_HASH_DIGITS = 15
# A `lockf` lock that is taken gives either error, depending on the system.
_TAKEN = (BlockingIOError, PermissionError)


@contextmanager
def lock_file(path: Path, *, shared: bool = False, patience: float = math.inf) -> Iterator[bool]:
    """Lock a file, creating it if need be. Yield False if `patience` seconds were not enough."""
    with path.open("w") as file:
        yield _flock(file.fileno(), shared, patience)


@contextmanager
def lock_folder(path: Path, *, patience: float = math.inf) -> Iterator[bool]:
    """Lock a folder. Yield False if `patience` seconds were not enough."""
    with _opened(path) as descriptor:
        yield _flock(descriptor, False, patience)


@contextmanager
def alone_with(path: Path, most_seconds: float = math.inf) -> Iterator[None]:
    """Lock a path that may not exist yet. After `most_seconds`, go on without the lock."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with lock_file(path.with_name(f"{path.name}.lock"), patience=most_seconds):
        yield


def is_locked(path: Path) -> bool:
    """Return whether `lock_file` holds this file unshared. Nothing is written."""
    try:
        with _opened(path) as descriptor:
            return not _flock(descriptor, True, 0)
    except FileNotFoundError:
        return False


def take_run_lock(file: IO[str], *, wait: bool) -> bool:
    """Lock a tournament's open file until it is closed, and return whether that succeeded."""
    try:
        os.lockf(file.fileno(), os.F_LOCK if wait else os.F_TLOCK, 0)
    except _TAKEN:
        return False
    return True


def has_run_lock(path: Path) -> bool:
    """Return whether another process holds a tournament's lock. Its holder must not ask."""
    try:
        with _opened(path) as descriptor:
            os.lockf(descriptor, os.F_TEST, 0)
    except FileNotFoundError:
        return False
    except _TAKEN:
        return True
    return False


def _flock(descriptor: int, shared: bool, patience: float) -> bool:
    kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    if patience == math.inf:
        fcntl.flock(descriptor, kind)
        return True
    deadline = time.monotonic() + patience
    while True:
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
            return True
        if time.monotonic() >= deadline:
            return False
        time.sleep(_LOOK_SECONDS)


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


class _Marks:
    """The marks of use that this process holds, in the home that it used last.

    The name of a snapshot, a build or a package starts with a hash. That hash picks one byte of the
    lock file, so any number of marks take one descriptor.
    """

    def __init__(self) -> None:
        self._home: Path | None = None
        self._descriptor = -1
        self._times: dict[int, float] = {}
        self._one_thread = threading.Lock()

    def add(self, home: Path, byte: int) -> None:
        with self._one_thread:
            if home != self._home:
                descriptor = _open_marks(home)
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
    descriptor = _open_marks(home)
    try:
        unused = []
        for path in paths:
            with suppress(*_TAKEN):
                fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, _byte_of(path.name))
                unused.append(path)
        yield unused
    finally:
        os.close(descriptor)


def _open_marks(home: Path) -> int:
    return os.open(home / IN_USE_LOCK, os.O_RDWR | os.O_CREAT, 0o600)


def _byte_of(name: str) -> int:
    return zlib.crc32(os.fsencode(name[:_HASH_DIGITS]))
