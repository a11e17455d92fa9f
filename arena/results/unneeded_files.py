"""This module finds and removes the snapshots, builds and packages that nothing refers to."""

import re
import secrets
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from arena.bots.checksums import listing_file
from arena.bots.packages.store import folders_for
from arena.locks import claiming_unused
from arena.sandbox import scratch
from arena.store.database import Database
from arena.store.home import Home
from arena.store.references import references_of

_REMOVED = ".removed-"
# Anything else in these folders is not ours to remove.
_OURS = re.compile(r"[0-9a-f]{24,64}([_-][\w-]+)?")


class UnneededFiles(NamedTuple):
    snapshots: list[Path]
    archives: list[Path]
    builds: list[Path]
    unpacked: list[Path]
    transcripts: list[Path]
    half_removed: list[Path]
    """A prune that was killed left these."""
    damage: list[str]
    """If a record is damaged, no snapshot or archive is listed, since it may refer to any."""

    @property
    def named_by_hash(self) -> list[Path]:
        return [*self.snapshots, *self.archives, *self.builds, *self.unpacked]


def unneeded_files(database: Database, home: Home, before: datetime) -> UnneededFiles:
    """Return what may go, leaving out what a running command has marked as in use."""
    files = _unreferenced(database, home, before)
    with suppress(OSError), claiming_unused(home.path, files.named_by_hash) as unused:
        free = set(unused)
        snapshots, archives, builds, unpacked = ([*filter(free.__contains__, p)] for p in files[:4])
        return UnneededFiles(snapshots, archives, builds, unpacked, *files[4:])
    return files  # The home is read-only, so no command is using any.


def remove_files(database: Database, home: Home, before: datetime, files: UnneededFiles) -> None:
    """Remove those of the files that are still unneeded."""
    set_aside = [*files.half_removed]
    with claiming_unused(home.path, files.named_by_hash) as unused:
        # A command that has ended since they were listed may have entered one of them.
        unneeded = set(_unreferenced(database, home, before).named_by_hash)
        for folder in filter(unneeded.__contains__, unused):
            # It goes at once, so that a kill leaves no half of a bot under its name.
            set_aside.append(folder.rename(folder.with_name(_REMOVED + secrets.token_hex(8))))
            for beside in (listing_file(folder), *folder.parent.glob(f"{folder.name}.*")):
                beside.unlink(missing_ok=True)
    for folder in set_aside:
        scratch.remove(str(folder))
    for transcript in files.transcripts:
        if _is_older(transcript, before):
            transcript.unlink(missing_ok=True)


def _unreferenced(database: Database, home: Home, before: datetime) -> UnneededFiles:
    with database.reading():
        references = references_of(database)
    archives, packages = home.path / "packages", home.builds / "packages"
    made = (packages / "linked", packages / "unpacked")
    wanted = {packages / each for lock in references.current_locks for each in folders_for(lock)}

    def old_and_not(parent: Path, kept: Collection[str]) -> list[Path]:
        others = (each for each in _folders_in(parent) if each.name not in kept)
        return [] if references.damage else [each for each in others if _is_older(each, before)]

    parents = (home.snapshots, archives, home.builds, *made)
    return UnneededFiles(
        old_and_not(home.snapshots, references.versions),
        old_and_not(archives, references.archives),
        [b for b in _folders_in(home.builds) if b.name.partition("_")[0] not in references.current],
        [folder for parent in made for folder in _folders_in(parent) if folder not in wanted],
        [file for file in sorted(home.checks.glob("*.jsonl")) if _is_older(file, before)],
        [folder for parent in parents for folder in parent.glob(f"{_REMOVED}*")],
        list(dict.fromkeys(map(str, references.damage))),
    )


def _folders_in(parent: Path) -> Iterator[Path]:
    for path in sorted(parent.glob("*")):
        if _OURS.fullmatch(path.name) and path.is_dir() and not path.is_symlink():
            yield path


def _is_older(path: Path, before: datetime) -> bool:
    with suppress(FileNotFoundError):
        return path.stat().st_mtime <= before.timestamp()
    return False
