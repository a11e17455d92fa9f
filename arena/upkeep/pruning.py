"""What a home can do without, and its removal."""

import re
import secrets
import shutil
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from arena.bots.packages.package_store import folders_for
from arena.bots.snapshots import listing_file
from arena.errors import InputError, Warn
from arena.locks import claiming_unused
from arena.sandbox import scratch
from arena.store.database import Database, open_database
from arena.store.home import Home
from arena.store.old_logs import old_logs, remove_logs, size_of_logs
from arena.store.references import references_of
from arena.store.sizes import size_of, unused_space
from arena.store.uploads import Uploads
from arena.text import counted, printable

_WORTH_COMPACTING = 256 * 1024
# Writers wait too while it waits for a reader.
_JOURNAL_WAIT_MS = 500

_REMOVED = ".removed-"
# Anything else in these folders is not ours to remove.
_OURS = re.compile(r"[0-9a-f]{24,64}([_-][\w-]+)?")

_LOG_TIME = re.compile(rb"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")


class Item(NamedTuple):
    what: str
    amount: str
    size: int


class Pruning:
    """A list of what may go. No more than that is removed, however much later it is carried out."""

    def __init__(self, home: Home, before: datetime, warn: Warn) -> None:
        self._home, self._before, self._warn = home, before, warn
        if not home.database.is_file():  # It would read as an empty one, which needs no file.
            raise InputError(
                f"there is no {printable(str(home.database))}.",
                hint="Name another home with --home.",
            )
        with open_database(home, create=False) as database:
            files = self._files = _unneeded_files(database, home, before)
            with database.reading():
                logs = self._logs = old_logs(database, before)
                uploads = self._uploads = Uploads(database).old_refusals(before)
            log_bytes, unused = size_of_logs(database, logs), unused_space(database)
        for damage in files.damage:
            warn(f"{damage} Until then, every snapshot and every package's archive is kept.")
        lines = _log_bytes_before(home.log, before)
        can_compact = unused >= _WORTH_COMPACTING and not home.is_held()
        items = [
            logs and Item("bots' stderr", counted(len(logs), "match"), log_bytes),
            lines and Item(f"old lines of {home.log.name}", "", lines),
            _item("the lines sent in failed checks", files.transcripts, "file"),
            uploads
            and Item("refused uploads", counted(len(uploads), "report"), sum(uploads.values())),
            _item("snapshots that were never entered", files.snapshots, "snapshot"),
            _item("packages that only those snapshots used", files.archives, "archive"),
            _item("builds that are no longer used", files.builds, "build"),
            _item("unpacked packages that are no longer used", files.unpacked, "folder"),
            _item("what an interrupted prune left", files.half_removed, "folder"),
            can_compact and Item("unused space in the database", "", unused),
        ]
        self.items = [item for item in items if isinstance(item, Item)]

    def carry_out(self) -> int:
        """Remove it all, and return the bytes left free in the database, unless they are few."""
        home = self._home
        # The files go first, since a full disk cannot take a change to the database.
        with open_database(home, create=False) as database:
            _remove_files(database, home, self._before, self._files)
        with home.alone():
            shorten_log(home.log, self._before)
        with open_database(home, create=False) as database:
            Uploads(database).remove(self._uploads)
            remove_logs(database, self._logs)
            # Compacting holds up every writer until it has rewritten the whole file.
            if not home.is_held() and (self._logs or unused_space(database) >= _WORTH_COMPACTING):
                self._compact(database)
            _empty_journal(database)
            unused = unused_space(database)
        return unused if unused >= _WORTH_COMPACTING else 0

    def _compact(self, database: Database) -> None:
        # It writes a temporary copy, and then the journal.
        if shutil.disk_usage(self._home.path).free < 2 * self._home.database.stat().st_size:
            self._warn("the database is not compacted, since that needs twice its size free.")
            return
        try:
            database.execute("VACUUM")
        except sqlite3.OperationalError as error:
            self._warn(f"the database is not compacted: {error}.")


def _empty_journal(database: Database) -> None:
    """Shrink the journal, which keeps its size for as long as another command has the home open."""
    database.execute(f"PRAGMA busy_timeout = {_JOURNAL_WAIT_MS}")
    with suppress(sqlite3.OperationalError):  # The disk is full, and the journal loses nothing.
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _item(what: str, paths: list[Path], noun: str) -> Item | None:
    return Item(what, counted(len(paths), noun), size_of(*paths)) if paths else None


# Snapshots, builds and packages that nothing refers to


class _UnneededFiles(NamedTuple):
    snapshots: list[Path]
    archives: list[Path]
    builds: list[Path]
    unpacked: list[Path]
    transcripts: list[Path]
    half_removed: list[Path]
    """What a killed prune left."""
    damage: list[str]
    """Damaged records. With one, no snapshot or archive is listed, since it may refer to any."""

    @property
    def named_by_hash(self) -> list[Path]:
        return [*self.snapshots, *self.archives, *self.builds, *self.unpacked]


def _unneeded_files(database: Database, home: Home, before: datetime) -> _UnneededFiles:
    """Return what may go, leaving out what a running command has marked as in use."""
    files = _unreferenced(database, home, before)
    with suppress(OSError), claiming_unused(home.path, files.named_by_hash) as unused:
        free = set(unused)
        snapshots, archives, builds, unpacked = ([*filter(free.__contains__, p)] for p in files[:4])
        return _UnneededFiles(snapshots, archives, builds, unpacked, *files[4:])
    return files  # The home is read-only, so no command is using any.


def _remove_files(database: Database, home: Home, before: datetime, files: _UnneededFiles) -> None:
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


def _unreferenced(database: Database, home: Home, before: datetime) -> _UnneededFiles:
    with database.reading():
        references = references_of(database)
    archives, packages = home.path / "packages", home.builds / "packages"
    made = (packages / "linked", packages / "unpacked")
    wanted = {packages / each for lock in references.current_locks for each in folders_for(lock)}

    def old_and_not(parent: Path, kept: Collection[str]) -> list[Path]:
        others = (each for each in _folders_in(parent) if each.name not in kept)
        return [] if references.damage else [each for each in others if _is_older(each, before)]

    parents = (home.snapshots, archives, home.builds, *made)
    return _UnneededFiles(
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


# The workers' log, whose records each start with their local time


def _log_bytes_before(log: Path, before: datetime) -> int:
    """Return how many bytes at the start of the log hold records from up to this time."""
    last = before.astimezone().replace(tzinfo=None).isoformat(" ", "seconds").encode()
    count = 0
    with suppress(FileNotFoundError), log.open("rb") as lines:
        for line in lines:
            if (time := _LOG_TIME.match(line)) and time[0] > last:
                break
            count += len(line)
    return count


def shorten_log(log: Path, before: datetime) -> None:
    """Move the later records to the start of the same file, which running workers hold open."""
    if count := _log_bytes_before(log, before):
        with log.open("rb", buffering=0) as later, log.open("r+b") as start:
            later.seek(count)
            shutil.copyfileobj(later, start)
            start.truncate()
