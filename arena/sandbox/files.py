"""The files that a confined program may open."""

import hashlib
import os
from collections.abc import Iterable
from functools import cache
from glob import glob
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from arena.sandbox import kernel

if TYPE_CHECKING:
    from landlockpy import Ruleset

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"

_SYSTEM = """
    /bin /lib /lib32 /lib64
    /usr/bin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/include /usr/share
    /usr/local/bin /usr/local/lib /usr/local/lib64 /usr/local/libexec /usr/local/include
    /usr/local/share
    /etc/ld.so.cache /etc/ssl/openssl.cnf /dev/urandom /dev/random
"""


@cache
def system_paths() -> tuple[str, ...]:
    return tuple(path for pattern in _SYSTEM.split() for path in glob(pattern))


def holder_of(path: Path, readable: Iterable[str]) -> str | None:
    """Return the readable path that this one lies in, if any."""
    real = path.resolve()
    return next((each for each in readable if real.is_relative_to(Path(each).resolve())), None)


def stamp_of(*tops: str) -> str:
    """Return a hash that changes when a file in the folders is lost or written, without reading."""
    stamp = hashlib.sha256()
    for parent, folders, names in chain.from_iterable(map(os.walk, tops)):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        for name in sorted(names):
            file = os.lstat(os.path.join(parent, name))
            stamp.update(ascii((parent, name, file.st_size, file.st_mtime_ns)).encode())
    return stamp.hexdigest()


def ruleset(readable: Iterable[str], writable: Iterable[str]) -> "Ruleset":
    from landlockpy import AccessFS, Ruleset, Scope

    run_file = AccessFS.READ_FILE | AccessFS.EXECUTE
    read = run_file | AccessFS.READ_DIR
    # No links, which could point the referee at a secret, and no pipes, sockets or devices.
    write = (
        AccessFS.WRITE_FILE
        | AccessFS.TRUNCATE
        | AccessFS.MAKE_REG
        | AccessFS.MAKE_DIR
        | AccessFS.REMOVE_FILE
        | AccessFS.REMOVE_DIR
        | AccessFS.REFER
    )
    rules = Ruleset(scoped=Scope.ABSTRACT_UNIX_SOCKET | Scope.SIGNAL)
    rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
    to_folder, to_file = int(read & rules.handled_fs), int(run_file & rules.handled_fs)
    for path in (*system_paths(), *readable):
        kernel.allow_path(rules.fileno(), path, to_folder if os.path.isdir(path) else to_file)
    for path in writable:
        rules.allow_path(path, read | write)
    return rules
