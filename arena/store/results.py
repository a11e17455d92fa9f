"""One stored tournament. The matches that count are those both on its schedule and played."""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from msgspec.json import Decoder, decode, encode

from arena.games.luck import Luck
from arena.records.match import BoardRecord, MatchRecord, MatchResult, SeatReport, unpack_boards
from arena.records.settings import Fixture, Tournament
from arena.records.standings import Standings
from arena.store.database import Database
from arena.store.summaries import Summaries

_COUNTING = "FROM schedule JOIN matches USING (tournament, match) WHERE tournament = ?"
_ONE_MATCH = "FROM matches WHERE tournament = ? AND match = ?"

_fixture = Decoder(Fixture).decode


class Results:
    def __init__(self, database: Database, number: int, tournament: Tournament) -> None:
        self.tournament = tournament
        self.summaries = Summaries(database, number)
        self._database = database
        self._id = number

    def replace_schedule(self, schedule: Sequence[Fixture]) -> None:
        self._query("DELETE FROM schedule WHERE tournament = ?")
        self._database.executemany(
            "INSERT INTO schedule VALUES (?, ?, ?, ?, ?)",
            (
                (self._id, position, fixture.id, fixture.game, encode(fixture))
                for position, fixture in enumerate(schedule)
            ),
        )

    def file(self) -> str:
        return str(self._query("SELECT file FROM tournaments WHERE id = ?").fetchone()[0])

    def is_closed(self) -> bool:
        return bool(self._query("SELECT closed FROM tournaments WHERE id = ?").fetchone()[0])

    def close(self) -> None:
        self._query("UPDATE tournaments SET closed = 1 WHERE id = ?")

    def scheduled_count(self) -> int:
        return int(self._query("SELECT count(*) FROM schedule WHERE tournament = ?").fetchone()[0])

    def counting_count(self) -> int:
        return int(self._query(f"SELECT count(*) {_COUNTING}").fetchone()[0])

    def known_fixtures(self) -> Iterator[Fixture]:
        """The last schedule, then every match that was ever played."""
        for table, order in (("schedule", "position"), ("matches", "match")):
            rows = self._query(f"SELECT fixture FROM {table} WHERE tournament = ? ORDER BY {order}")
            yield from (_fixture(fixture) for (fixture,) in rows)

    def played_ids(self) -> set[str]:
        return {match for (match,) in self._query("SELECT match FROM matches WHERE tournament = ?")}

    def add(self, record: MatchRecord) -> None:
        """Call it while writing."""
        fixture = record.result.fixture
        now = datetime.now(UTC).isoformat(timespec="seconds")
        match = self._query(
            "INSERT INTO matches VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            *(fixture.id, encode(fixture), now, record.luck, encode(record.result)),
        ).lastrowid
        self._database.executemany(
            "INSERT INTO tables VALUES (?, ?, ?, ?)",
            (
                (match, number, zlib.compress(encode(table.seats)), table.boards)
                for number, table in enumerate(record.tables)
            ),
        )
        self.summaries.add(fixture.id, record.summaries)
        self._query("UPDATE tournaments SET standings_are_current = 0 WHERE id = ?")

    def counting(self, game: str | None = None) -> Iterator[MatchResult]:
        """In the schedule's order."""
        rows = self._query(
            f"SELECT result {_COUNTING} AND game = coalesce(?, game) ORDER BY position", game
        )
        return (decode(result, type=MatchResult) for (result,) in rows)

    def match(self, match: str) -> MatchResult | None:
        """Whether or not it still counts."""
        row = self._query(f"SELECT result {_ONE_MATCH}", match).fetchone()
        return row and decode(row[0], type=MatchResult)

    def luck(self, match: str) -> Luck:
        return Luck(self._query(f"SELECT luck {_ONE_MATCH}", match).fetchone()[0])

    def boards(self, match: str, table: int) -> Iterator[BoardRecord]:
        return unpack_boards(self._of_table("boards", match, table))

    def seats(self, match: str, table: int) -> list[SeatReport]:
        return decode(zlib.decompress(self._of_table("seats", match, table)), type=list[SeatReport])

    def stored_standings(self) -> tuple[Standings | None, bool]:
        """And whether they are current."""
        standings, are_current = self._query(
            "SELECT standings, standings_are_current FROM tournaments WHERE id = ?"
        ).fetchone()
        return standings and decode(standings, type=Standings), bool(are_current)

    def store_standings(self, standings: Standings) -> None:
        self._query(
            "UPDATE tournaments SET standings = ?2, standings_are_current = 1 WHERE id = ?1",
            encode(standings),
        )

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
