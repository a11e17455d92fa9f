"""This module unpacks each archive once, and links a lock's packages into one folder."""

import os
import posixpath
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from arena.archives import Parts
from arena.bots.packages.contents import MAX_ENTRIES, require_usable_paths, unpack
from arena.bots.packages.need_files import json_object
from arena.errors import CheckError, InputError
from arena.languages import find_tool
from arena.records.packages import Package
from arena.sandbox.job import JobLimits, run_job
from arena.sandbox.program import MEGABYTE, Program, SandboxConfig
from arena.toml_file import table_at

# The folder's seal covers the sources, so no import need check them against their bytecode.
_COMPILE = ("-I", "-S", "-m", "compileall", "-qq", "--invalidation-mode=unchecked-hash", ".")
_BYTECODE_PER_SOURCE_BYTE = 3
_ROOM_FOR_SMALL_FILES_MB = 16
_MOST_COMMANDS = 50


def unpack_package(
    package: Package, archive: Path, folder: Path, sandbox_config: SandboxConfig
) -> None:
    unpack(archive, package.registry, package.size, folder)
    if package.registry == "python" and (python := find_tool("python")):
        most_mb = (1 + _BYTECODE_PER_SOURCE_BYTE) * package.size // MEGABYTE
        limits = JobLimits(disk_mb=most_mb + _ROOM_FOR_SMALL_FILES_MB, files=3 * MAX_ENTRIES)
        argv = (sys.executable, *_COMPILE)  # This reads the package's code, and runs none of it.
        program = Program(argv, str(folder), {}, python.readable, is_trusted=True)
        run_job(program, sandbox_config, limits)  # What fails to compile runs from its source.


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
        require_usable_paths(counted_paths())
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
