"""Estimates of what one choice costs against another, from what the seat could know."""

import math
from collections.abc import Sequence
from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from arena.analysis.review.guesses import Table, guesses, model_of
from arena.engine.cards import Points
from arena.engine.sampling import History
from arena.rating.student import critical_value

_GUESSES_PER_WALK = 12
_RANDOM_PLAYOUTS = 4
_GUESSES_TO_CHOOSE = 30


class Estimate(NamedTuple):
    mean: float
    interval: tuple[float, float]


class Cost(NamedTuple):
    points: Estimate
    smoothed: float
    """The same by `Deal.smoothed_points`, which suits a sum and not a single decision."""


class _Result(NamedTuple):
    points: float
    smoothed: float


def estimate_of(sums: Sequence[float], counts: Sequence[int]) -> Estimate:
    """Return the mean per item with its 95% interval, given independent groups of alike items."""
    mean, groups = sum(sums) / sum(counts), len(counts)
    if groups < 2:
        return Estimate(mean, (-math.inf, math.inf))
    squares = sum((each - mean * n) ** 2 for each, n in zip(sums, counts, strict=True))
    error = math.sqrt(squares * groups / (groups - 1)) / sum(counts)
    bound = critical_value(0.05, groups - 1) * error
    return Estimate(mean, (mean - bound, mean + bound))


def cost_of(history: History, chosen: str, better: str, walks: int, rng: Random) -> Cost:
    """Return the points that `better` earns over `chosen`, both played out on the same guesses.

    Each of the `walks` starts its guesses afresh.
    """
    sums, smoothed = [0.0] * walks, 0.0
    for walk in range(walks):
        for table in islice(guesses(history, rng), _GUESSES_PER_WALK):
            worse, improved = _results(history, table, (chosen, better), rng)
            sums[walk] += improved.points - worse.points
            smoothed += improved.smoothed - worse.smoothed
    return Cost(
        estimate_of(sums, [_GUESSES_PER_WALK] * walks), smoothed / walks / _GUESSES_PER_WALK
    )


def best_by_playouts(history: History, legal: Sequence[str], rng: Random) -> str:
    """Return the action that does best on a few guesses. It is the reference of last resort."""
    tables = islice(guesses(history, rng), _GUESSES_TO_CHOOSE)
    rows = [_results(history, table, legal, rng) for table in tables]
    totals = [sum(each.smoothed for each in column) for column in zip(*rows, strict=True)]
    return legal[totals.index(max(totals))]


def _results(history: History, start: Table, actions: Sequence[str], rng: Random) -> list[_Result]:
    model, seed, results = model_of(history.game), rng.random(), []
    for action in actions:
        table = start.copy()
        table.apply(action)
        if model:
            table.finish(model)
            deals = [table.deal]
        else:
            deals, alike = [table.deal.copy() for _ in range(_RANDOM_PLAYOUTS)], Random(seed)
            for deal in deals:
                deal.play_out(alike.random)
        points = fmean(_worth(history, deal.points or ()) for deal in deals)
        results.append(_Result(points, fmean(_worth(history, d.smoothed_points()) for d in deals)))
    return results


def _worth(history: History, points: Points) -> float:
    """Return the seat's points, less the other side's if there is only one, as `compare` does."""
    sides = history.game.sides
    rivals = [side[0] for side in sides if history.seat not in side]
    return points[history.seat] - (points[rivals[0]] if len(sides) == 2 else 0)
