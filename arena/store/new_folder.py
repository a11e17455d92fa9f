"""Filling a folder that the user names with private files, all of them or none."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from arena.errors import InputError
from arena.locks import lock_folder
from arena.sandbox import scratch
from arena.store.home import DATABASE_NAME, Home
from arena.text import quoted

UNFINISHED = ".arena-unfinished"
_UNFINISHED_DATABASE = f"{DATABASE_NAME}.part"


@contextmanager
def new_folder(folder: Path, home: Home) -> Iterator[Path]:
    """Yield a place to write in, whose content becomes the folder's when the block ends well.

    That place is inside the folder, which may be a mount point. The next try clears what a kill
    has left there.
    """
    with _claimed(folder, home):
        staged = folder / UNFINISHED
        scratch.remove(str(staged))
        staged.mkdir(0o700)
        try:
            yield staged
            for path in staged.rglob("*"):
                _flush(path)
            for entry in [*staged.iterdir()]:
                if entry != database_in(staged):
                    entry.rename(folder / entry.name)
            _flush(folder)
            # The database is what makes a folder a home, so it comes last.
            if database_in(staged).is_file():
                database_in(staged).rename(folder / DATABASE_NAME)
                _flush(folder)
        finally:
            scratch.remove(str(staged))


def database_in(staged: Path) -> Path:
    """Return the file that becomes the new folder's database, once all else is in place."""
    return staged / _UNFINISHED_DATABASE


def copy_privately(source: Path, target: Path) -> None:
    """Copy a file with its time, so that only this user can read it or the folders made for it."""
    for parent in reversed(target.parents):
        if not parent.is_dir():
            parent.mkdir(0o700)
    status = source.stat()
    shutil.copyfile(source, target)
    target.chmod(0o600)
    os.utime(target, ns=(status.st_mtime_ns, status.st_mtime_ns))


@contextmanager
def _claimed(folder: Path, home: Home) -> Iterator[None]:
    shown = quoted(str(folder))
    if Path(os.path.realpath(folder)).is_relative_to(home.path):
        raise InputError(f"{shown} is inside the home. Name a folder outside it.")
    with ExitStack() as stack:
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            is_ours = stack.enter_context(lock_folder(folder, patience=0))
        except (FileExistsError, NotADirectoryError):
            raise InputError(
                f"a file is in the way of {shown}. Name a new or empty folder."
            ) from None
        except PermissionError:
            raise InputError(f"cannot write to {shown}: permission denied. Name another.") from None
        if not is_ours:
            raise InputError(f"another command is writing to {shown}. Name another.")
        if any(entry.name not in (UNFINISHED, "lost+found") for entry in folder.iterdir()):
            raise InputError(f"{shown} is not empty. Name a new or empty folder.")
        folder.chmod(0o700)
        yield


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
