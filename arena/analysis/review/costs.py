"""Estimates of what one choice costs against another, from what the seat could know."""

from collections.abc import Sequence
from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from arena.analysis.review.guesses import Table, guesses, model_of
from arena.engine.cards import Points
from arena.engine.sampling import History
from arena.referee.pricing import PlayOrder

_RANDOM_PLAYOUTS = 4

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


def _results(history: History, start: Table, choices: Sequence[Choice], rng: Random) -> list[Cost]:
    model, results = model_of(history.game), []
    orders = [] if model else [PlayOrder(history.game, rng.random) for _ in range(_RANDOM_PLAYOUTS)]
    for choice in choices:
        table = start.copy()
        for action in choice:
            table.apply(action)
        if model:
            table.finish(model)
            deals = [table.deal]
        else:
            deals = [order.finished(table.deal.copy()) for order in orders]
        points = fmean(_worth(history, deal.points or ()) for deal in deals)
        results.append(Cost(points, fmean(_worth(history, d.smoothed_points()) for d in deals)))
    return results


def _worth(history: History, points: Points) -> float:
    """Return the seat's points, less the other side's if there is only one, as `compare` does."""
    sides = history.game.sides
    rivals = [side[0] for side in sides if history.seat not in side]
    return points[history.seat] - (points[rivals[0]] if len(sides) == 2 else 0)
