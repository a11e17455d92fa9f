"""This module finds a bot's files, in a single file, a folder or a zip, and copies them."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from arena.bots.languages import single_file_name
from arena.errors import InputError
from arena.sandbox.program import MEGABYTE
from arena.text import quoted

MAX_MB = 200
MAX_FILES = 10_000
MAX_DEPTH = 32
MAX_PATH_BYTES = 1024
# These two count what is left out as well, such as a virtual environment.
MAX_ZIP_MB = 500
MAX_ENTRIES = 200_000

_MAX_NAME_BYTES = 255
_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_HOME_MARK = "arena.db"
# A folder that holds one of these is a virtual environment, a tool's cache or a home.
_MARKS = {"pyvenv.cfg", "CACHEDIR.TAG", _HOME_MARK}
_ZIP_DIRECTORY_ENTRY = b"PK\x01\x02"
_ZIP_ENCRYPTED = 0x1

Parts = tuple[str, ...]


class _Found(NamedTuple):
    parts: Parts
    size: int
    is_plain_file: bool
    open: Callable[[], IO[bytes]]


def copy_bot(source: Path, destination: Path) -> None:
    """Copy a bot's files into an empty folder, with the same result however they were packed."""
    try:
        if source.is_dir():
            _copy(_in_folder(source), destination)
        elif not source.is_file():
            raise InputError("there is no such file or folder.")
        elif source.suffix.lower() == ".zip":
            _unzip(source, destination)
        else:
            size = source.stat().st_size
            _check_totals(1, size)
            name = single_file_name(source)
            _copy([_Found((name,), size, True, partial(io.FileIO, source))], destination)
    except PermissionError as error:
        raise InputError(f"cannot read {quoted(error.filename)}: permission denied.") from None


def _in_folder(root: Path) -> Iterator[_Found]:
    if (root / _HOME_MARK).exists():
        raise InputError("it is a home, not a bot. Put the bot in a folder of its own.")
    unvisited: list[Parts] = [()]
    seen = 0
    while unvisited:
        parts = unvisited.pop()
        _check_path(parts)
        with os.scandir(root.joinpath(*parts)) as listing:
            entries = [entry for entry in listing if not _is_clutter(entry.name)]
        if parts and any(entry.name in _MARKS for entry in entries):
            continue
        _check_entries(seen := seen + len(entries))
        for entry in entries:
            status = entry.stat(follow_symlinks=False)
            if stat.S_ISDIR(status.st_mode):
                unvisited.append((*parts, entry.name))
            else:
                is_plain = stat.S_ISREG(status.st_mode)
                opener = partial(io.FileIO, entry.path)
                yield _Found((*parts, entry.name), status.st_size, is_plain, opener)


def _unzip(source: Path, destination: Path) -> None:
    if source.stat().st_size > MAX_ZIP_MB * MEGABYTE:
        raise InputError(f"the zip is larger than the limit of {MAX_ZIP_MB} MB.")
    content = source.read_bytes()
    _check_entries(content.count(_ZIP_DIRECTORY_ENTRY))  # Before zipfile lists them all.
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _copy(_in_zip(archive), destination)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise InputError(f"the zip is damaged: {quoted(str(error))}. Make it again.") from None


def _in_zip(archive: zipfile.ZipFile) -> Iterator[_Found]:
    members = []
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if ".." in parts or re.match(r"/.|[A-Za-z]:", name):
            raise InputError(f"the zip holds a path that leads outside it: {quoted(name)}.")
        if parts and not name.endswith("/") and not any(map(_is_clutter, parts)):
            members.append((parts, member))
    marked = {parts[:-1] for parts, _ in members if parts[-1] in _MARKS} - {()}
    for parts, member in members:
        if any(parts[:depth] in marked for depth in range(1, min(len(parts), MAX_DEPTH + 1))):
            continue
        # Other methods unpack a whole block at once, however large it turns out.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("the zip uses an unusual compression. Make it with plain deflate.")
        if member.flag_bits & _ZIP_ENCRYPTED:
            raise InputError("the zip has a password. Make it again without one.")
        is_plain = stat.S_IFMT(member.external_attr >> 16) in (0, stat.S_IFREG)
        yield _Found(parts, member.file_size, is_plain, partial(archive.open, member))


def _copy(found: Iterable[_Found], destination: Path) -> None:
    files: list[_Found] = []
    size = 0
    for file in found:
        _check_path(file.parts)
        if not file.is_plain_file:
            raise InputError(f"{_shown(file.parts)} is a link or a special file. Use a plain copy.")
        files.append(file)
        _check_totals(len(files), size := size + file.size)
    if not files:
        raise InputError("it holds no files.")

    wrapper = Path(os.path.commonpath([Path(*file.parts).parent for file in files])).parts
    for file in files:
        target = destination / unicodedata.normalize("NFC", "/".join(file.parts[len(wrapper) :]))
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with file.open() as original, target.open("xb") as copy:
                # A zip may understate a size, so never ask for more than was counted.
                copy.write(original.read(file.size))
        except (FileExistsError, NotADirectoryError):
            raise InputError(f"it holds {_shown(file.parts)} twice.") from None


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def _check_path(parts: Parts) -> None:
    sizes = [len(os.fsencode(unicodedata.normalize("NFC", part))) for part in parts]
    if len(parts) > MAX_DEPTH or sum(sizes) > MAX_PATH_BYTES or max([0, *sizes]) > _MAX_NAME_BYTES:
        raise InputError(
            f"{_shown(parts)} is past the limits for a path: {MAX_DEPTH} levels, "
            f"{MAX_PATH_BYTES:,} bytes, and {_MAX_NAME_BYTES} bytes for each name in it."
        )


def _check_entries(count: int) -> None:
    if count > MAX_ENTRIES:
        raise InputError(f"it lists more than the limit of {MAX_ENTRIES:,} files and folders.")


def _check_totals(files: int, size: int) -> None:
    if files > MAX_FILES:
        raise InputError(f"it holds more than the limit of {MAX_FILES:,} files.")
    if size > MAX_MB * MEGABYTE:
        raise InputError(f"its files come to more than the limit of {MAX_MB} MB.")


def _shown(parts: Parts) -> str:
    return quoted("/".join(parts))
