"""This module times the bots on a few boards that count for nothing, before a match is sized."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice

from msgspec.structs import replace

from arena.execution.executor import Executor
from arena.records.match import MatchSpec
from arena.records.settings import HOUSE, Fixture
from arena.tournament.budget import Budget
from arena.tournament.pace import Pace
from arena.tournament.workload import workload_of

_SHARE_OF_THE_BUDGET = 0.04
_LEAST_SECONDS, _MOST_SECONDS = 2, 120
_SECONDS_TO_START = 1


def time_the_bots(
    pace: Pace, spec_of: Callable[[Fixture], MatchSpec], executor: Executor, budget: Budget
) -> None:
    """Seat each bot of unknown pace at one table for one board, for as long as time allows."""
    allowed = min(max(_SHARE_OF_THE_BUDGET * budget.seconds, _LEAST_SECONDS), _MOST_SECONDS)
    end = min(time.monotonic() + allowed, budget.end)
    in_hand: dict[Fixture, float] = {}

    def specs() -> Iterator[MatchSpec]:
        for fixture in fixtures:
            in_hand[fixture] = time.monotonic()
            spec = spec_of(fixture)
            # No deal that counts may be seen, so these do not come from the secret.
            yield replace(spec, boards=1, seatings=spec.seatings[:1], key=secrets.token_bytes(32))

    if not (fixtures := list(_fixtures(pace))):
        return
    with closing(executor.play(specs(), lambda: max(end - time.monotonic(), 0))) as records:
        for record in records:
            del in_hand[record.result.fixture]
            pace.add(record)
    # Or only the quick bots would be measured.
    for fixture, began in in_hand.items():
        load = workload_of(fixture.game, 1, pace.tournament, boards=1)
        if (seconds := end - began - _SECONDS_TO_START) > 0:
            for bot in fixture.bots:
                pace.add_moves(fixture.game, bot, seconds, load.decisions / load.tables)


def _fixtures(pace: Pace) -> Iterator[Fixture]:
    """Yield the games with the shortest boards first, so that every bot is soon measured."""
    tournament, measured = pace.tournament, set(pace.measured())
    version_of = {entry.name: entry.version for entry in tournament.entries}
    games = tournament.settings.games
    for game in sorted(games, key=lambda game: workload_of(game, 1, tournament, 1).decisions):
        everyone, size = tournament.bots_in(game), len(tournament.game(game).sides)
        if house := tournament.pins.house_bot(game):
            version_of[HOUSE] = house.version
        unknown = [bot for bot in everyone if bot not in measured]
        for first in range(0, len(unknown), size):
            group = unknown[first : first + size]
            group += islice((bot for bot in everyone if bot not in group), size - len(group))
            bots = (*group, *[HOUSE] * (size - len(group)))
            yield Fixture(
                f"pilot-{game}-{first}", game, 0, bots, tuple(map(version_of.__getitem__, bots))
            )
