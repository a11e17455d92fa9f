"""This module says which files a wheel or an npm tarball installs, and where."""

import math
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.archives import ArchiveLimits, Member, Parts, members_of
from arena.errors import CheckError, InputError
from arena.records.packages import Registry
from arena.sandbox.program import MEGABYTE
from arena.text import printable, quoted

MAX_ENTRIES = 100_000
MAX_DEPTH = 32
MAX_PATH_BYTES = 1000
MAX_METADATA_MB = 4

_LONGEST_FILE_NAME = 230  # This leaves room for the ending of its bytecode's name.
_TAR_BYTES_PER_ENTRY = 2048
# A bot's packages come first on its path, so these would replace what Python or the SDK needs.
_HOSTS_OWN = {*sys.stdlib_module_names, "arena", "sitecustomize", "usercustomize"}

Files = dict[Parts, Member]


@contextmanager
def files_of(archive: Path, registry: Registry, most_bytes: int) -> Iterator[Files]:
    """Yield each plain file that the archive installs, under its path in the package's folder."""
    megabytes = math.ceil((most_bytes + MAX_ENTRIES * _TAR_BYTES_PER_ENTRY) / MEGABYTE)
    try:
        with members_of(archive, ArchiveLimits(megabytes, MAX_ENTRIES)) as members:
            plain = (member for member in members if member.is_plain_file)
            if registry == "npm":
                files = {member.parts[1:]: member for member in plain if member.parts[1:]}
            else:
                files = {parts: member for member in plain if (parts := _importable(member.parts))}
            require_usable_paths(files)
            yield files
    except InputError as error:
        raise CheckError(f"{printable(archive.name)} cannot be used: {error}") from None


def require_usable_paths(paths: Iterable[Parts]) -> None:
    """Raise unless files can be made at all of these paths, within the limits."""
    files: set[Parts] = set()
    folders: set[Parts] = set()
    for parts in paths:
        sizes = [len(os.fsencode(part)) for part in parts]
        if len(parts) > MAX_DEPTH or max(sizes) > _LONGEST_FILE_NAME or sum(sizes) > MAX_PATH_BYTES:
            raise InputError(f"the path {quoted('/'.join(parts))} is too long or too deep.")
        files.add(parts)
        folders.update(parts[:end] for end in range(1, len(parts)))
        if len(files) + len(folders) > MAX_ENTRIES:
            raise InputError(f"it has more than the limit of {MAX_ENTRIES:,} files and folders.")
    if both := files & folders:
        raise InputError(f"{quoted('/'.join(min(both)))} is both a file and a folder.")


def size_of(archive: Path, files: Files) -> int:
    """Return the bytes that it unpacks to, or its own size if that is more, since it is kept."""
    return max(archive.stat().st_size, sum(member.size for member in files.values()))


def metadata_in(member: Member | None) -> bytes:
    if member is None:
        raise InputError("it has no file that describes it.")
    if member.size > MAX_METADATA_MB * MEGABYTE:
        raise InputError(f"its description is larger than the limit of {MAX_METADATA_MB} MB.")
    with member.open() as content:
        return content.read(member.size)


def unpack(archive: Path, registry: Registry, most_bytes: int, folder: Path) -> None:
    with files_of(archive, registry, most_bytes) as files:
        for parts, member in files.items():
            # This is left until now, since another Python has other modules.
            if registry == "python" and _is_hosts_own(parts[0]):
                continue
            target = folder.joinpath(*parts)
            target.parent.mkdir(parents=True, exist_ok=True)
            member.copy_to(target)


def _importable(parts: Parts) -> Parts:
    """Return where a wheel's file goes on the path. Scripts, headers and .pth files go nowhere."""
    if parts[0].endswith(".data") and len(parts) > 1:
        parts = parts[2:] if parts[1] in ("purelib", "platlib") else ()
    is_hook = len(parts) == 1 and parts[0].endswith((".pth", ".start"))
    return () if is_hook or "__pycache__" in parts else parts


def _is_hosts_own(name: str) -> bool:
    module, _, ending = name.partition(".")
    is_module = not ending or name.endswith((".py", ".pyc", ".so"))
    return is_module and (module in _HOSTS_OWN or module.startswith("__editable__"))
