"""A time budget: reading it, timing the new bots, and fitting the length of a match to it."""

import math
import re
import secrets
import time
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from arena.errors import InputError, Warn
from arena.execution.executor import Executor
from arena.execution.loop import MatchSource, records_of
from arena.records.match import MatchSpec
from arena.records.settings import Fixture, Tournament
from arena.text import counted, quoted
from arena.tournament.pace import Pace, workload_of
from arena.tournament.plan import Plan
from arena.tournament.schedule import fixture_among, spec_of

MAX_DAYS = 20

_START_AND_END_SECONDS = 1.5
_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86400),
}
_PART = r"([0-9]{1,9}(?:\.[0-9]{1,9})?|\.[0-9]{1,9}) *([a-z]+) *"
# A match's length balances the cost of starting its tables against having few matches per bot.
_WEIGHT_OF_MANY_MATCHES = 12
_SHORTER_FOR_STAGES = 3
_WORTH_A_START = 4
_LONGEST_MATCH_SHARE = 0.1
# Matches are made longer for the bank's sake only while there is time for this many.
_FEWEST_PASSES = 12
_FEWEST_STAGES = 3
_TIMES_LONGER_TO_SAY = 4
_CAUTION = 1.5

_SHARE_FOR_TIMING = 0.04
_LEAST_SECONDS_FOR_TIMING, _MOST_SECONDS_FOR_TIMING = 2, 120
_SECONDS_TO_START = 1


class Budget(NamedTuple):
    as_given: str
    seconds: float
    end: float
    """A reading of the clock."""
    clock: Callable[[], float] = time.monotonic

    def left(self) -> float:
        return self.end - self.clock()


def seconds_in(duration: str) -> float:
    """Return the seconds in a duration such as `90s`, `1.5h` or `1h 30m`."""
    text = duration.strip().lower()
    parts = re.findall(_PART, text) if re.fullmatch(f"(?:{_PART}){{1,4}}", text) else []
    seconds = sum(float(count) * _UNITS.get(unit, math.nan) for count, unit in parts)
    if not 0 < seconds <= MAX_DAYS * 86400:
        raise InputError(
            f"{quoted(duration)} is not a time above zero and up to {MAX_DAYS} days. Give a number "
            "and its unit, as in 90s, 10m or 8h."
        )
    return seconds


def enough_for(least: float) -> str:
    """Return a budget to suggest, with room for timing the bots and for a poor forecast."""
    seconds = _CAUTION * least + _START_AND_END_SECONDS
    unit = next((unit for unit in "hm" if seconds > 5 * _UNITS[unit]), "s")
    return f"{math.ceil(seconds / _UNITS[unit])}{unit}"


def boards_in_words(boards: dict[str, int], games: Sequence[str]) -> str:
    return ", ".join(f"{game} {boards[game]:,}" for game in games)


def fitted_to(budget: Budget, plan: Plan, pace: Pace, workers: int, warn: Warn) -> Plan:
    """Return the plan with matches to suit a budget, in the games that have no count of boards."""
    suited = _boards_to_suit(pace, plan, budget.seconds, workers)
    plan = plan.with_boards({game: suited[game] for game in plan.to_size})
    pace.tournament = plan.tournament
    boards = plan.tournament.settings.boards
    if short := [game for game in suited if suited[game] >= _TIMES_LONGER_TO_SAY * boards[game]]:
        kept, better = boards_in_words(boards, short), boards_in_words(suited, short)
        told = f"the boards per match are kept from a shorter run: {kept}."
        warn(
            InputError(
                f"{told} Longer matches suit {budget.as_given}: {better}.",
                hint="Add --restart to set the results aside and start afresh.",
            )
        )
    return plan


def shortfall(budget: Budget, plan: Plan, pace: Pace, workers: int) -> str | None:
    """Return what to say of a budget that cannot seat every bot, or None if it can."""
    played = plan.earlier.played_ids() if plan.earlier else ()
    if (least := least_seconds(pace, plan.schedule, played, workers)) <= budget.seconds:
        return None
    boards = plan.tournament.settings.boards
    given = (count for game, count in boards.items() if game not in plan.to_size)
    can_shorten = not plan.earlier and max(given, default=1) > 1
    return (
        f"{budget.as_given} is too short to give every bot one match in each game, on "
        f"{counted(workers, 'worker')}. Give it about {enough_for(least)}"
        + (", or less if the file gives no `boards`." if can_shorten else ".")
    )


def _boards_to_suit(pace: Pace, plan: Plan, seconds: float, workers: int) -> dict[str, int]:
    """Return counts of boards that are never above the usual, and mostly in their proportions."""
    tournament, usual = pace.tournament, plan.usual_boards
    # A pass gives each bot one match in each game.
    starting = playing = 0.0
    most = 1.0
    for game in tournament.settings.games:
        boards = usual.get(game, tournament.settings.boards[game])
        bots, sides = tournament.bots_in(game), len(tournament.game(game).sides)
        count = math.ceil(len(bots) / sides)
        starting += count * (start := pace.seconds(game, bots, boards=0))
        playing += count * (pace.seconds(game, bots, boards) - start)
        slowest = max(pace.seconds(game, [bot], boards) for bot in bots) / sides
        most = min(most, _LONGEST_MATCH_SHARE * seconds / slowest)
    length = math.sqrt(starting * seconds * workers / _WEIGHT_OF_MANY_MATCHES)
    passes = _FEWEST_PASSES
    if plan.format.has_stages:
        length = max(length / _SHORTER_FOR_STAGES, min(length, _WORTH_A_START * starting))
        passes = max(passes, _FEWEST_STAGES * len(tournament.entries))
    affordable = (seconds * workers / passes - starting) / playing
    suited = {}
    for game, boards in usual.items():
        for_the_bank = min(_boards_for_the_bank(tournament, game) / boards, affordable)
        suited[game] = max(round(min(max(length / playing, for_the_bank), most) * boards), 1)
    return suited


def _boards_for_the_bank(tournament: Tournament, game: str) -> int:
    """Return the boards in which a seat gains as much time as its bank starts with."""
    limits, load = tournament.settings.limits, workload_of(game, 1, tournament, boards=1)
    gain = (limits.average_seconds or 0) * load.decisions / load.seats
    return math.ceil(limits.move_seconds / gain) if gain else 0


def least_seconds(
    pace: Pace, schedule: Sequence[Fixture], played: Container[str], workers: int
) -> float:
    """Return how long it takes until every bot has a match in each of its games, or else zero."""
    tournament = pace.tournament
    seated = {(each.game, bot) for each in schedule if each.id in played for bot in each.bots}
    missing = Counter(each.game for each in schedule if not each.round and each.id not in played)
    share = whole = longest = 0.0
    for game, matches in missing.items():
        bots, sides = tournament.bots_in(game), len(tournament.game(game).sides)
        whole += matches * (usual := pace.seconds(game, bots))
        if waiting := [bot for bot in bots if (game, bot) not in seated]:
            # The games advance together, so the one that is slowest to seat everyone decides.
            share = max(share, min(math.ceil(len(waiting) / sides) / matches, 1))
            slowest = max(pace.seconds(game, [bot]) for bot in waiting)
            longest = max(longest, (slowest + (sides - 1) * usual) / sides)
    return share and _START_AND_END_SECONDS + max(share * whole / workers, longest)


def time_the_bots(pace: Pace, executor: Executor, budget: Budget) -> None:
    """Seat each bot of unknown pace at one table for one board, for as long as time allows.

    These boards count for nothing.
    """
    allowed = min(
        max(_SHARE_FOR_TIMING * budget.seconds, _LEAST_SECONDS_FOR_TIMING), _MOST_SECONDS_FOR_TIMING
    )
    end = min(budget.clock() + allowed, budget.end)
    in_hand: dict[Fixture, float] = {}

    def specs() -> Iterator[MatchSpec]:
        for fixture in fixtures:
            in_hand[fixture] = budget.clock()
            spec = spec_of(pace.tournament, executor.sandbox_config, fixture)
            # No deal that counts may be seen, so these do not come from the secret.
            yield replace(spec, boards=1, seatings=spec.seatings[:1], key=secrets.token_bytes(32))

    if not (fixtures := list(_fixtures_for_timing(pace))):
        return
    with closing(
        records_of(MatchSource(specs(), lambda: end - budget.clock()), executor)
    ) as records:
        for record in records:
            del in_hand[record.result.fixture]
            pace.add(record)
    # Or only the quick bots would be measured.
    for fixture, began in in_hand.items():
        load = workload_of(fixture.game, 1, pace.tournament, boards=1)
        if (seconds := end - began - _SECONDS_TO_START) > 0:
            for bot in fixture.bots:
                pace.add_moves(fixture.game, bot, seconds, load.decisions / load.tables)


def _fixtures_for_timing(pace: Pace) -> Iterator[Fixture]:
    """Yield the games with the shortest boards first, so that every bot is soon measured."""
    tournament, measured = pace.tournament, set(pace.measured())
    games = tournament.settings.games
    for game in sorted(games, key=lambda game: workload_of(game, 1, tournament, 1).decisions):
        everyone, size = tournament.bots_in(game), len(tournament.game(game).sides)
        unknown = [bot for bot in everyone if bot not in measured]
        for first in range(0, len(unknown), size):
            group = unknown[first : first + size]
            group += islice((bot for bot in everyone if bot not in group), size - len(group))
            fixture = fixture_among(tournament, game, 0, group)
            yield replace(fixture, id=f"timing-{game}-{first}")
