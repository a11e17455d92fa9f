"""This module writes a site to a folder, where it replaces only an earlier site's files."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from arena.errors import Advice, InputError, Remedy
from arena.text import quoted

LIST_NAME = ".arena-report"


def publish(files: Mapping[str, Callable[[], str | bytes]], folder: Path) -> None:
    earlier = _earlier_files(folder)
    for name in files.keys() - earlier:
        if os.path.lexists(folder / name):
            raise InputError(
                Advice(
                    f"{quoted(str(folder / name))} is in the way, and is not from an earlier "
                    "report. To use this folder, move it.",
                    Remedy.OTHER_REPORT_FOLDER,
                )
            )
    folder.mkdir(parents=True, exist_ok=True)
    _write_list(folder, {*earlier, *files})  # First, so that an interrupted report can be redone.
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        made = content()
        (folder / name).write_bytes(made.encode() if isinstance(made, str) else made)
    for name in earlier - files.keys():
        (folder / name).unlink()
        with suppress(OSError):  # It still has other files.
            (folder / name).parent.rmdir()
    _write_list(folder, files)


def _earlier_files(folder: Path) -> set[str]:
    if not os.path.lexists(folder):
        return set()
    if not (folder / LIST_NAME).is_file():
        if folder.is_dir() and not any(folder.iterdir()):
            return set()
        raise InputError(
            Advice(
                f"{quoted(str(folder))} is neither an empty folder nor an earlier report.",
                Remedy.OTHER_REPORT_FOLDER,
            )
        )
    listed = (folder / LIST_NAME).read_text("utf-8", errors="replace").splitlines()
    # The list could have been edited, so it counts only for plain files found inside the folder.
    found = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return {path.relative_to(folder).as_posix() for path in found}.intersection(listed)


def _write_list(folder: Path, names: Iterable[str]) -> None:
    (folder / LIST_NAME).write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8")
