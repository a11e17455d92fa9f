"""Scratch folders, which untrusted programs write to: making, measuring and removing them."""

import os
import secrets
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.errors import HostError
from arena.sandbox.program import MEGABYTE

MAX_DEPTH = 64
DISK_IS_FULL = "the disk is full. Free some space and run the same command again."


@contextmanager
def temporary(workspace: str) -> Iterator[Path]:
    # Anyone who knows a path can `stat` it, so the name must be beyond guessing.
    folder = os.path.join(workspace, secrets.token_hex(16))
    os.mkdir(folder, 0o700)
    os.utime(folder, (0, 0))
    try:
        yield Path(folder)
    finally:
        remove(folder)


def was_used(folder: str) -> bool:
    return os.stat(folder).st_mtime != 0


def exceeds(folders: list[str], most_bytes: int, most_files: int) -> bool:
    """Return whether the folders hold too much, are nested too deep or cannot be read."""
    unvisited = [(folder, 0) for folder in folders]
    while unvisited:
        folder, depth = unvisited.pop()
        if depth > MAX_DEPTH:
            return True
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    most_files -= 1
                    with suppress(FileNotFoundError):
                        if entry.is_dir(follow_symlinks=False):
                            unvisited.append((entry.path, depth + 1))
                        else:
                            most_bytes -= entry.stat(follow_symlinks=False).st_size
                    if most_bytes < 0 or most_files < 0:
                        return True
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return most_bytes < 0


def is_full(folder: str, needed_mb: int = 1) -> bool:
    return shutil.disk_usage(folder).free < needed_mb * MEGABYTE


def require_room(folder: str, needed_mb: int = 1) -> None:
    """Raise a `HostError` if the disk is full, since a program that fails then is not to blame."""
    if is_full(folder, needed_mb):
        raise HostError(DISK_IS_FULL)


def remove(folder: str) -> None:
    try:
        os.rmdir(folder)
    except FileNotFoundError:
        pass
    except OSError:
        # Unlike shutil.rmtree, these cope with any depth and any permissions.
        subprocess.run(["chmod", "-R", "u+rwX", folder], stderr=subprocess.DEVNULL)
        subprocess.run(["rm", "-rf", folder], stderr=subprocess.DEVNULL)
