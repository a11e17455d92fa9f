"""This module keeps folders that bots share: whole, unchanged, read-only and made only once."""

import hashlib
import logging
import os
import stat
from collections.abc import Callable
from pathlib import Path

from arena.locks import alone_with
from arena.sandbox import scratch

# A read updates an access time only if it is in the past, and a bot could read it back later.
FAR_FUTURE_NS = 4_102_444_800 * 10**9

_MOST_REMEMBERED = 300_000
_hashes: dict[tuple[int, ...], str] = {}

logger = logging.getLogger(__name__)


def sealed_folder(folder: Path, fill: Callable[[Path], None], workspace: str) -> Path:
    """Return the folder, which `fill` first makes elsewhere if it is missing or has changed."""
    seal = folder.with_name(f"{folder.name}.sha256")
    with alone_with(folder):
        if folder.is_dir() and seal.is_file():
            if seal.read_bytes() == _seal(folder):
                return folder
            logger.warning("a file in %s is missing or has changed. Unpacking it again.", folder)
        with scratch.temporary(workspace) as staged, scratch.temporary(workspace) as discarded:
            fill(staged)
            seal.write_bytes(_seal(staged))
            if folder.exists():
                folder.rename(discarded / folder.name)
            staged.rename(folder)
    return folder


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


def _seal(folder: Path) -> bytes:
    """Set the modes and access times, which a copy of a home loses, and hash all that is there."""
    whole = hashlib.sha256()
    unvisited = [str(folder)]
    while unvisited:
        path = unvisited.pop()
        status = os.lstat(path)
        is_folder, is_file = stat.S_ISDIR(status.st_mode), stat.S_ISREG(status.st_mode)
        mode = 0o700 if is_folder else 0o500
        if (is_folder or is_file) and stat.S_IMODE(status.st_mode) != mode:
            os.chmod(path, mode)
        if status.st_atime_ns != FAR_FUTURE_NS:
            os.utime(path, ns=(FAR_FUTURE_NS, status.st_mtime_ns), follow_symlinks=False)
        if is_folder:
            unvisited += (f"{path}/{name}" for name in sorted(os.listdir(path)))
        target = os.readlink(path) if stat.S_ISLNK(status.st_mode) else ""
        content = sha256_of(path) if is_file else target
        whole.update(ascii((path.removeprefix(str(folder)), content)).encode())
    return whole.hexdigest().encode()
