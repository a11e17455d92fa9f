"""How much work a match is, how quick each bot is, and so how long a match will take."""

import math
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median_low
from typing import NamedTuple

from arena.engine.game import Game
from arena.engine.scale import scale_of
from arena.errors import DamageError, OverrunError
from arena.rating.totals import Own, Totals
from arena.records.match import MatchRecord
from arena.records.settings import HOUSE, Fixture, Limits, Pins, Settings, Tournament
from arena.referee.board import MAX_FAULTS
from arena.store.database import Database
from arena.store.tournaments import Tournaments
from arena.store.versions import CheckTime, check_times
from arena.submission.lookup import house_bot_for
from arena.tournament.seatings import tables_per_match

# With SDK bots that answer at once, on the machine of benchmarks/README.md.
SECONDS_PER_START = 0.008
_SECONDS_PER_SEAT = 0.004
_SECONDS_PER_DECISION = 0.00007
_SECONDS_PER_QUICK_SEARCH = 0.007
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


def house_boards(game: Game, settings: Settings, pins: Pins) -> float:
    """Return the boards that the house bot must get through, in all the rounds of one group."""
    if pins.has_chosen_boards:  # Play goes on until the time is up, or a result is clear.
        return math.inf
    return settings.rounds * tables_per_match(game.sides) * settings.boards[game.name]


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
        self._moves: dict[tuple[str | None, str], _Total] = defaultdict(_Total)
        """By game and bot, where None stands for all games."""
        self._starts: dict[str, _Total] = defaultdict(_Total)
        self._checked: dict[str, dict[str, CheckTime]] = {}
        """What `submit` measured, by bot and game. It stands in until a bot has played."""
        self._loads: dict[str, Workload] = {}
        self._houses: dict[str, str] = {}
        self._at_least: dict[tuple[str, str], tuple[float, float]] = {}
        """By game and bot, the seconds per move and per start for which a match was given up."""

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
            self.add_starts(bot, summary.start_seconds, seated.count(bot))

    def add_moves(self, game: str, bot: str, seconds: float, decisions: float) -> None:
        for key in ((game, bot), (None, bot)):
            self._moves[key].add(seconds, decisions)
        vars(self).pop("_typical", None)

    def add_starts(self, bot: str, seconds: float, seats: float) -> None:
        if seconds:  # Matches stored before schema 4 have none.
            self._starts[bot].add(seconds, seats)

    def add_overrun(self, game: str, overrun: OverrunError) -> None:
        """Take a bot to be this slow from now on, so that it cannot often stall a match away."""
        start, seconds, decisions = overrun.seat
        before = self._at_least.get((game, overrun.bot), (0, 0))
        per_move = seconds / max(decisions, 1)
        self._at_least[game, overrun.bot] = (max(per_move, before[0]), max(start, before[1]))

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
        average = self.tournament.settings.limits.average_seconds
        if checked := self._checked.get(bot):
            times = [checked[game]] if game in checked else checked.values()
            return min(fmean(each.move_seconds for each in times), average or math.inf)
        if bot != HOUSE:
            return average or self._typical[0]
        if self._house_searches(game):
            return min(_SECONDS_PER_QUICK_SEARCH, average or math.inf)
        return self._typical[0]

    def per_start(self, bot: str) -> float:
        if (own := self._starts[bot]).count:
            return own.seconds / own.count
        if checked := self._checked.get(bot):
            return min(each.start_seconds for each in checked.values())
        return self._typical[1]

    def of(self, game: str, bot: str) -> tuple[float, float]:
        """Return a bot's seconds per move and per start."""
        per_move, per_start = self._at_least.get((game, bot), (0, 0))
        return max(self.per_move(game, bot), per_move), max(self.per_start(bot), per_start)

    def seconds_at(self, game: str, pace: tuple[float, float], boards: int, matches: int) -> float:
        """Return the time of matches with this many boards in all, among bots of this pace."""
        one = self._load(game)
        return one._replace(seats=one.seats * matches, decisions=one.decisions * boards).seconds(
            *pace
        )

    def seconds(
        self, game: str, bots: Iterable[str], boards: int | None = None, matches: int = 1
    ) -> float:
        """Return the likely time of a match among bots like these."""
        boards = self.tournament.settings.boards[game] if boards is None else boards
        return fmean([self.seconds_at(game, self.of(game, bot), boards, matches) for bot in bots])

    def seconds_of(self, fixture: Fixture, boards: int | None = None, matches: int = 1) -> float:
        return self.seconds(fixture.game, fixture.bots, boards, matches)

    def seconds_in(self, totals: Totals) -> float:
        """Return the likely time that the rated matches took."""
        seconds = 0.0
        for game in self.tournament.settings.games:
            bots = totals.in_game(game)
            size = min(len(self.tournament.game(game).sides), len(bots))
            for bot, its in bots.items():
                seconds += self.seconds(game, [bot], its.own.boards, its.own.matches) / size
        return seconds

    def boards_for_the_bank(self, game: str) -> int:
        """Return the boards in which a seat gains as much time as its bank starts with."""
        limits, load = self.tournament.settings.limits, self._load(game)
        gain = (limits.average_seconds or 0) * load.decisions / load.seats
        return math.ceil(limits.move_seconds / gain) if gain else 0

    def _load(self, game: str) -> Workload:
        """Return the work of a match of one board."""
        if game not in self._loads:
            self._loads[game] = workload_of(game, 1, self.tournament, boards=1)
        return self._loads[game]

    def _house_searches(self, game: str) -> bool:
        if game not in self._houses:
            rules, tournament = self.tournament.game(game).load(), self.tournament
            boards = house_boards(rules, tournament.settings, tournament.pins)
            self._houses[game] = house_bot_for(rules, boards)
        return self._houses[game] == "search"

    @cached_property
    def _typical(self) -> tuple[float, float]:
        """The median bot's seconds per move and per start, which one slow bot does not change."""
        moves = [own for (game, _), own in self._moves.items() if game is None]
        per_move, per_start = (
            [each.seconds / each.count for each in totals if each.count]
            for totals in (moves, self._starts.values())
        )
        return median_low(per_move or [0]), median_low(per_start or [SECONDS_PER_START])

    def _add_matches(self, game: str, bot: str, times: Own) -> None:
        sides = self.tournament.game(game).sides
        seats = times.matches * tables_per_match(sides) * sum(map(len, sides)) / len(sides)
        self.add_moves(game, bot, times.seconds, times.decisions)
        self.add_starts(bot, times.start_seconds, seats)
