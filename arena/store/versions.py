"""What is stored about each version that was entered: its setup, and the times of its check."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import msgspec

from arena.records.settings import Setup
from arena.store.damage import checksum, decoding, require_checksum
from arena.store.database import Database


class Setups:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, version: str, of_older_version: Callable[[], Setup]) -> Setup | None:
        """Return a version's setup. One that was stored before setups were has it worked out."""
        row = self._database.execute(
            "SELECT setup, checksum FROM setups WHERE version = ?", (version,)
        ).fetchone()
        if row is None:
            return None
        if row == (None, None):
            return of_older_version()
        with decoding(f"the setup of version {version[:8]}", "submit the same files again"):
            require_checksum(row[1], row[0])
            return msgspec.json.decode(row[0], type=Setup)

    def put(self, version: str, setup: Setup) -> None:
        content = msgspec.json.encode(setup)
        self._database.execute(
            "INSERT OR REPLACE INTO setups VALUES (?, ?, ?)", (version, content, checksum(content))
        )


class CheckTime(NamedTuple):
    """How long a version took in its check, for forecasts before it has played."""

    game: str
    move_seconds: float
    start_seconds: float


def keep_check_times(database: Database, version: str, times: Iterable[CheckTime]) -> None:
    database.executemany(
        "INSERT OR REPLACE INTO check_times VALUES (?, ?, ?, ?)",
        ((version, *each) for each in times),
    )


def check_times(database: Database, version: str) -> list[CheckTime]:
    rows = database.execute(
        "SELECT game, move_seconds + 0.0, start_seconds + 0.0 FROM check_times "
        "WHERE version = ? AND move_seconds BETWEEN 0 AND 1e6 AND start_seconds BETWEEN 0 AND 1e6",
        (version,),
    )
    return [*map(CheckTime._make, rows)]
