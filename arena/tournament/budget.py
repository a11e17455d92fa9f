"""A time budget: reading it, and fitting the length of a match to it."""

import math
import re
import time
from collections import Counter
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from arena.errors import InputError, Warn
from arena.records.settings import Fixture
from arena.text import counted, quoted
from arena.tournament.pace import Pace
from arena.tournament.plan import Plan
from arena.tournament.schedule import with_house
from arena.tournament.sharing import slow_in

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
# Matches are made longer, for the bank or to play this many times as long as they take to start,
# only while there is time for the fewest passes.
_TIMES_THE_STARTS = 20
_FEWEST_PASSES = 12
_FEWEST_STAGES = 3
_TIMES_LONGER_TO_SAY = 4
_CAUTION = 1.5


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
                hint="Add --restart to set the results aside and start again.",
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
        bots, sides = _quick_bots(pace, game), len(tournament.game(game).sides)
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
    else:
        length = max(
            length, min(_TIMES_THE_STARTS * starting, seconds * workers / passes - starting)
        )
    affordable = (seconds * workers / passes - starting) / playing
    suited = {}
    for game, boards in usual.items():
        for_the_bank = min(pace.boards_for_the_bank(game) / boards, affordable)
        suited[game] = max(round(min(max(length / playing, for_the_bank), most) * boards), 1)
    return suited


def _quick_bots(pace: Pace, game: str) -> list[str]:
    """Return the bots and house bots for which the time is planned. A slow one has to fit in."""
    slow, entered = slow_in(game, pace).bots, pace.tournament.bots_in(game)
    return [bot for bot in with_house(pace.tournament, game, entered) if bot not in slow]


def least_seconds(
    pace: Pace, schedule: Sequence[Fixture], played: Container[str], workers: int
) -> float:
    """Return how long it takes until every quick bot has a match in each game, or else zero."""
    tournament = pace.tournament
    seated = {(each.game, bot) for each in schedule if each.id in played for bot in each.bots}
    missing = Counter(each.game for each in schedule if not each.round and each.id not in played)
    share = whole = longest = 0.0
    for game, matches in missing.items():
        bots, sides = _quick_bots(pace, game), len(tournament.game(game).sides)
        whole += matches * (usual := pace.seconds(game, bots))
        if waiting := [bot for bot in bots if (game, bot) not in seated]:
            # The games advance together, so the one that is slowest to seat everyone decides.
            share = max(share, min(math.ceil(len(waiting) / sides) / matches, 1))
            slowest = max(pace.seconds(game, [bot]) for bot in waiting)
            longest = max(longest, (slowest + (sides - 1) * usual) / sides)
    return share and _START_AND_END_SECONDS + max(share * whole / workers, longest)
