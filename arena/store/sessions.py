"""This module records which browsers are signed in. Only the hash of a session's id is kept."""

from datetime import UTC, datetime, timedelta

from arena.store.database import Database

MAX_DAYS = 30
MAX_PER_TOKEN = 20

_DROP_DEAD = """
    DELETE FROM sessions
    WHERE started_at < ? OR token_hash NOT IN (SELECT token_hash FROM invitations)
"""
_DROP_OLDEST = """
    DELETE FROM sessions WHERE rowid IN (
        SELECT rowid FROM sessions WHERE token_hash = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?
    )
"""


class Sessions:
    """A session stands for the token that started it, and so is worth nothing once that is not."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def start(self, id_hash: str, token_hash: str) -> None:
        """Store a session, and drop those that are past a limit. Call it while writing."""
        execute = self._database.execute
        execute(_DROP_DEAD, (_days_ago(MAX_DAYS),))
        execute("INSERT INTO sessions VALUES (?, ?, ?)", (id_hash, token_hash, _days_ago(0)))
        execute(_DROP_OLDEST, (token_hash, MAX_PER_TOKEN))

    def token_hash_of(self, id_hash: str) -> str | None:
        row = self._database.execute(
            "SELECT token_hash FROM sessions WHERE id_hash = ? AND started_at >= ?",
            (id_hash, _days_ago(MAX_DAYS)),
        ).fetchone()
        return row[0] if row else None

    def end(self, id_hash: str) -> None:
        self._database.execute("DELETE FROM sessions WHERE id_hash = ?", (id_hash,))


def _days_ago(days: int) -> str:
    return (datetime.now(UTC) - timedelta(days=days)).isoformat(timespec="seconds")
