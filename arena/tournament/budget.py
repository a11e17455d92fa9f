"""This module reads a time budget, and fits the length of a match to it."""

import math
import re
import time
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from arena.errors import InputError
from arena.records.settings import Fixture
from arena.text import counted, quoted
from arena.tournament.pace import Pace
from arena.tournament.plan import Plan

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
_SHORTER_FOR_SETTLING = 3
_WORTH_A_START = 4
_LONGEST_MATCH_SHARE = 0.1
_CAUTION = 1.5


class Budget(NamedTuple):
    as_given: str
    seconds: float
    end: float
    """This is a reading of `time.monotonic`."""

    def left(self) -> float:
        return self.end - time.monotonic()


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


def fitted_to(budget: Budget, plan: Plan, pace: Pace, workers: int) -> Plan:
    """Return the plan with matches to suit a budget, or refuse one that cannot seat every bot."""
    if plan.to_size:
        plan = plan.with_boards(_boards_to_suit(pace, plan.to_size, budget.seconds, workers))
        pace.tournament = plan.tournament
    played = plan.earlier.played_ids() if plan.earlier else ()
    if (least := least_seconds(pace, plan.schedule, played, workers)) > budget.seconds:
        boards = plan.tournament.settings.boards
        given = (count for game, count in boards.items() if game not in plan.to_size)
        can_shorten = not plan.earlier and max(given, default=1) > 1
        raise InputError(
            f"{budget.as_given} is too short to give every bot one match in each game, on "
            f"{counted(workers, 'worker')}. Give it about {enough_for(least)}"
            + (", or less if the file gives no `boards`." if can_shorten else ".")
        )
    return plan


def _boards_to_suit(
    pace: Pace, games: Iterable[str], seconds: float, workers: int
) -> dict[str, int]:
    """Return counts of boards for these games, in the usual proportions and never above them."""
    tournament = pace.tournament
    usual = tournament.settings.boards
    # A pass gives each bot one match in each game.
    starting = playing = 0.0
    most = 1.0
    for game in tournament.settings.games:
        bots, sides = tournament.bots_in(game), len(tournament.game(game).sides)
        count = math.ceil(len(bots) / sides)
        starting += count * (start := pace.seconds(game, bots, boards=0))
        playing += count * (pace.seconds(game, bots) - start)
        slowest = max(pace.seconds(game, [bot]) for bot in bots) / sides
        most = min(most, _LONGEST_MATCH_SHARE * seconds / slowest)
    length = math.sqrt(starting * seconds * workers / _WEIGHT_OF_MANY_MATCHES)
    if tournament.settings.settle:
        length = max(length / _SHORTER_FOR_SETTLING, min(length, _WORTH_A_START * starting))
    share = min(length / playing, most)
    return {game: max(round(share * usual[game]), 1) for game in games}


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
