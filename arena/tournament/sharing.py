"""Sharing out a time budget, so that a slow bot gets fewer boards and the others lose little."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from arena.records.settings import Fixture
from arena.tournament.pace import Pace
from arena.tournament.seatings import tables_per_match

_TIMES_THE_AVERAGE = 2
"""A slow bot has this many times the average bot's part of the time."""
_TIMES_THAT_TO_BE_SLOW = 2
_QUICK_SECONDS_PER_MOVE, _QUICK_SECONDS_PER_START = 0.0002, 0.1

_CAUTION = 1.25
_TIMES_SLOWER_TO_GIVE_UP = 10
_SHARE_TO_WAIT, _SECONDS_TO_WAIT = 0.02, 2


class Slow(NamedTuple):
    bots: frozenset[str]
    seconds: float
    """What a match among bots like them may cost, for each to keep to its part."""


def slow_in(game: str, pace: Pace, exempt: Collection[str] = ()) -> Slow:
    """Return a game's slow bots. One that keeps to `average_seconds` and starts quickly is none."""
    tournament = pace.tournament
    bots = (bot for bot in tournament.bots_in(game) if bot not in exempt)
    average, boards = tournament.settings.limits.average_seconds, tournament.settings.boards[game]
    costs = {}
    for bot in bots:
        per_move, per_start = pace.of(game, bot)
        # The bank lets it pass the average for a while, and no longer.
        costs[bot] = pace.seconds_at(
            game, (min(per_move, average or math.inf), per_start), boards, 1
        )
    usual = (average or _QUICK_SECONDS_PER_MOVE, _QUICK_SECONDS_PER_START)
    quick = pace.seconds_at(game, usual, boards, 1)
    most = max(_ceiling(sorted(costs.values())), quick)
    return Slow(frozenset(b for b in costs if costs[b] > _TIMES_THAT_TO_BE_SLOW * most), most)


def _ceiling(costs: list[float]) -> float:
    """Return the cost that is twice the average, once all that are higher are cut down to it."""
    rest = sum(costs)
    for cut, highest in enumerate(reversed(costs)):
        room = len(costs) - _TIMES_THE_AVERAGE * cut
        if room > 0 and highest <= (ceiling := _TIMES_THE_AVERAGE * rest / room):
            return ceiling
        rest -= highest
    return math.inf


class Shares:
    """A slow bot's matches are made shorter, and if that is not enough, some are passed over."""

    def __init__(
        self,
        pace: Pace,
        seconds: float,
        seconds_left: Callable[[], float],
        played: Iterable[Fixture],
        exempt: Collection[str],
    ) -> None:
        """The `exempt` bots are in every match, so that they slow all others alike."""
        self._pace, self._seconds, self._seconds_left = pace, seconds, seconds_left
        self._exempt = exempt
        self._seated = {(each.game, bot) for each in played for bot in each.bots}
        self._slow: dict[str, Slow] = {}
        self._planned = 0.0
        self._spent: dict[str, float] = defaultdict(float)
        self._admitted: dict[str, bool] = {}

    def slow(self, game: str) -> Slow:
        if game not in self._slow:
            self._slow[game] = slow_in(game, self._pace, self._exempt)
        return self._slow[game]

    def note_pace(self, game: str) -> None:
        self._slow.pop(game, None)

    def boards(self, fixture: Fixture, usual: int) -> int:
        """Return how many of a match's boards to play."""
        game, pace, counts = fixture.game, self._pace, [usual]
        slow = self.slow(game)
        for bot in slow.bots.intersection(fixture.bots):
            starting = pace.seconds(game, [bot], boards=0)
            # A bot that is slow to start does better with fewer matches than with shorter ones.
            playing = max(slow.seconds - starting, starting)
            fitting = int(playing / pace.seconds(game, [bot], boards=1, matches=0))
            counts.append(max(fitting, pace.boards_for_the_bank(game), 1))
        return min(counts)

    def admits(self, fixture: Fixture, boards: int, workers: int) -> bool:
        """Return whether to play a match in this run, and if so, charge its slow bots for it."""
        if fixture.id in self._admitted:
            return self._admitted[fixture.id]
        game, seconds = fixture.game, self._pace.seconds_of(fixture, boards)
        if slow := self.slow(game).bots.intersection(fixture.bots):
            fits = _CAUTION * seconds <= self._seconds_left() and (
                not self._has_quick_matches()
                or all(self._can_pay(bot, game, seconds / len(slow), workers) for bot in slow)
            )
            self._admitted[fixture.id] = fits
            if not fits:
                return False
            for bot in slow:
                self._spent[bot] += seconds / len(slow)
                self._seated.add((game, bot))
        self._planned += seconds
        return True

    def patience(self, fixture: Fixture, boards: int) -> float:
        """Return the seconds after which a seat at one table shows that its pace was misjudged."""
        game = self._pace.tournament.game(fixture.game)
        seats = tables_per_match(game.sides) * sum(map(len, game.sides))
        likely = max(self._pace.seconds(game.name, [bot], boards) for bot in fixture.bots) / seats
        return max(
            _TIMES_SLOWER_TO_GIVE_UP * likely, _SHARE_TO_WAIT * self._seconds, _SECONDS_TO_WAIT
        )

    def seconds_to_seat(self, bot: str, games: Iterable[str], workers: int) -> float:
        """Return the budget in which a slow bot's part pays for a match in each of these games."""
        costs = [self._least_seconds(bot, game) for game in games]
        return max(*costs, sum(costs) / self._part / workers, self._seconds)

    @property
    def _part(self) -> float:
        """A slow bot's share of the time. All of them together have half at most."""
        tournament = self._pace.tournament
        slow = {bot for game in tournament.settings.games for bot in self.slow(game).bots}
        bots = len(tournament.entries) - len(self._exempt)
        return min(_TIMES_THE_AVERAGE / bots, 0.5 / max(len(slow), 1))

    def _can_pay(self, bot: str, game: str, seconds: float, workers: int) -> bool:
        """Advance it a match in each game. Its first is in its cheapest, whatever that costs."""
        tournament, spent = self._pace.tournament, self._spent[bot]
        games = [each for each in tournament.settings.games if bot in tournament.bots_in(each)]
        if not any((each, bot) in self._seated for each in games):
            return game == min(games, key=lambda each: self._least_seconds(bot, each))
        is_due = (game, bot) not in self._seated or spent <= self._part * self._planned
        return is_due and spent + seconds <= self._part * self._seconds * workers

    def _least_seconds(self, bot: str, game: str) -> float:
        """Return the bot's own time in the shortest match that it can be given."""
        boards = max(self._pace.boards_for_the_bank(game), 1)
        return self._pace.seconds(game, [bot], boards) / len(self._pace.tournament.game(game).sides)

    def _has_quick_matches(self) -> bool:
        tournament = self._pace.tournament
        return any(
            len(tournament.bots_in(game)) - len(self.slow(game).bots)
            >= (2 if self._exempt else len(tournament.game(game).sides))
            for game in tournament.settings.games
        )
