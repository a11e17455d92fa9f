"""The stored boards of one version, cut into stretches to review."""

from collections.abc import Iterator
from itertools import count, islice
from random import Random
from typing import NamedTuple

from arena.engine.scale import scale_of
from arena.errors import UnavailableGameError, Warn
from arena.records.games import GameInfo
from arena.records.match import BoardRecord, MatchResult
from arena.records.settings import Limits
from arena.store.database import Database
from arena.store.results import Results
from arena.store.tournaments import Tournaments

# A stretch is long enough to pay for starting the reference, and short enough to share out.
_DECISIONS_PER_STRETCH = 150


class Stretch(NamedTuple):
    """A few boards in a row at one table, as plain data for a worker."""

    game: GameInfo
    match: str
    table: int
    seats: tuple[int, ...]
    """The side that the bot played."""
    key: bytes
    limits: Limits
    records: dict[int, BoardRecord]
    """The records, by their boards' numbers."""


class _Side(NamedTuple):
    results: Results
    match: MatchResult
    table: int
    seats: tuple[int, ...]

    @property
    def boards(self) -> int:
        return len(self.match.tables[self.table].scores)


class StoredBoards:
    """The boards that a version played in one game, under any name."""

    def __init__(
        self, database: Database, version: str, game: str, tournament: str | None, warn: Warn
    ) -> None:
        self._game = game
        distinct: dict[object, _Side] = {}
        for results in _sources(database, tournament):
            try:
                for side in _sides_in(results, version, game):
                    match, seating = side.match, side.match.tables[side.table].seating
                    versions = tuple(match.fixture.versions[bot] for bot in seating)
                    key = results.match_random(match.fixture.id).key
                    # A comparison that is repeated with its seed plays the same boards again.
                    known = distinct.setdefault((key, versions, side.seats), side)
                    if known.boards < side.boards:
                        distinct[key, versions, side.seats] = side
            except UnavailableGameError as error:
                warn(f"{results.tournament.name} is left out: {error}")
        self._sides = list(distinct.values())
        Random(0).shuffle(self._sides)

    def __len__(self) -> int:
        return sum(side.boards for side in self._sides)

    def stretches(self) -> Iterator[Stretch]:
        """Yield one stretch of each table in turn, so that any start of them is a fair sample."""
        sides = self._sides
        for turn in count():
            unfinished = []
            for side in sides:
                with side.results.skipping_damage():
                    if stretch := self._stretch(side, turn):
                        unfinished.append(side)
                        yield stretch
            if not (sides := unfinished):
                return

    def _stretch(self, side: _Side, turn: int) -> Stretch | None:
        tournament, match = side.results.tournament, side.match.fixture.id
        game = tournament.game(self._game)
        size = max(1, _DECISIONS_PER_STRETCH // max(1, scale_of(game.load()).decisions))
        if turn * size >= side.boards:
            return None
        numbered = enumerate(side.results.boards(match, side.table))
        records = dict(islice(numbered, turn * size, (turn + 1) * size))
        key, limits = side.results.match_random(match).key, tournament.settings.limits
        return Stretch(game, match, side.table, side.seats, key, limits, records)


def _sources(database: Database, tournament: str | None) -> Iterator[Results]:
    tournaments = Tournaments(database)
    if tournament is not None:
        yield tournaments.named_or_comparison(tournament)
        return
    for name in (*tournaments.names(), *tournaments.comparisons()):
        with database.skipping_damage():
            if results := tournaments.find(name):
                yield results


def _sides_in(results: Results, version: str, game: str) -> Iterator[_Side]:
    for match in list(results.played_by(version, game)):
        sides = results.tournament.game(game).load().sides
        for number, table in enumerate(match.tables):
            for seats in sides:
                if match.fixture.versions[table.seating[seats[0]]] == version:
                    yield _Side(results, match, number, seats)
