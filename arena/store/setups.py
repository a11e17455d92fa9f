"""This module stores the setup of each version that has been entered: its recipe and its lock."""

from collections.abc import Callable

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
