"""Uploads and trials, with their reports. A file is queued until its report is stored."""

import hashlib
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from msgspec.json import decode, encode

from arena.records.settings import Entry
from arena.records.trial import Trial
from arena.store.damage import decoding
from arena.store.database import Database
from arena.store.owners import Invitation, Invitations, owner_key
from arena.store.tournaments import Tournaments
from arena.text import fold

State = Literal["waiting", "checking", "accepted", "refused", "replaced", "tried"]

_REPLACED = "A later upload took its place."
_QUEUED = "FROM upload_queue JOIN uploads ON upload = id"
# An owner's last upload stays, since it is what tells the grades that they tried.
_REFUSED = """
    SELECT id, length(CAST(report AS BLOB)) FROM uploads
    WHERE state IN ('refused', 'replaced', 'tried') AND received_at < ?
        AND id NOT IN (SELECT max(id) FROM uploads WHERE trial IS NULL GROUP BY owner)
"""
_COUNTED_FOR_THE_RATE = timedelta(hours=1)
TRIALS_WITH_BOARDS = 5
"""How many of an owner's trials keep their boards."""


class Sending(NamedTuple):
    """What an owner sends: a file, or the version of a snapshot that the home has."""

    file_name: str
    bot: str | None
    content: bytes = b""
    note: str = ""
    snapshot: str | None = None
    trial: Trial | None = None

    @property
    def content_hash(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


class Upload(NamedTuple):
    id: int
    owner: str
    token_hash: str
    file_name: str
    bot: str | None
    received_at: str
    state: State
    report: str
    """Empty while it is queued, unless the host has failed to check it."""
    content_hash: str | None
    entered_as: str | None
    """The bot's name, once it is accepted. An upload from before schema 6 has none."""
    version: str | None
    note: str
    snapshot: str | None
    trial_record: bytes | None
    seconds: float | None
    ended_at: str | None

    @property
    def trial(self) -> Trial:
        with decoding(f"trial {self.id}", "send it again"):
            return decode(self.trial_record or b"", type=Trial)

    @property
    def is_queued(self) -> bool:
        return self.state in ("waiting", "checking")

    @property
    def was_postponed(self) -> bool:
        """Return whether it is still queued after the host failed to check it."""
        return self.is_queued and bool(self.report)

    def bot_key(self, bots_per_owner: int) -> tuple[str, str]:
        """Return what two uploads share if they are for one bot, as far as shows before a check."""
        return owner_key(self.owner), fold(self.bot or self.file_name) if bots_per_owner > 1 else ""

    def is_same_as(self, sender: Invitation, sent: Sending) -> bool:
        own = (self.file_name, self.bot, self.note, self.snapshot, self.trial_record)
        is_same_file = (self.token_hash, self.content_hash) == (
            sender.token_hash,
            sent.content_hash,
        )
        return is_same_file and own == (*sent[:2], sent.note, sent.snapshot, _encoded(sent.trial))


class Uploads:
    """The uploads that are to be entered, or else the trials. Each kind has its own queue."""

    def __init__(self, database: Database, are_trials: bool = False) -> None:
        self._database = database
        self._kind = "trial IS NOT NULL" if are_trials else "trial IS NULL"

    def add(self, sender: Invitation, sent: Sending) -> int:
        """Queue an upload, and return its number. Call it while writing."""
        details = (sent.content_hash, sent.note, sent.snapshot, _encoded(sent.trial))
        number = self._database.execute(
            "INSERT INTO uploads (owner, token_hash, file_name, bot, received_at, content_hash, "
            "note, snapshot, trial, state, report) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'waiting', '')",
            (*sender, sent.file_name, sent.bot, _now(), *details),
        ).lastrowid
        assert number is not None
        self._database.execute("INSERT INTO upload_queue VALUES (?, ?)", (number, sent.content))
        return number

    def latest_of(self, owner: str, limit: int) -> list[Upload]:
        return self._of_owner(owner, self._kind, limit)

    def find(self, owner: str, number: int) -> Upload | None:
        return next(iter(self._of_owner(owner, f"{self._kind} AND id = {number:d}", 1)), None)

    def queue(self) -> list[int]:
        rows = self._database.execute(f"SELECT id {_QUEUED} WHERE {self._kind} ORDER BY id")
        return [number for (number,) in rows]

    def queued(self) -> list[Upload]:
        rows = self._database.execute(f"SELECT uploads.* {_QUEUED} WHERE {self._kind} ORDER BY id")
        return [Upload(*row) for row in rows]

    def versions(self) -> set[str]:
        """Return the versions that came as uploads."""
        rows = self._database.execute(f"SELECT version FROM uploads WHERE {self._kind}")
        return {version for (version,) in rows if version}

    def last_states(self) -> dict[str, State]:
        """Return the state of each owner's last upload, under their `owner_key`."""
        rows = self._database.execute(
            f"SELECT owner, state, max(id) FROM uploads WHERE {self._kind} "
            "GROUP BY owner ORDER BY 3"
        )
        return {owner_key(owner): state for owner, state, _ in rows}

    def trials_ended_since(self, moment: datetime) -> list[tuple[int, str, float, str]]:
        """Return each one's number, its owner, the seconds that it took, and when it ended."""
        return self._database.execute(
            "SELECT id, owner, seconds, ended_at FROM uploads WHERE ended_at >= ?",
            (moment.isoformat(timespec="seconds"),),
        ).fetchall()

    def arrivals_of(self, entry: Entry) -> list[tuple[str, str]]:
        """Return the sender and the time of each upload that became this version of the bot."""
        return self._database.execute(
            "SELECT owner, received_at FROM uploads WHERE entered_as = ? AND version = ?",
            (entry.name, entry.version),
        ).fetchall()

    def old_refusals(self, before: datetime) -> dict[int, int]:
        """Return the size of each old refusal's report, by its upload's number."""
        before = min(before, datetime.now(UTC) - _COUNTED_FOR_THE_RATE)
        return dict(self._database.execute(_REFUSED, (before.isoformat(timespec="seconds"),)))

    def remove(self, numbers: Collection[int]) -> None:
        if numbers:
            with self._database.writing():
                self._delete(numbers)

    def remove_all_of(self, owner: str) -> int:
        """Remove an owner's uploads, queued or not, and count them. Call it while writing."""
        self._delete(numbers := [each.id for each in self._of_owner(owner)])
        return len(numbers)

    def rename_bot(self, owner: str, old: str, new: str) -> None:
        """Put a bot's new name in its owner's uploads. Call it while writing."""
        for upload in self._of_owner(owner):
            names = (upload.bot, upload.entered_as)
            asked, entered = (new if name and fold(name) == fold(old) else name for name in names)
            self._database.execute(
                "UPDATE uploads SET bot = ?, entered_as = ?, report = ? WHERE id = ?",
                (asked, entered, with_new_name(upload.report, old, new), upload.id),
            )

    def begin(self, number: int) -> tuple[Upload, bytes] | None:
        """Mark an upload as being checked and return it with its file, if it is still queued."""
        execute = self._database.execute
        with self._database.writing():
            row = execute(f"SELECT uploads.*, content {_QUEUED} WHERE id = ?", (number,)).fetchone()
            if row is None:
                return None
            execute("UPDATE uploads SET state = 'checking' WHERE id = ?", (number,))
        return Upload(*row[:-1]), row[-1]

    def postpone(self, number: int, report: str) -> None:
        """Make an upload that the host failed to check wait again, if it is still queued."""
        self._database.execute(
            "UPDATE uploads SET state = 'waiting', report = ? "
            "WHERE id = ? AND id IN (SELECT upload FROM upload_queue)",
            (report, number),
        )

    def next_to_check(self, bots_per_owner: int) -> list[Upload]:
        """Return each owner's first. One that the host failed lets a later one for its bot pass."""
        queued, firsts = self.queued(), dict[str, Upload]()
        last = {each.bot_key(bots_per_owner): each.id for each in queued}
        for upload in queued:
            if not upload.was_postponed or upload.id == last[upload.bot_key(bots_per_owner)]:
                firsts.setdefault(owner_key(upload.owner), upload)
        return list(firsts.values())

    def drop_waiting_before(self, number: int, bots_per_owner: int) -> None:
        """Let a new upload replace those that wait for its bot. Call it while writing.

        One that the host failed stays until a later one is accepted, since it would have entered.
        """
        for upload in self._before(number, bots_per_owner):
            if upload.state == "waiting" and not upload.was_postponed:
                self._leave_queue(upload.id, "replaced", _REPLACED)

    def accept(self, number: int, entry: Entry, report: str, bots_per_owner: int) -> None:
        """Store the bot that an upload became. Call it in the transaction that enters the bot."""
        for upload in self._before(number, bots_per_owner):
            self._leave_queue(upload.id, "replaced", _REPLACED)
        self._leave_queue(number, "accepted", report)
        self._database.execute(
            "UPDATE uploads SET entered_as = ?, version = ? WHERE id = ?",
            (entry.name, entry.version, number),
        )

    def finish(self, number: int, state: State, report: str) -> None:
        """Store an upload's state and report, unless it has left the queue."""
        with self._database.writing():
            self._leave_queue(number, state, report)

    def end_trial(
        self,
        upload: Upload,
        state: State,
        report: str,
        trial: Trial,
        version: str | None,
        seconds: float,
    ) -> None:
        """Store what came of a trial, and remove the boards of its owner's oldest."""
        with self._database.writing():
            self._leave_queue(upload.id, state, report)
            is_there = self._database.execute(
                "UPDATE uploads SET trial = ?, version = ?, seconds = ?, ended_at = ? WHERE id = ?",
                (encode(trial), version, seconds, _now(), upload.id),
            ).rowcount
            if not is_there or state != "tried":
                self.remove_boards(upload.id)
            tried = self._of_owner(upload.owner, "state = 'tried'", 2 * TRIALS_WITH_BOARDS)
            for older in tried[TRIALS_WITH_BOARDS:]:
                self.remove_boards(older.id)

    def remove_boards(self, trial: int) -> None:
        """Call it while writing."""
        Tournaments(self._database).remove_unlisted(trial_name(trial, ""))

    def _of_owner(self, owner: str, condition: str = "1", limit: int = -1) -> list[Upload]:
        spellings = Invitations(self._database).spellings_of(owner)
        marks = ", ".join("?" * len(spellings))
        rows = self._database.execute(
            f"SELECT * FROM uploads WHERE owner IN ({marks}) AND {condition} "
            "ORDER BY id DESC LIMIT ?",
            (*spellings, limit),
        )
        return [Upload(*row) for row in rows]

    def _delete(self, numbers: Collection[int]) -> None:
        for number in numbers:
            self._database.execute("DELETE FROM upload_queue WHERE upload = ?", (number,))
            self._database.execute("DELETE FROM uploads WHERE id = ?", (number,))
            self.remove_boards(number)

    def _before(self, number: int, bots_per_owner: int) -> list[Upload]:
        """Return the queued uploads that came before this one, for the same bot."""
        queued = self.queued()
        own = {each.bot_key(bots_per_owner) for each in queued if each.id == number}
        return [each for each in queued if each.id < number and each.bot_key(bots_per_owner) in own]

    def _leave_queue(self, number: int, state: State, report: str) -> None:
        execute = self._database.execute
        if execute("DELETE FROM upload_queue WHERE upload = ?", (number,)).rowcount:
            execute(
                "UPDATE uploads SET state = ?, report = ? WHERE id = ?", (state, report, number)
            )


def with_new_name(report: str, old: str, new: str) -> str:
    """Return a report on a bot, with its new name in the verdict."""
    return new + report.removeprefix(old) if report.startswith(f"{old}: ") else report


def trial_name(number: int, game: str) -> str:
    """Return the name of the unlisted tournament that holds a trial's boards in one game."""
    return f"trial/{number}/{game}"


def _encoded(trial: Trial | None) -> bytes | None:
    return None if trial is None else encode(trial)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
