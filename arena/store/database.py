"""Opens the database, at the one schema that this release knows."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext

from arena.errors import HostError, InputError
from arena.store.home import Home

SCHEMA_VERSION = 1

_BUSY_SECONDS = 60

# Columns of type BLOB hold the JSON of a record, unless a comment says otherwise.
_SCHEMA = """
CREATE TABLE bots (
    key TEXT PRIMARY KEY,  -- the name, folded
    withdrawn INTEGER NOT NULL
);
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL REFERENCES bots,
    entry BLOB NOT NULL,
    source TEXT NOT NULL,  -- the name of its file or folder
    submitted_at TEXT NOT NULL
);
CREATE INDEX submissions_by_bot ON submissions (key);
CREATE TABLE tournaments (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    file TEXT NOT NULL,  -- the path that it was last run from
    secret BLOB NOT NULL,  -- 32 bytes
    settings BLOB NOT NULL,
    entries BLOB NOT NULL,
    run_order INTEGER,  -- highest for the one run last, and null for a comparison
    closed INTEGER NOT NULL DEFAULT 0,
    standings BLOB,
    standings_are_current INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE schedule (
    tournament INTEGER NOT NULL REFERENCES tournaments,
    position INTEGER NOT NULL,
    match TEXT NOT NULL,
    game TEXT NOT NULL,
    fixture BLOB NOT NULL,
    PRIMARY KEY (tournament, position)
) WITHOUT ROWID;
CREATE TABLE matches (
    id INTEGER PRIMARY KEY,
    tournament INTEGER NOT NULL REFERENCES tournaments,
    match TEXT NOT NULL,
    fixture BLOB NOT NULL,
    finished_at TEXT NOT NULL,
    luck BLOB NOT NULL,  -- the key to its deals
    result BLOB NOT NULL,
    UNIQUE (tournament, match)
);
CREATE TABLE tables (
    match INTEGER NOT NULL REFERENCES matches,
    number INTEGER NOT NULL,
    seats BLOB NOT NULL,  -- JSON, compressed with zlib
    boards BLOB NOT NULL,  -- JSON lines, compressed with gzip
    PRIMARY KEY (match, number)
);
CREATE TABLE summaries (
    match INTEGER NOT NULL REFERENCES matches,
    bot TEXT NOT NULL,
    fault_kinds TEXT NOT NULL,  -- those in the summary, joined by spaces, to search by
    summary BLOB NOT NULL,
    PRIMARY KEY (match, bot)
) WITHOUT ROWID;
CREATE TABLE invitations (
    owner TEXT PRIMARY KEY,
    token_hash TEXT NOT NULL UNIQUE
);
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY,
    owner TEXT NOT NULL REFERENCES invitations,
    token_hash TEXT NOT NULL,  -- of the token that it came with
    file_name TEXT NOT NULL,
    bot TEXT,  -- the name asked for, if any
    received_at TEXT NOT NULL,
    state TEXT NOT NULL,  -- waiting, checking, accepted or refused
    report TEXT NOT NULL
);
CREATE INDEX uploads_by_owner ON uploads (owner);
CREATE TABLE upload_queue (
    upload INTEGER PRIMARY KEY REFERENCES uploads,
    content BLOB NOT NULL  -- the file as it came
)
"""


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.execute = connection.execute
        self.executemany = connection.executemany
        self._connection = connection

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._connection:
            self.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """All queries inside see one moment, whatever a run is storing meanwhile."""
        with self._connection:
            self.execute("BEGIN")
            yield


@contextmanager
def open_database(home: Home, *, create: bool) -> Iterator[Database]:
    """Without `create`, a home that does not exist reads as an empty one."""
    exists = home.database.exists()
    if create and not exists:
        home.create()
        home.database.touch(0o600)
    path = home.database if create or exists else ":memory:"
    try:
        connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
        with closing(connection):
            database = Database(connection)
            _prepare(database, home)
            if create:
                home.create()
            yield database
    except sqlite3.Error as error:
        raise _explained(error, home) from None


def _prepare(database: Database, home: Home) -> None:
    version = _version(database)
    if version > SCHEMA_VERSION:
        raise InputError(
            f"{home.database} was written by a newer Trick Arena (schema {version}; this one "
            f"reads {SCHEMA_VERSION}). Upgrade, or name another home with --home."
        )
    database.execute("PRAGMA foreign_keys = ON")
    database.execute("PRAGMA synchronous = FULL")
    if version == 0:
        # SQLite does not wait its turn for this change, so two first commands would collide.
        with home.alone() if home.database.exists() else nullcontext():
            database.execute("PRAGMA journal_mode = WAL")
        with database.writing():
            if _version(database) == 0:  # Another command may have got here first.
                for statement in _SCHEMA.split(";"):
                    database.execute(statement)
                database.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def _version(database: Database) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _explained(error: sqlite3.Error, home: Home) -> Exception:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return HostError(
                f"cannot write to {home.database}: the disk is full or failing ({error}). What "
                "was stored before is safe. Free some space and run the same command again."
            )
        case sqlite3.SQLITE_NOTADB | sqlite3.SQLITE_CORRUPT:
            return InputError(
                f"{home.database} is damaged or is not a database ({error}). Restore it from a "
                "copy, or name another home with --home."
            )
    return HostError(f"cannot use {home.database}: {error}.")
