"""One stored tournament: its schedule, matches and standings.

The matches that count are those both on its schedule and played.
"""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from msgspec.json import Decoder, decode, encode
from msgspec.structs import replace

from arena.engine.keyed_random import KeyedRandom
from arena.errors import DamageError
from arena.rating.totals import Tally, Totals
from arena.records.match import (
    BoardRecord,
    MatchRecord,
    MatchResult,
    SeatReport,
    check_packing,
    unpack_boards,
)
from arena.records.names import Names
from arena.records.settings import Disqualified, Entry, Fixture, Redone, Tournament
from arena.records.standings import Standings
from arena.store.audits import Audits
from arena.store.damage import UNREADABLE, checksum, decoding_match, require_checksum
from arena.store.database import Database
from arena.store.rating_history import History
from arena.store.rulings import Disqualifications, StoredTerms, Terms
from arena.store.stored_totals import StoredTotals
from arena.store.summaries import Summaries

_COUNTING = "FROM schedule JOIN matches USING (tournament, match) WHERE tournament = ?"
_ONE_MATCH = "FROM matches WHERE tournament = ? AND match = ?"
_CHECKED = "matches.checksum, matches.fixture, luck, result"

_fixture = Decoder(Fixture).decode


class Results:
    def __init__(
        self, database: Database, number: int, tournament: Tournament, names: Names | None = None
    ) -> None:
        self.tournament = tournament
        self.names = names or Names()
        """The translation from the names in the records to those that this object gives."""
        self.summaries = Summaries(database, number, self.names)
        self.history = History(database, number, self.names)
        self.audits = Audits(database, number, self.names)
        self.skipping_damage = database.skipping_damage
        self._database = database
        self._id = number
        self._totals = StoredTotals(database, number)

    @property
    def recorded(self) -> "Results":
        """The results under the names in the records, which are the ones to play and export."""
        return self

    def present_name(self, bot: str) -> str:
        """Return the name that one of its bots has in the home now."""
        return Names(self.recorded.tournament.pins.renamed).bot(self.names.back().bot(bot))

    def as_here(self, submitted: Entry) -> Entry:
        """Return a version of a submitted bot under the names that this object gives it."""
        recorded = Names(self.recorded.tournament.pins.renamed).back()
        return self.names.entry(recorded.entry(submitted))

    def replace_schedule(self, schedule: Sequence[Fixture]) -> None:
        rows = self._query("SELECT match FROM schedule WHERE tournament = ? ORDER BY position")
        before, now = [match for (match,) in rows], [fixture.id for fixture in schedule]
        if before != now:
            self._outdate_standings()
        self._query("DELETE FROM schedule WHERE tournament = ?")
        self._insert_fixtures(schedule, 0)
        played = self.played_ids()
        self._count(sorted(played.intersection(before).difference(now)), -1)
        self._count(sorted(played.intersection(now).difference(before)))
        if self._totals.match_count() != len(played.intersection(now)):  # A key was damaged.
            self._totals.drop()

    def extend_schedule(self, fixtures: Sequence[Fixture], start: int | None = None) -> None:
        """Add matches at the end of the schedule, or at the position `start`."""
        start = self.scheduled_count() if start is None else start
        self._insert_fixtures(fixtures, start)
        if played := self._query(f"SELECT match {_COUNTING} AND position >= ?", start).fetchall():
            self._count([match for (match,) in played])
            self._outdate_standings()

    def file(self) -> str:
        return str(self._query("SELECT file FROM tournaments WHERE id = ?").fetchone()[0])

    def is_closed(self) -> bool:
        return bool(self._query("SELECT closed FROM tournaments WHERE id = ?").fetchone()[0])

    def close(self, standings: Standings) -> None:
        """End the tournament, with the standings that it is to go on showing."""
        content = encode(standings)
        self._query(
            "UPDATE tournaments SET closed = 1, closed_standings = ?2, closed_checksum = ?3 "
            "WHERE id = ?1 AND NOT closed",
            *(content, checksum(content)),
        )

    def terms(self) -> Terms:
        return StoredTerms(self._database).of(self.tournament.name)

    def disqualified(self) -> tuple[Disqualified, ...]:
        return Disqualifications(self._database).in_tournament(self.tournament)

    def scheduled_count(self) -> int:
        last = "SELECT max(position) + 1 FROM schedule WHERE tournament = ?"
        return int(self._query(last).fetchone()[0] or 0)

    def counting_count(self) -> int:
        return int(self._query(f"SELECT count(*) {_COUNTING}").fetchone()[0])

    def last_match_number(self) -> int:
        """Return a number that grows whenever a match is stored."""
        return int(
            self._query("SELECT max(id) FROM matches WHERE tournament = ?").fetchone()[0] or 0
        )

    def schedule(self) -> list[Fixture]:
        return list(self._fixtures("schedule", "position"))

    def played_fixtures(self) -> Iterator[Fixture]:
        """Yield every match that was ever played, whether or not it still counts."""
        return self._fixtures("matches", "match")

    def latest_first(self) -> Iterator[Fixture]:
        """Yield every match that was ever played, from the one stored last."""
        return self._fixtures("matches", "id DESC")

    def versions_of(self, bot: str) -> list[str]:
        """Return each version that has played under this name, the latest first."""
        seated = (zip(f.bots, f.versions, strict=True) for f in self.latest_first())
        return list(dict.fromkeys(v for pairs in seated for name, v in pairs if name == bot))

    def played_ids(self) -> set[str]:
        return {match for (match,) in self._query("SELECT match FROM matches WHERE tournament = ?")}

    def add(self, record: MatchRecord) -> None:
        """Store a played match. Call it while writing."""
        fixture = record.result.fixture
        now = datetime.now(UTC).isoformat(timespec="seconds")
        checked = (encode(fixture), record.key, encode(record.result))
        match = self._query(
            "INSERT INTO matches (tournament, match, finished_at, checksum, fixture, luck, result) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(fixture.id, now, checksum(*checked), *checked),
        ).lastrowid
        self._database.executemany(
            "INSERT INTO tables VALUES (?, ?, ?, ?)",
            (
                (match, number, zlib.compress(encode(table.seats)), table.boards)
                for number, table in enumerate(record.tables)
            ),
        )
        self.summaries.add(fixture.id, record.summaries)
        if self._is_scheduled(fixture.id):
            self._count([fixture.id])
        self._outdate_standings()

    def set_aside(self, match: str, bots: Sequence[str]) -> None:
        """Keep a match's record under a new id, to make way for another. Call it while writing."""
        label = f"{match} {self.last_match_number()}"
        kept_as = hashlib.sha256(label.encode()).hexdigest()[: len(match)]
        self._query(
            "UPDATE matches SET match = ?3 WHERE tournament = ?1 AND match = ?2", match, kept_as
        )
        self._query("INSERT INTO redone VALUES (NULL, ?, ?, ?, ?)", match, kept_as, " ".join(bots))
        if self._is_scheduled(match):
            self._count([kept_as], -1)

    def redone(self) -> tuple[Redone, ...]:
        """Return each time that a match which counts was played again, the earliest first."""
        rows = self._query(
            "SELECT match, kept_as, bots FROM redone WHERE tournament = ?1 "
            "AND EXISTS (SELECT 1 FROM schedule WHERE tournament = ?1 AND match = redone.match) "
            "ORDER BY id"
        )
        return tuple(Redone(match, kept_as, tuple(bots.split())) for match, kept_as, bots in rows)

    def counting(self, game: str | None = None) -> Iterator[MatchResult]:
        """Yield the results in the schedule's order, and warn of those that are damaged."""
        rows = self._query(
            f"SELECT match, {_CHECKED} {_COUNTING} AND game = coalesce(?, game) ORDER BY position",
            game,
        )
        for row in rows:
            with self.skipping_damage():
                yield _result_in(*row)

    def played_by(self, version: str, game: str) -> Iterator[MatchResult]:
        """Yield a version's results in a game, whether or not they count, the earliest first."""
        rows = self._query(
            f"SELECT match, {_CHECKED} FROM matches WHERE tournament = ? "
            "AND instr(fixture, ?) ORDER BY id",
            version.encode(),
        )
        for row in rows:
            with self.skipping_damage():
                if (result := _result_in(*row)).fixture.game == game:
                    yield result

    def damaged_ids(self) -> list[str]:
        """Read the whole of each scheduled match that was played, and return the damaged ones."""
        rows = self._query(f"SELECT match, game {_COUNTING} ORDER BY position").fetchall()
        # A change in a key hides a match from the join, while its fixtures still name it.
        played = set(self.played_fixtures()).intersection(self.schedule())
        hidden = {(fixture.id, fixture.game) for fixture in played}.difference(rows)
        unreadable = {match for match, _ in rows if not self.is_intact(match)}
        return sorted(unreadable | {match for match, _ in hidden})

    def is_intact(self, match: str) -> bool:
        with suppress(DamageError):
            if result := self.match(match):
                for table in range(len(result.tables)):
                    self.boards(match, table)
                    self.seats(match, table)
                self.summaries.in_match(match)
                return True
        return False

    def match(self, match: str) -> MatchResult | None:
        """Return a stored match, whether or not it still counts, or None if there is none."""
        row = self._query(f"SELECT match, {_CHECKED} {_ONE_MATCH}", match).fetchone()
        return row and _result_in(*row)

    def readable_match(self, fixture: Fixture) -> MatchResult | None:
        """Return a match's stored result, or None if there is none or it is damaged."""
        with suppress(DamageError):
            return self.match(fixture.id)
        return None

    def match_random(self, match: str) -> KeyedRandom:
        return KeyedRandom(self._query(f"SELECT luck {_ONE_MATCH}", match).fetchone()[0])

    def boards(self, match: str, table: int) -> Iterator[BoardRecord]:
        return unpack_boards(self.packed_boards(match, table))

    def packed_boards(self, match: str, table: int) -> bytes:
        with decoding_match(match):
            packed = self._of_table("boards", match, table)
            check_packing(packed)
        return packed

    def seats(self, match: str, table: int) -> list[SeatReport]:
        with decoding_match(match):
            content = zlib.decompress(self._of_table("seats", match, table))
            return decode(content, type=list[SeatReport])

    def totals(self) -> Totals:
        """Return the totals of the matches that count. If none are stored, add them up."""
        disqualified = [each.bot for each in self.disqualified()]
        return self._totals.read(disqualified) or self._added_up(disqualified)

    def repair_totals(self) -> None:
        """Store the totals if they are missing, damaged or out of date. Call it while writing."""
        disqualified = [each.bot for each in self.disqualified()]
        if self._totals.read(disqualified) is None:
            totals = self._added_up(disqualified)
            if totals.counts.matches + totals.counts.void == self.counting_count():
                self._totals.replace(totals, disqualified)
            else:  # A damaged match is reported each time, until it is played again.
                self._totals.drop()

    def stored_standings(self) -> tuple[Standings | None, bool]:
        """Return the stored standings, and whether they include every stored match."""
        standings, stored_checksum, are_current = self._query(
            "SELECT standings, standings_checksum, standings_are_current FROM tournaments "
            "WHERE id = ?"
        ).fetchone()
        decoded = _standings_in(stored_checksum, standings)
        if decoded and decoded.disqualified == self.disqualified():
            return decoded, bool(are_current)
        return None, False

    def closed_standings(self) -> Standings | None:
        """Return the standings that it was closed with, unless other bots are disqualified now."""
        row = self._query("SELECT closed_checksum, closed_standings FROM tournaments WHERE id = ?")
        closed, now = _standings_in(*row.fetchone()), self.disqualified()
        if closed and [each.bot for each in closed.disqualified] == [each.bot for each in now]:
            return replace(closed, disqualified=now)
        return None

    def store_standings(self, standings: Standings) -> None:
        content = encode(standings)
        self._query(
            "UPDATE tournaments SET standings = ?2, standings_checksum = ?3, "
            "standings_are_current = 1 WHERE id = ?1",
            *(content, checksum(content)),
        )

    def _insert_fixtures(self, fixtures: Sequence[Fixture], start: int) -> None:
        self._database.executemany(
            "INSERT INTO schedule VALUES (?, ?, ?, ?, ?)",
            (
                (self._id, position, fixture.id, fixture.game, encode(fixture))
                for position, fixture in enumerate(fixtures, start)
            ),
        )

    def _is_scheduled(self, match: str) -> bool:
        scheduled = "SELECT 1 FROM schedule WHERE tournament = ? AND match = ?"
        return bool(self._query(scheduled, match).fetchone())

    def _count(self, matches: Sequence[str], sign: int = 1) -> None:
        """Add stored matches to the totals, or with a `sign` of -1 take them out."""
        if not matches or (disqualified := self._totals.left_out()) is None:
            return
        tally = Tally(self.tournament, disqualified)
        try:
            for result in filter(None, map(self.match, matches)):
                tally.add(self._with_faulted(result), self.summaries.in_match(result.fixture.id))
        except DamageError:
            self._totals.drop()
        else:
            self._totals.add(tally.totals, sign)

    def _added_up(self, disqualified: Sequence[str]) -> Totals:
        tally = Tally(self.tournament, disqualified)
        for result in self.counting():
            summaries = {}
            with suppress(DamageError):  # A page of that bot, and the next run, report it.
                summaries = self.summaries.in_match(result.fixture.id)
            with self.skipping_damage():
                tally.add(self._with_faulted(result), summaries)
        return tally.totals

    def _with_faulted(self, result: MatchResult) -> MatchResult:
        """Fill in which boards had faults. Before schema 8, only the boards themselves said so."""
        for number, table in enumerate(result.tables):
            if any(table.faults) and not table.faulted:
                for board, record in enumerate(self.boards(result.fixture.id, number)):
                    if record.faults:
                        table.faulted[board] = [fault.seat for fault in record.faults]
        return result

    def _outdate_standings(self) -> None:
        self._query("UPDATE tournaments SET standings_are_current = 0 WHERE id = ?")

    def _fixtures(self, table: str, order: str) -> Iterator[Fixture]:
        rows = self._query(f"SELECT fixture FROM {table} WHERE tournament = ? ORDER BY {order}")
        for (fixture,) in rows:
            with suppress(*UNREADABLE):  # The next run draws up the schedule afresh.
                yield _fixture(fixture)

    def _of_table(self, column: str, match: str, table: int) -> bytes:
        (value,) = self._query(
            f"SELECT {column} FROM matches JOIN tables ON tables.match = matches.id "
            "WHERE tournament = ? AND matches.match = ? AND number = ?",
            match,
            table,
        ).fetchone()
        return bytes(value)

    def _query(self, statement: str, *arguments: object) -> sqlite3.Cursor:
        return self._database.execute(statement, (self._id, *arguments))


def _standings_in(stored_checksum: int, content: bytes) -> Standings | None:
    with suppress(*UNREADABLE):  # They can be computed again.
        require_checksum(stored_checksum, content)
        return decode(content, type=Standings)
    return None


def _result_in(
    match: str, stored_checksum: int, fixture: bytes, key: bytes, content: bytes
) -> MatchResult:
    with decoding_match(match):
        require_checksum(stored_checksum, fixture, key, content)
        result = decode(content, type=MatchResult)
    if result.fixture.id != match:  # It was set aside.
        return replace(result, fixture=replace(result.fixture, id=match))
    return result
