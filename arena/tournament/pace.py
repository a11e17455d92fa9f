"""How much work a match is, how quick each bot is, and so how long a match will take."""

import math
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from arena.engine.scale import scale_of
from arena.errors import DamageError
from arena.rating.totals import Own
from arena.records.match import MatchRecord
from arena.records.settings import HOUSE, Fixture, Limits, Tournament
from arena.referee.board import MAX_FAULTS
from arena.store.database import Database
from arena.store.tournaments import Tournaments
from arena.store.versions import CheckTime, check_times
from arena.tournament.seatings import tables_per_match

# With SDK bots that answer at once, on the machine of docs/speed.md.
SECONDS_PER_START = 0.035
_SECONDS_PER_SEAT = 0.01
_SECONDS_PER_DECISION = 0.00007
_BYTES_PER_TABLE = 3000
_SECONDS_TO_EXIT = 0.25

_TOURNAMENTS_CONSULTED = 3


class Workload(NamedTuple):
    matches: int
    tables: int
    seats: int
    """Each seat of each table."""
    boards: int
    """Each board is counted once, however many tables play it."""
    decisions: int
    disk_bytes: int

    def seconds(self, per_move: float = 0, per_start: float = SECONDS_PER_START) -> float:
        """Return the time on one worker, if bots take this long to move and to start."""
        return self.seats * (_SECONDS_PER_SEAT + per_start) + self.decisions * (
            _SECONDS_PER_DECISION + per_move
        )

    def worst_seconds(self, limits: Limits) -> float:
        """Return the time on one worker, if bots take all that the limits allow."""
        if limits.average_seconds:
            per_start = limits.start_seconds + limits.move_seconds + _SECONDS_TO_EXIT
            return self.seconds(limits.average_seconds, per_start)
        per_start = MAX_FAULTS * limits.start_seconds + _SECONDS_TO_EXIT
        return self.seconds(limits.move_seconds, per_start)


def workload_of(
    game: str, matches: int, tournament: Tournament, boards: int | None = None
) -> Workload:
    rules = tournament.game(game).load()
    tables, scale = matches * tables_per_match(rules.sides), scale_of(rules)
    boards = tournament.settings.boards[game] if boards is None else boards
    return Workload(
        matches=matches,
        tables=tables,
        seats=tables * len(rules.seats),
        boards=matches * boards,
        decisions=tables * boards * scale.decisions,
        disk_bytes=tables * (_BYTES_PER_TABLE + boards * scale.stored_bytes),
    )


@dataclass
class _Total:
    seconds: float = 0.0
    count: float = 0.0

    def add(self, seconds: float, count: float) -> None:
        self.seconds += seconds
        self.count += count


class Pace:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self._moves: dict[tuple[str | None, str | None], _Total] = defaultdict(_Total)
        """By game and bot, where None stands for all."""
        self._starts: dict[str | None, _Total] = defaultdict(_Total)
        self._checked: dict[str, dict[str, CheckTime]] = {}
        """What `submit` measured, by bot and game. It stands in until a bot has played."""
        self._loads: dict[tuple[str, int], Workload] = {}

    @classmethod
    def stored(cls, tournament: Tournament, database: Database) -> "Pace":
        """Return the pace of the same bots under the same limits, in the latest tournaments."""
        pace, versions = cls(tournament), {(e.name, e.version) for e in tournament.entries}
        tournaments = Tournaments(database)
        for bot, version in versions:
            pace._checked[bot] = {each.game: each for each in check_times(database, version)}
        for name in dict.fromkeys((tournament.name, *tournaments.names()[:_TOURNAMENTS_CONSULTED])):
            with suppress(DamageError):
                results = tournaments.find(name)
                if results and results.tournament.settings.limits == tournament.settings.limits:
                    entries = results.tournament.entries
                    same = {e.name for e in entries if (e.name, e.version) in versions}
                    totals = results.totals()
                    for game in tournament.settings.games:
                        for bot in same.intersection(bots := totals.in_game(game)):
                            pace._add_matches(game, bot, bots[bot].own)
        return pace

    def add(self, record: MatchRecord) -> None:
        fixture = record.result.fixture
        seated = [fixture.bots[bot] for table in record.result.tables for bot in table.seating]
        for bot, summary in record.summaries.items():
            self.add_moves(fixture.game, bot, summary.seconds, summary.decisions)
            self._add_starts(bot, summary.start_seconds, seated.count(bot))

    def add_moves(self, game: str, bot: str, seconds: float, decisions: float) -> None:
        for key in ((game, bot), (None, bot), (None, None)):
            self._moves[key].add(seconds, decisions)

    def measured(self) -> list[str]:
        """Return the entries whose pace is known."""
        return [e.name for e in self.tournament.entries if self._moves[None, e.name].count]

    def unknown(self) -> list[str]:
        """Return the entries that have neither played nor been timed by `submit`."""
        measured = set(self.measured())
        names = (entry.name for entry in self.tournament.entries)
        return [bot for bot in names if bot not in measured and not self._checked.get(bot)]

    def per_move(self, game: str, bot: str) -> float:
        """Return a bot's seconds per move. An unknown bot is taken to use all of any average."""
        for key in ((game, bot), (None, bot)):
            if (own := self._moves[key]).count:
                return own.seconds / own.count
        field, average = self._moves[None, None], self.tournament.settings.limits.average_seconds
        if checked := self._checked.get(bot):
            times = [checked[game]] if game in checked else checked.values()
            return min(fmean(each.move_seconds for each in times), average or math.inf)
        return average if average and bot != HOUSE else field.seconds / max(field.count, 1)

    def per_start(self, bot: str) -> float:
        if not self._starts[bot].count and (checked := self._checked.get(bot)):
            return min(each.start_seconds for each in checked.values())
        known = (each for each in (self._starts[bot], self._starts[None]) if each.count)
        return next((each.seconds / each.count for each in known), SECONDS_PER_START)

    def seconds(self, game: str, bots: Iterable[str], boards: int | None = None) -> float:
        """Return the likely time of a match among bots like these."""
        boards = self.tournament.settings.boards[game] if boards is None else boards
        if (game, boards) not in self._loads:
            self._loads[game, boards] = workload_of(game, 1, self.tournament, boards)
        load = self._loads[game, boards]
        return fmean([load.seconds(self.per_move(game, bot), self.per_start(bot)) for bot in bots])

    def seconds_of(self, fixture: Fixture) -> float:
        return self.seconds(fixture.game, fixture.bots)

    def _add_matches(self, game: str, bot: str, times: Own) -> None:
        sides = self.tournament.game(game).sides
        seats = times.matches * tables_per_match(sides) * sum(map(len, sides)) / len(sides)
        self.add_moves(game, bot, times.seconds, times.decisions)
        self._add_starts(bot, times.start_seconds, seats)

    def _add_starts(self, bot: str, seconds: float, seats: float) -> None:
        if seconds:  # Matches stored before schema 4 have none.
            for key in (bot, None):
                self._starts[key].add(seconds, seats)
