"""The files that wheels and npm tarballs install, unpacked once and linked for each lock."""

import math
import os
import posixpath
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from arena.archives import ArchiveLimits, Member, Parts, members_of
from arena.bots.packages.need_files import json_object
from arena.errors import CheckError, InputError
from arena.languages import find_tool
from arena.records.packages import Package, Registry
from arena.sandbox.job import JobLimits, run_job
from arena.sandbox.program import MEGABYTE, Program, SandboxConfig
from arena.text import printable, quoted
from arena.toml_file import table_at

MAX_ENTRIES = 100_000
MAX_DEPTH = 32
MAX_PATH_BYTES = 1000
MAX_METADATA_MB = 4

_LONGEST_FILE_NAME = 230  # This leaves room for the ending of its bytecode's name.
_TAR_BYTES_PER_ENTRY = 2048
# A bot's packages come first on its path, so these would replace what Python or the SDK needs.
_HOSTS_OWN = {*sys.stdlib_module_names, "arena", "sitecustomize", "usercustomize"}

Files = dict[Parts, Member]

# The folder's seal covers the sources, so no import need check them against their bytecode.
_COMPILE = ("-I", "-S", "-m", "compileall", "-qq", "--invalidation-mode=unchecked-hash", ".")
_BYTECODE_PER_SOURCE_BYTE = 3
_ROOM_FOR_SMALL_FILES_MB = 16
_MOST_COMMANDS = 50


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
            _require_usable_paths(files)
            yield files
    except InputError as error:
        raise CheckError(f"{printable(archive.name)} cannot be used: {error}") from None


def _importable(parts: Parts) -> Parts:
    """Return where a wheel's file goes on the path. Scripts, headers and .pth files go nowhere."""
    if parts[0].endswith(".data") and len(parts) > 1:
        parts = parts[2:] if parts[1] in ("purelib", "platlib") else ()
    is_hook = len(parts) == 1 and parts[0].endswith((".pth", ".start"))
    return () if is_hook or "__pycache__" in parts else parts


def _require_usable_paths(paths: Iterable[Parts]) -> None:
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


def unpack_package(
    package: Package, archive: Path, folder: Path, sandbox_config: SandboxConfig
) -> None:
    with files_of(archive, package.registry, package.size) as files:
        for parts, member in files.items():
            # This is left until now, since another Python has other modules.
            if package.registry == "python" and _is_hosts_own(parts[0]):
                continue
            target = folder.joinpath(*parts)
            target.parent.mkdir(parents=True, exist_ok=True)
            member.copy_to(target)
    if package.registry == "python" and (python := find_tool("python")):
        most_mb = (1 + _BYTECODE_PER_SOURCE_BYTE) * package.size // MEGABYTE
        limits = JobLimits(disk_mb=most_mb + _ROOM_FOR_SMALL_FILES_MB, files=3 * MAX_ENTRIES)
        argv = (sys.executable, *_COMPILE)  # This reads the package's code, and runs none of it.
        program = Program(argv, str(folder), {}, python.readable, is_trusted=True)
        run_job(program, sandbox_config, limits)  # What fails to compile runs from its source.


def _is_hosts_own(name: str) -> bool:
    module, _, ending = name.partition(".")
    is_module = not ending or name.endswith((".py", ".pyc", ".so"))
    return is_module and (module in _HOSTS_OWN or module.startswith("__editable__"))


def link_packages(unpacked: Mapping[Package, Path], folder: Path) -> None:
    """Fill the folder with hard links. Of two packages with the same file, the first gives it."""
    sources: dict[Parts, str] = {}

    def counted_paths() -> Iterator[Parts]:
        for package, source in unpacked.items():
            for top in [("node_modules", *place.split("/")) for place in package.places] or [()]:
                for parts, file in _files_in(source):
                    sources.setdefault((*top, *parts), file)
                    if package.registry == "npm" or "__pycache__" not in parts:
                        yield *top, *parts

    try:
        _require_usable_paths(counted_paths())
    except InputError as error:
        raise CheckError(f"its packages cannot be put in one folder: {error}") from None
    for parent in {parts[:-1] for parts in sources}:
        folder.joinpath(*parent).mkdir(parents=True, exist_ok=True)
    for parts, file in sources.items():
        os.link(file, os.path.join(folder, *parts))
    _link_commands(sorted(unpacked, key=lambda each: not each.is_asked_for), folder)


def _files_in(folder: Path) -> Iterator[tuple[Parts, str]]:
    for parent, _, names in os.walk(folder):
        above = Path(parent).relative_to(folder).parts
        yield from (((*above, name), os.path.join(parent, name)) for name in names)


def _link_commands(packages: Iterable[Package], folder: Path) -> None:
    for package in packages:
        if package.name not in package.places:
            continue
        commands = folder / "node_modules/.bin"
        commands.mkdir(exist_ok=True)
        own = folder / "node_modules" / package.name
        manifest = json_object((own / "package.json").read_bytes())
        listed = table_at(manifest, "bin") or {package.name.split("/")[-1]: manifest.get("bin")}
        files = {"/".join(parts) for parts, _ in _files_in(own)}
        for name, given in list(listed.items())[:_MOST_COMMANDS]:
            file = posixpath.normpath(given) if isinstance(given, str) else None
            is_plain = re.fullmatch(r"\w[\w.-]{0,99}", name, re.ASCII) and file in files
            if is_plain and not (commands / name).is_symlink():
                (commands / name).symlink_to(f"../{package.name}/{file}")
