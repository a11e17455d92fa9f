"""Snapshots, each named by the hash of its files and never changed, and their builds."""

import errno
import hashlib
import io
import os
import shlex
import shutil
import zipfile
from pathlib import Path
from typing import NamedTuple

from arena.bots.intake import copy_bot
from arena.bots.languages import Command
from arena.bots.manifest import FILE_NAME, Manifest, read_manifest
from arena.bots.programs import bot_program, build_program
from arena.errors import CheckError, InputError
from arena.sandbox import scratch
from arena.sandbox.job import JobLimits, run_job
from arena.sandbox.program import Cell, Program
from arena.text import printable

_VERSION_DIGITS = 24
# A read updates an access time only if it is in the past, and a bot could read it back later.
_FAR_FUTURE = 4_102_444_800
_SHOWN_BUILD_LINES = 40
_SHOWN_BUILD_COLUMNS = 300
_PROJECT_FILES = {
    "makefile": ("make", "./PROGRAM"),
    "cargo.toml": ("cargo build --release --offline", "./target/release/PROGRAM"),
}


class Snapshot(NamedTuple):
    version: str
    manifest: Manifest


class Shelf(NamedTuple):
    snapshots: Path
    builds: Path
    cell: Cell

    def take(self, source: Path) -> Snapshot:
        with scratch.temporary(self.cell.workspace) as staged:
            copy_bot(source, staged)
            snapshot = Snapshot(_hash_of(staged), read_manifest(staged))
            _publish(staged, self.snapshots / snapshot.version)
        return snapshot

    def archive(self, version: str) -> bytes:
        """A zip from which `take` makes the same snapshot elsewhere."""
        folder = self._snapshot(version)
        content = io.BytesIO()
        with zipfile.ZipFile(
            content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
        ) as archive:
            for file in folder.rglob("*"):
                archive.write(file, file.relative_to(folder))
        return content.getvalue()

    def program(self, version: str, memory_mb: int) -> Program:
        """Builds the bot first, unless that has been done."""
        folder = self._snapshot(version)
        build, run = read_manifest(folder).recipe
        if build is not None:
            folder = self._built(version, build)
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o700 if path.is_dir() else 0o500)
            os.utime(path, (_FAR_FUTURE, path.stat().st_mtime))
        return bot_program(run, folder, memory_mb, self.cell.confined)

    def _snapshot(self, version: str) -> Path:
        folder = self.snapshots / version
        if not folder.is_dir():
            raise InputError(f"its snapshot {folder} is missing. Submit it again.")
        return folder

    def _built(self, version: str, build: Command | str) -> Path:
        folder = self.builds / version
        if not folder.is_dir():
            with scratch.temporary(self.cell.workspace) as staged:
                shutil.copytree(self.snapshots / version, staged, dirs_exist_ok=True)
                for path in staged.rglob("*"):
                    path.chmod(0o700)
                program = build_program(build, staged, self.cell.confined)
                failure, output = run_job(program, self.cell, JobLimits())
                if failure:
                    source = self.snapshots / version
                    raise CheckError(_build_report(build, failure, output, source))
                _publish(staged, folder)
        return folder


def _hash_of(folder: Path) -> str:
    files = {os.fsencode(f.relative_to(folder)): f for f in folder.rglob("*") if f.is_file()}
    whole = hashlib.sha256()
    for name, file in sorted(files.items()):
        with file.open("rb") as content:
            whole.update(name + b"\0" + hashlib.file_digest(content, "sha256").digest())
    return whole.hexdigest()[:_VERSION_DIGITS]


def _publish(staged: Path, folder: Path) -> None:
    """All at once, so that no crash leaves half of a bot."""
    if folder.is_dir():
        return
    for path in (staged, *staged.rglob("*")):
        path.chmod(0o700)
        descriptor = os.open(path, os.O_RDONLY)
        os.fsync(descriptor)
        os.close(descriptor)
    try:
        staged.rename(folder)
    except OSError as error:
        if error.errno != errno.ENOTEMPTY:  # Another command got there first.
            raise


def _build_report(build: Command | str, failure: str, output: str, source: Path) -> str:
    lines = [f"$ {build if isinstance(build, str) else shlex.join(build)}", *output.splitlines()]
    if len(lines) > _SHOWN_BUILD_LINES:
        half = _SHOWN_BUILD_LINES // 2
        lines[half:-half] = ["..."]
    shown = (f"    {printable(line[:_SHOWN_BUILD_COLUMNS].expandtabs())}" for line in lines)
    advice = []
    if "Permission denied" in output or "not permitted" in output:
        advice = ["A build reads only its own folder and the toolchain, and has no network."]
    names = {file.name.lower() for file in source.iterdir()}
    for project, (tool, program) in _PROJECT_FILES.items():
        if project in names and FILE_NAME not in names:
            advice.append(
                f'To build it your own way, add a {FILE_NAME} with: build = "{tool}" and, on the '
                f'next line: run = "{program}"'
            )
    return "\n".join([f"the build {failure}:", *shown, *advice])
