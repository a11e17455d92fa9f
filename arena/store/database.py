"""This module opens a home's database, and runs its transactions."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from arena.errors import DamageError
from arena.store.connections import connection_to, explained
from arena.store.home import Home

logger = logging.getLogger(__name__)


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
