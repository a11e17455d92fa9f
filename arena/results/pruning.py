"""This module lists what a home can do without, and removes it."""

import shutil
import sqlite3
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from arena.errors import InputError, Warn
from arena.results.unneeded_files import remove_files, unneeded_files
from arena.store import old_records, workers_log
from arena.store.database import Database, open_database
from arena.store.home import Home
from arena.store.sizes import size_of, unused_space
from arena.text import counted, printable

_WORTH_COMPACTING = 256 * 1024
# Writers wait too while it waits for a reader.
_JOURNAL_WAIT_MS = 500


class Item(NamedTuple):
    what: str
    amount: str
    size: int


class Pruning:
    """A pruning removes no more than it listed, however much later it is carried out."""

    def __init__(self, home: Home, before: datetime, warn: Warn) -> None:
        self._home, self._before, self._warn = home, before, warn
        if not home.database.is_file():  # It would read as an empty one, which needs no file.
            raise InputError(
                f"there is no {printable(str(home.database))}.",
                hint="Name another home with --home.",
            )
        with open_database(home, create=False) as database:
            files = self._files = unneeded_files(database, home, before)
            with database.reading():
                logs = self._logs = old_records.old_logs(database, before)
                uploads = self._uploads = old_records.refused_uploads(database, before)
            log_bytes, unused = old_records.size_of_logs(database, logs), unused_space(database)
        for damage in files.damage:
            warn(f"{damage} Until then, every snapshot and every package's archive is kept.")
        lines = workers_log.bytes_before(home.log, before)
        can_compact = unused >= _WORTH_COMPACTING and not home.is_held()
        items = [
            logs and Item("bots' stderr", counted(len(logs), "match"), log_bytes),
            lines and Item(f"old lines of {home.log.name}", "", lines),
            _item("the lines sent in failed checks", files.transcripts, "file"),
            uploads
            and Item("refused uploads", counted(len(uploads), "report"), sum(uploads.values())),
            _item("snapshots that were never entered", files.snapshots, "snapshot"),
            _item("packages that only those wanted", files.archives, "archive"),
            _item("builds that nothing current needs", files.builds, "build"),
            _item("unpacked packages that nothing current needs", files.unpacked, "folder"),
            _item("what an interrupted prune left", files.half_removed, "folder"),
            can_compact and Item("unused space in the database", "", unused),
        ]
        self.items = [item for item in items if isinstance(item, Item)]

    def carry_out(self) -> int:
        """Remove it all, and return the bytes left free in the database, unless they are few."""
        home = self._home
        # The files go first, since a full disk cannot take a change to the database.
        with open_database(home, create=False) as database:
            remove_files(database, home, self._before, self._files)
        with home.alone():
            workers_log.remove_before(home.log, self._before)
        with open_database(home, create=False) as database:
            old_records.remove_uploads(database, list(self._uploads))
            old_records.remove_logs(database, self._logs)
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
