"""Estimates of what one choice costs against another, from what the seat could know."""

from collections.abc import Sequence
from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from arena.analysis.review.guesses import Table, guesses, model_of
from arena.engine.cards import Points
from arena.engine.sampling import History

_RANDOM_PLAYOUTS = 4
_GUESSES_TO_CHOOSE = 30

Choice = tuple[str, ...]
"""One action, or all those by which a seat gives or keeps several cards in a row."""


class Cost(NamedTuple):
    points: float
    smoothed: float
    """The same by `Deal.smoothed_points`, which suits a sum and not a single decision."""


def cost_of(history: History, chosen: Choice, better: Choice, count: int, rng: Random) -> Cost:
    """Return the points that `better` earns over `chosen`, on `count` guesses from one walk."""
    points = smoothed = 0.0
    for table in islice(guesses(history, rng), count):
        worse, improved = _results(history, table, (chosen, better), rng)
        points += improved.points - worse.points
        smoothed += improved.smoothed - worse.smoothed
    return Cost(points / count, smoothed / count)


def best_by_playouts(history: History, legal: Sequence[str], rng: Random) -> str:
    """Return the action that does best on a few guesses. It is the reference of last resort."""
    tables, choices = islice(guesses(history, rng), _GUESSES_TO_CHOOSE), [(a,) for a in legal]
    rows = [_results(history, table, choices, rng) for table in tables]
    totals = [sum(each.smoothed for each in column) for column in zip(*rows, strict=True)]
    return legal[totals.index(max(totals))]


def _results(history: History, start: Table, choices: Sequence[Choice], rng: Random) -> list[Cost]:
    model, seed, results = model_of(history.game), rng.random(), []
    for choice in choices:
        table = start.copy()
        for action in choice:
            table.apply(action)
        if model:
            table.finish(model)
            deals = [table.deal]
        else:
            deals, alike = [table.deal.copy() for _ in range(_RANDOM_PLAYOUTS)], Random(seed)
            for deal in deals:
                deal.play_out(alike.random)
        points = fmean(_worth(history, deal.points or ()) for deal in deals)
        results.append(Cost(points, fmean(_worth(history, d.smoothed_points()) for d in deals)))
    return results


def _worth(history: History, points: Points) -> float:
    """Return the seat's points, less the other side's if there is only one, as `compare` does."""
    sides = history.game.sides
    rivals = [side[0] for side in sides if history.seat not in side]
    return points[history.seat] - (points[rivals[0]] if len(sides) == 2 else 0)
