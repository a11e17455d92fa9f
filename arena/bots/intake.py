"""The files that make up a bot, found in a single file, a folder or an archive, and copied."""

import io
import os
import re
import stat
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path

from arena.archives import SUFFIXES as ARCHIVE_SUFFIXES
from arena.archives import ArchiveLimits, Member, Parts, is_archive, members_of
from arena.bots.file_hints import is_lfs_pointer, on_lfs_pointers
from arena.errors import InputError
from arena.languages import languages, languages_by_suffix
from arena.sandbox.program import MEGABYTE
from arena.text import about, listed, quoted

MAX_MB = 200
MAX_FILES = 10_000
MAX_DEPTH = 32
MAX_PATH_BYTES = 1024
MAX_NESTED_ARCHIVES = 3
# These count what is left out as well, such as a virtual environment.
ARCHIVE_LIMITS = ArchiveLimits()
SUFFIXES = (*languages_by_suffix(), *ARCHIVE_SUFFIXES)
"""The endings that a bot's name may have, if it is one file."""
PROJECT_FILES = (
    *("bot.toml", "cmakelists.txt", "gnumakefile", "makefile"),
    *(name for language in languages() for name in language.project_files),
)

_MAX_NAME_BYTES = 255
_MOST_STRAY_SCRIPTS = 20
_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_HOME_MARK = "arena.db"
# A folder that holds one of these is a virtual environment, a tool's cache or a home.
_MARKS = {"pyvenv.cfg", "CACHEDIR.TAG", _HOME_MARK}


def copy_bot(source: Path, destination: Path) -> list[str]:
    """Copy a bot's files into an empty folder, with the same result however they were packed.

    Return sentences that say what was unpacked or left out.
    """
    try:
        if source.is_dir():
            if (source / _HOME_MARK).exists():
                raise InputError(
                    "it is Trick Arena's home folder, not a bot. Put the bot in a folder of its "
                    "own."
                )
            return copy_members(members_in_folder(source), destination)
        if not source.is_file():
            raise InputError("there is no such file or folder.")
        if is_lfs_pointer(source):
            raise InputError(on_lfs_pointers([source.name]))
        if is_archive(source.name):
            with members_of(source, ARCHIVE_LIMITS) as members:
                return copy_members(members, destination)
        size = source.stat().st_size
        _check_totals(1, size)
        only = Member((single_file_name(source),), size, True, partial(io.FileIO, source))
        return copy_members([only], destination)
    except PermissionError as error:
        raise InputError(f"cannot read {quoted(error.filename)}: permission denied.") from None


def members_in_folder(root: Path) -> Iterator[Member]:
    """Yield all but the folders. One member stands for each folder that is sure to be left out."""
    unvisited: list[Parts] = [()]
    seen = 0
    while unvisited:
        parts = unvisited.pop()
        with os.scandir(root.joinpath(*parts)) as listing:
            entries = list(listing)
        if parts and (marks := [entry for entry in entries if entry.name in _MARKS]):
            entries = marks[:1]
        ARCHIVE_LIMITS.require_entries(seen := seen + len(entries))
        for entry in entries:
            path, status = (*parts, entry.name), entry.stat(follow_symlinks=False)
            is_wanted = not is_clutter(entry.name) and entry.name not in _MARKS and _fits(path)
            if stat.S_ISDIR(status.st_mode) and is_wanted:
                unvisited.append(path)
            else:
                is_plain = stat.S_ISREG(status.st_mode)
                yield Member(path, status.st_size, is_plain, partial(io.FileIO, entry.path))


def copy_members(members: Iterable[Member], destination: Path, nesting: int = 0) -> list[str]:
    """Copy one bot's files, within its limits, and say what was unpacked or left out."""
    files, left_out = _without_clutter(list(members))
    notes = [f"Left out: {listed(sorted(left_out))}."] if left_out else []
    if inner := _inner_archive(files):
        notes += _copy_inner(inner, destination, nesting + 1)
        # What lies beside the archive may be its data.
        unpacked = {path.name for path in destination.iterdir()}
        beside = [file for file in _unwrapped(files) if not is_archive(file.parts[-1])]
        if twice := sorted({file.parts[0] for file in beside} & unpacked):
            notes.append(f"Left out, since the archive holds them too: {listed(twice)}.")
        sizes = [path.stat().st_size for path in destination.rglob("*") if path.is_file()]
        files = [file for file in beside if file.parts[0] not in unpacked]
        _check_totals(len(sizes) + len(files), sum(sizes) + sum(file.size for file in files))
        _check(files)
    else:
        own = [file for file in files if "node_modules" not in file.parts[:-1]]
        try:
            _check(files)
        except InputError:
            _check(files := own)
            notes.append("Left out: node_modules, which has links or is past the limits.")
        if not files:
            raise InputError("it holds no files.")
        files = _unwrapped(files)
    for file in files:
        target = destination / unicodedata.normalize("NFC", "/".join(file.parts))
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            file.copy_to(target)
        except (FileExistsError, NotADirectoryError):
            raise InputError(f"it holds {_shown(file.parts)} twice.") from None
    return notes


def _without_clutter(members: Sequence[Member]) -> tuple[list[Member], set[str]]:
    """Return the members to keep, and the names of the files and folders to leave out."""
    marked = {member.parts[:-1] for member in members if member.parts[-1] in _MARKS}
    kept, left_out = [], set()
    for member in members:
        for depth, part in enumerate(member.parts, start=1):
            if is_clutter(part) or (depth <= MAX_DEPTH and member.parts[:depth] in marked):
                left_out.add(part)
                break
        else:
            kept.append(member)
    return kept, left_out


def _inner_archive(files: Sequence[Member]) -> Member | None:
    """Return the archive that holds the bot, if only data or stray scripts lie beside it."""
    archives = [file for file in files if is_archive(file.parts[-1]) and file.is_plain_file]
    code = [file for file in files if is_code(file.parts[-1])]
    if code and (
        len(archives) != 1 or len(code) > _MOST_STRAY_SCRIPTS or not all(map(_is_stray, code))
    ):
        return None
    if len(archives) > 1:
        names = listed(sorted("/".join(file.parts) for file in archives))
        raise InputError(f"it holds no code, and several archives: {names}. Hand in just one.")
    return next(iter(archives), None)


def _is_stray(file: Member) -> bool:
    """Return whether a script neither answers the referee nor opens an archive."""
    if not file.is_plain_file or not file.parts[-1].endswith(".py") or file.size > MEGABYTE:
        return False
    with file.open() as content:
        return not re.search(
            rb"ready|arena|stdin|input|zip[\"'f]|\.t?gz|\btar", content.read(file.size)
        )


def _copy_inner(archive: Member, destination: Path, nesting: int) -> list[str]:
    name = archive.parts[-1]
    _check_path(archive.parts)
    if nesting > MAX_NESTED_ARCHIVES:
        raise InputError(f"it nests archives deeper than the limit of {MAX_NESTED_ARCHIVES}.")
    with about(name[:_MAX_NAME_BYTES]), tempfile.TemporaryDirectory() as folder:
        if archive.size > ARCHIVE_LIMITS.megabytes * MEGABYTE:
            raise InputError(f"it is larger than the limit of {ARCHIVE_LIMITS.megabytes} MB.")
        archive.copy_to(copy := Path(folder, unicodedata.normalize("NFC", name)))
        if is_lfs_pointer(copy):
            raise InputError(on_lfs_pointers([name]))
        with members_of(copy, ARCHIVE_LIMITS) as members:
            return [f"Unpacked {listed([name])}.", *copy_members(members, destination, nesting)]


def _unwrapped(files: Sequence[Member]) -> list[Member]:
    """Return the files without the folders that hold them all."""
    levels = zip(*(file.parts[:-1] for file in files), strict=False)
    depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [file._replace(parts=file.parts[depth:]) for file in files]


def is_code(file_name: str) -> bool:
    """Return whether a file is a program's, or says how to make or start one."""
    name = file_name.lower()
    return Path(name).suffix in languages_by_suffix() or name in PROJECT_FILES


def advice_on(file_name: str) -> str:
    """Return what to do about a kind of file that people hand in and that cannot be used."""
    suffix = Path(file_name).suffix.lower()
    if suffix in (".rar", ".7z", ".xz", ".bz2"):
        return "That kind of archive is not supported: make a .zip."
    return "Export the notebook as a .py file." if suffix == ".ipynb" else ""


def single_file_name(file: Path) -> str:
    """Return the name to give a bot's only file in its snapshot."""
    suffix = file.suffix.lower()
    if not (language := languages_by_suffix().get(suffix)):
        kinds = f"a bot is a folder, or one file ending in {', '.join(SUFFIXES)}."
        raise InputError(f"{kinds} {advice_on(file.name)}".strip())
    # Uploads get renamed, and some compilers insist on a name.
    required = language.required_stems.get(suffix)
    return ((required and required(file)) or file.stem) + suffix


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def _check(files: Sequence[Member]) -> None:
    _check_totals(len(files), sum(file.size for file in files if file.is_plain_file))
    for file in files:
        _check_path(file.parts)
        if not file.is_plain_file:
            raise InputError(f"{_shown(file.parts)} is a link or a special file. Use a plain copy.")


def _fits(parts: Parts) -> bool:
    sizes = [len(os.fsencode(unicodedata.normalize("NFC", part))) for part in parts]
    return (
        len(parts) <= MAX_DEPTH and sum(sizes) <= MAX_PATH_BYTES and max(sizes) <= _MAX_NAME_BYTES
    )


def _check_path(parts: Parts) -> None:
    if not _fits(parts):
        raise InputError(
            f"{_shown(parts)} is past the limits for a path: {MAX_DEPTH} levels, "
            f"{MAX_PATH_BYTES:,} bytes, and {_MAX_NAME_BYTES} bytes for each name in it."
        )


def _check_totals(files: int, size: int) -> None:
    if files > MAX_FILES:
        raise InputError(f"it holds more than the limit of {MAX_FILES:,} files.")
    if size > MAX_MB * MEGABYTE:
        raise InputError(f"its files come to more than the limit of {MAX_MB} MB.")


def _shown(parts: Parts) -> str:
    return quoted("/".join(parts))
