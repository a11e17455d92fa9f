"""Bots' old stderr in the stored matches, which `prune` empties."""

import zlib
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import UNSET
from msgspec.json import decode, encode
from msgspec.structs import replace

from arena.records.match import SeatReport, Summary
from arena.store.damage import decoding_match
from arena.store.database import Database
from arena.store.results import Results
from arena.store.tournaments import Tournaments

_WITH_LOGS = """
    SELECT matches.id, matches.match, finished_at, json_group_array(bot)
    FROM tournaments JOIN matches ON tournament = tournaments.id
    JOIN summaries ON summaries.match = matches.id
    WHERE name = ? AND instr(summary, CAST('"has_log":true' AS BLOB)) GROUP BY matches.id
"""
_MATCHES_PER_TRANSACTION = 20


class OldLogs(NamedTuple):
    """The logs of some bots in one match."""

    row: int
    match: str
    bots: frozenset[str]
    seats: tuple[frozenset[int], ...]
    """The seats of those bots at each table."""


class _Change(NamedTuple):
    statement: str
    new: bytes
    old: bytes
    row: int
    key: int | str


def old_logs(database: Database, before: datetime) -> list[OldLogs]:
    """Return the logs from before this time, and those of versions that a tournament replaced."""
    found: list[OldLogs] = []
    for (name,) in database.execute("SELECT name FROM tournaments").fetchall():
        with database.skipping_damage():
            if results := Tournaments(database).find(name):
                found += _old_logs_in(database, results, before)
    return found


def size_of_logs(database: Database, logs: Sequence[OldLogs]) -> int:
    changes = (change for each in logs for change in _changes(database, each))
    return max(sum(len(change.old) - len(change.new) for change in changes), 0)


def remove_logs(database: Database, logs: Sequence[OldLogs]) -> None:
    """Empty the logs a few matches at a time, so that no other writer waits for long."""
    for start in range(0, len(logs), _MATCHES_PER_TRANSACTION):
        some = logs[start : start + _MATCHES_PER_TRANSACTION]
        changes = [change for each in some for change in _changes(database, each)]
        with database.writing():
            for statement, *arguments in changes:
                database.execute(statement, arguments)


def _old_logs_in(database: Database, results: Results, before: datetime) -> Iterator[OldLogs]:
    tournament = results.tournament
    versions = {entry.name: entry.version for entry in tournament.entries}
    for row, match, at, logging in database.execute(_WITH_LOGS, (tournament.name,)).fetchall():
        with database.skipping_damage():
            if (result := results.match(match)) is None:
                continue
            fixture, bots = result.fixture, frozenset(decode(logging))
            if at > before.isoformat(timespec="seconds"):
                played = zip(fixture.bots, fixture.versions, strict=True)
                bots &= {bot for bot, version in played if versions.get(bot, version) != version}
            seats = (
                frozenset(seat for seat, at in enumerate(table.seating) if fixture.bots[at] in bots)
                for table in result.tables
            )
            if bots:
                yield OldLogs(row, match, bots, tuple(seats))


def _changes(database: Database, logs: OldLogs) -> list[_Change]:
    """Return the updates that empty the logs. Each applies only to the record as it is now."""
    changes = []
    its_own = "WHERE match = (SELECT id FROM matches WHERE id = ? AND match = ?)"
    key = (logs.row, logs.match)
    tables = database.execute(f"SELECT number, seats FROM tables {its_own}", key).fetchall()
    summaries = database.execute(f"SELECT bot, summary FROM summaries {its_own}", key).fetchall()
    with database.skipping_damage(), decoding_match(logs.match):
        for (number, old), seats in zip(sorted(tables), logs.seats, strict=False):
            reports = decode(zlib.decompress(old), type=list[SeatReport])
            for seat in seats:
                reports[seat] = replace(reports[seat], log="", log_marks=UNSET)
            statement = "UPDATE tables SET seats = ? WHERE seats = ? AND match = ? AND number = ?"
            changes.append(
                _Change(statement, zlib.compress(encode(reports)), old, logs.row, number)
            )
        for bot, old in summaries:
            if bot in logs.bots:
                new = encode(replace(decode(old, type=Summary), has_log=False))
                statement = (
                    "UPDATE summaries SET summary = ? WHERE summary = ? AND match = ? AND bot = ?"
                )
                changes.append(_Change(statement, new, old, logs.row, bot))
        return changes
    return []
