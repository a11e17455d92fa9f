"""This module stores uploads and their reports. A file is queued until its report is stored."""

import hashlib
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from arena.records.settings import Entry
from arena.store.database import Database
from arena.store.invitations import Invitation, Invitations

State = Literal["waiting", "checking", "accepted", "refused"]


class Upload(NamedTuple):
    id: int
    owner: str
    token_hash: str
    file_name: str
    bot: str | None
    received_at: str
    state: State
    report: str
    content_hash: str | None
    entered_as: str | None
    """This is the bot's name once it is accepted. An upload from before schema 6 has none."""
    version: str | None

    @property
    def is_queued(self) -> bool:
        return self.state in ("waiting", "checking")

    def is_same_as(self, sender: Invitation, file_name: str, bot: str | None, sent: bytes) -> bool:
        own = (self.token_hash, self.file_name, self.bot, self.content_hash)
        return own == (sender.token_hash, file_name, bot, _hash_of(sent))


class Uploads:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, sender: Invitation, file_name: str, bot: str | None, content: bytes) -> int:
        """Queue an upload, and return its number. Call it while writing."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        number = self._database.execute(
            "INSERT INTO uploads VALUES (NULL, ?, ?, ?, ?, ?, 'waiting', '', ?, NULL, NULL)",
            (sender.owner, sender.token_hash, file_name, bot, now, _hash_of(content)),
        ).lastrowid
        assert number is not None
        self._database.execute("INSERT INTO upload_queue VALUES (?, ?)", (number, content))
        return number

    def latest_of(self, owner: str, limit: int) -> list[Upload]:
        spellings = Invitations(self._database).spellings_of(owner)
        marks = ", ".join("?" * len(spellings))
        rows = self._database.execute(
            f"SELECT * FROM uploads WHERE owner IN ({marks}) ORDER BY id DESC LIMIT ?",
            (*spellings, limit),
        )
        return [Upload(*row) for row in rows]

    def queue(self) -> list[int]:
        rows = self._database.execute("SELECT upload FROM upload_queue ORDER BY upload")
        return [number for (number,) in rows]

    def begin(self, number: int) -> tuple[Upload, bytes]:
        """Mark a queued upload as being checked, and return it with its file."""
        self._database.execute("UPDATE uploads SET state = 'checking' WHERE id = ?", (number,))
        *row, content = self._database.execute(
            "SELECT uploads.*, content FROM uploads JOIN upload_queue ON upload = id WHERE id = ?",
            (number,),
        ).fetchone()
        return Upload(*row), content

    def accept(self, number: int, entry: Entry, report: str) -> None:
        """Store the bot that an upload became. Call it in the transaction that enters the bot."""
        self._leave_queue(number, "accepted", report)
        self._database.execute(
            "UPDATE uploads SET entered_as = ?, version = ? WHERE id = ?",
            (entry.name, entry.version, number),
        )

    def finish(self, number: int, state: State, report: str) -> None:
        """Store an upload's state and report, unless it already has a report."""
        with self._database.writing():
            self._leave_queue(number, state, report)

    def _leave_queue(self, number: int, state: State, report: str) -> None:
        execute = self._database.execute
        if execute("DELETE FROM upload_queue WHERE upload = ?", (number,)).rowcount:
            execute(
                "UPDATE uploads SET state = ?, report = ? WHERE id = ?", (state, report, number)
            )


def _hash_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
