"""Timing the new bots before a run with a budget, on boards that count for nothing."""

import secrets
from contextlib import closing

from msgspec.structs import replace

from arena.errors import ArenaError, OverrunError
from arena.execution.executor import Executor
from arena.execution.loop import MatchSource, records_of
from arena.records.match import MatchRecord, MatchSpec
from arena.records.settings import Fixture
from arena.tournament.budget import Budget
from arena.tournament.pace import Pace, workload_of
from arena.tournament.schedule import spec_of

_SHARE_OF_THE_BUDGET = 0.1
_LEAST_SECONDS, _MOST_SECONDS = 2, 120
_SECONDS_PER_SEAT = 0.2
_SECONDS_FOR_A_WORKER = 1


def time_the_bots(pace: Pace, executor: Executor, budget: Budget) -> None:
    """Give each bot of unknown pace all the seats of one board, for as long as time allows."""
    allowed = min(max(_SHARE_OF_THE_BUDGET * budget.seconds, _LEAST_SECONDS), _MOST_SECONDS)
    timing = _Timing(pace, executor, budget._replace(end=min(budget.clock() + allowed, budget.end)))
    with closing(records_of(timing, executor)) as records:
        list(records)
    # A move would have ended the board sooner, so these are still starting.
    for bot, began in timing.in_hand.items():
        pace.add_starts(bot, max(budget.clock() - began - _SECONDS_FOR_A_WORKER, 0), 1)


class _Timing(MatchSource):
    def __init__(self, pace: Pace, executor: Executor, budget: Budget) -> None:
        self._pace, self._config, self._budget = pace, executor.sandbox_config, budget
        tournament, measured = pace.tournament, set(pace.measured())
        self.in_hand: dict[str, float] = {}
        """When each bot's board began."""
        self._waiting = [each for each in tournament.entries if each.name not in measured]
        self._shortest_first = sorted(
            tournament.settings.games,
            key=lambda game: workload_of(game, 1, tournament, 1).decisions,
        )

    def seconds_left(self) -> float:
        return self._budget.left()

    def next_match(self) -> MatchSpec | None:
        if not self._waiting:
            return None
        tournament, entry = self._pace.tournament, self._waiting.pop()
        if not (game := next((each for each in self._shortest_first if each in entry.games), None)):
            return self.next_match()
        self.in_hand[entry.name] = self._budget.clock()
        sides = len(tournament.game(game).sides)
        bots, versions = (entry.name,) * sides, (entry.version,) * sides
        spec = spec_of(
            tournament, self._config, Fixture(f"timing-{entry.name}", game, 0, bots, versions)
        )
        # No deal that counts may be seen, so these do not come from the secret.
        key, seatings = secrets.token_bytes(32), spec.seatings[:1]
        return replace(spec, boards=1, seatings=seatings, key=key, most_seconds=_SECONDS_PER_SEAT)

    def take(self, record: MatchRecord) -> None:
        del self.in_hand[record.result.fixture.bots[0]]
        self._pace.add(record)

    def takes_failure(self, fixture: Fixture, cause: ArenaError) -> bool:
        if isinstance(cause, OverrunError):
            del self.in_hand[cause.bot]
            start, seconds, decisions = cause.seat
            self._pace.add_starts(cause.bot, start, 1)
            self._pace.add_moves(fixture.game, cause.bot, seconds, decisions)
        return isinstance(cause, OverrunError)
