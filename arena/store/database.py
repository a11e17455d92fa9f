"""A home's database, even an older or a read-only one: opening it, and its transactions."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from arena.errors import ArenaError, DamageError, HostError, InputError
from arena.store.home import Home
from arena.store.schema import SCHEMA_VERSION, migrate, version_of
from arena.text import printable

logger = logging.getLogger(__name__)

_BUSY_SECONDS = 60
# Long enough for a command that only looks at the version, or for a page, to let go.
_MIGRATION_WAIT_MS = 2000
_SMALLEST_DATABASE = 512
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_NO_PERMISSION = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.execute = connection.execute
        self.executemany = connection.executemany
        self._connection = connection
        self._reported: set[str] = set()

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._connection:
            self.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Hold a transaction in which all queries see one moment, whatever a run is storing."""
        with self._connection:
            self.execute("BEGIN")
            yield

    @contextmanager
    def skipping_damage(self) -> Iterator[None]:
        """Leave the block at a damaged record, with one warning per record."""
        try:
            yield
        except DamageError as error:
            if str(error) not in self._reported:
                self._reported.add(str(error))
                logger.warning("%s", error)


@contextmanager
def open_database(home: Home, *, create: bool) -> Iterator[Database]:
    """Open the home's database. Without `create`, a missing home reads as an empty one."""
    try:
        with closing(connection_to(home, create)) as connection:
            if create:
                home.create()
            yield Database(connection)
    except sqlite3.Error as error:
        raise explained(error, home) from None


@contextmanager
def read_database(home: Home) -> Iterator[Database]:
    """Open the home's database as it is at one moment."""
    with open_database(home, create=False) as database, database.reading():
        yield database


def connection_to(home: Home, create: bool) -> sqlite3.Connection:
    if home.database.exists():
        # Before SQLite sees it, since it would take it for a new one and delete its journal.
        if home.snapshots.exists() and home.database.stat().st_size < _SMALLEST_DATABASE:
            raise _damaged(home, "it has been emptied, though this home has been used")
    elif create:
        home.create_folder()
        home.database.touch(0o600)
    else:
        empty = _connect(":memory:")
        migrate(empty)
        return empty
    try:
        return _for_writing(home)
    except UnicodeDecodeError:  # SQLite's complaint quotes the damaged bytes.
        raise _damaged(home, "its schema cannot be read") from None
    except sqlite3.Error as error:
        if create or _code_of(error) not in (*_NO_ROOM, *_NO_PERMISSION):
            raise
    return _for_reading(home)


def _for_writing(home: Home) -> sqlite3.Connection:
    with ExitStack() as on_failure:
        connection = on_failure.enter_context(closing(_connect(str(home.database))))
        if _known_version(connection, home) < SCHEMA_VERSION:
            connection.close()  # Or it would hold up another command's migration.
            _migrate_alone(home)
            connection = on_failure.enter_context(closing(_connect(str(home.database))))
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")
        on_failure.pop_all()
    return connection


def _migrate_alone(home: Home) -> None:
    with home.alone(), closing(_connect(str(home.database))) as connection:
        version = _known_version(connection, home)
        if version == SCHEMA_VERSION:  # Another command got here first.
            return
        connection.execute("PRAGMA synchronous = FULL")
        if version == 0:
            connection.execute("PRAGMA journal_mode = WAL")
        elif home.is_held() or not _lock_out_others(connection):
            raise InputError(
                f"{home.path} is from an earlier Trick Arena, and cannot be upgraded while an "
                "earlier `arena run` or `arena serve` is still running in it. Stop that, and run "
                "this command again."
            )
        migrate(connection)


def _lock_out_others(connection: sqlite3.Connection) -> bool:
    """Lock the database until the connection closes. Return False if another has it open."""
    connection.execute(f"PRAGMA busy_timeout = {_MIGRATION_WAIT_MS}")
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    try:
        connection.executescript("BEGIN IMMEDIATE; COMMIT")
    except sqlite3.Error as error:
        if _code_of(error) == sqlite3.SQLITE_BUSY:
            return False
        raise
    return True


def _for_reading(home: Home) -> sqlite3.Connection:
    """Open the database without the files that SQLite usually makes beside it, even to read."""
    journal = home.database.with_name(f"{home.database.name}-wal")
    # A killed run leaves matches in the journal. Alone and with no locks, its index is in memory.
    has_journal = journal.exists() and journal.stat().st_size > 0
    options = "mode=ro&vfs=unix-none" if has_journal else "immutable=1"
    with ExitStack() as on_failure:
        address = f"{home.database.as_uri()}?{options}"
        connection = on_failure.enter_context(closing(_connect(address, uri=True)))
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.execute("PRAGMA temp_store = MEMORY")
        if _known_version(connection, home) == SCHEMA_VERSION:
            on_failure.pop_all()
            return connection
        copy = _connect(":memory:")
        connection.backup(copy)
    migrate(copy)
    copy.execute("PRAGMA query_only = ON")
    return copy


def _connect(address: str, uri: bool = False) -> sqlite3.Connection:
    return sqlite3.connect(address, timeout=_BUSY_SECONDS, isolation_level=None, uri=uri)


def _known_version(connection: sqlite3.Connection, home: Home) -> int:
    version = version_of(connection)
    if version > SCHEMA_VERSION:
        raise InputError(
            f"{home.database} was written by a newer Trick Arena (schema {version}; this one "
            f"reads {SCHEMA_VERSION}). Upgrade to use it.",
            hint="Name another home with --home.",
        )
    if version < 0:
        raise _damaged(home, f"there is no schema {version}")
    return version


def _code_of(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def explained(error: sqlite3.Error, home: Home) -> ArenaError:
    """Return an error that gives the cause of SQLite's, and the cure."""
    code, cause = _code_of(error), printable(str(error)[:200])
    if code in _NO_ROOM:
        return HostError(
            f"cannot write to {home.database}: the disk is full or failing ({cause}). What "
            "was stored before is safe. Free some space and run the same command again."
        )
    if code in _NO_PERMISSION:
        return HostError(
            f"cannot write to {home.database}: the home is read-only, is another user's or is "
            f"on a full disk ({cause}). Make it writable.",
            hint="Or copy the home, and name the copy with --home.",
        )
    if code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
        return _damaged(home, cause)
    return HostError(f"cannot use {home.database}: {cause}.")


def _damaged(home: Home, cause: str) -> InputError:
    return InputError(
        f"{home.database} is damaged or is not a database ({cause}). Restore it from a copy "
        "if you have one.",
        hint="Name another home with --home.",
    )
