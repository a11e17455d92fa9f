"""TrueSkill's updates, repeated over the totals of each pair of bots until they converge.

This is the one module that calls the `trueskill` package, which has no types.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import trueskill
from numpy.typing import NDArray

Array = NDArray[np.float64]

# A version of a bot never learns, so its skill does not drift: tau is 0.
_MODEL = trueskill.TrueSkill(tau=0)
AVERAGE: float = _MODEL.mu
PRIOR_PRECISION: float = _MODEL.sigma**-2
_NOISE: float = 2 * _MODEL.beta**2
_LEAST_DRAWS, _MOST_DRAWS = 0.01, 0.95
_MOST_PASSES = 500
_CONVERGED = 1e-7
_SLOWING, _SLOWEST_PACE = 0.8, 0.25

# The package's functions take one number at a time, so they are tabulated and interpolated.
_GAPS = np.linspace(-12, 12, 481)
_GAP_STEP = 0.05
_LEAST_MARGIN, _MARGIN_STEP = 0.002, 0.05


class Skills(NamedTuple):
    mu: Array
    information: Array
    """For each pair, how much their results say about the gap between them, as a precision."""
    draw_margin: float

    def wins(self) -> Array:
        """Return the model's chance that each bot beats each other."""
        return np.asarray(np.interp(self._beyond_a_draw(), _GAPS, _tabulated(_MODEL.cdf)))

    def slopes(self) -> Array:
        """Return how much each pair's share of wins moves for each point of their gap."""
        density = np.interp(self._beyond_a_draw(), _GAPS, _tabulated(_MODEL.pdf))
        np.fill_diagonal(density, 0)
        return np.asarray((density + density.T) / (2 * math.sqrt(_NOISE)))

    def _beyond_a_draw(self) -> Array:
        gaps = np.subtract.outer(self.mu, self.mu)
        return np.asarray((gaps - self.draw_margin) / math.sqrt(_NOISE))


def skills_of(won: Array, drawn: Array, margin: float | None = None) -> Skills:
    """Return the skills, given how often each bot beat each other and how often they drew.

    Each pass updates both bots of every result from what all the other results say of them, which
    is expectation propagation. After a single result, that is the package's `rate`. The `margin` of
    a draw follows from the share of draws, unless it is given.
    """
    count = len(won)
    if margin is None:
        ties = drawn.sum() / max(2 * won.sum() + drawn.sum(), 1e-9)
        margin = trueskill.calc_draw_margin(min(max(ties, _LEAST_DRAWS), _MOST_DRAWS), 2, _MODEL)
    # There is one update for all results of a kind: a pair's wins for either bot, and its draws.
    wins, draws = np.nonzero(won), np.nonzero(np.triu(drawn))
    bots, times = np.hstack((wins, draws)), np.concatenate((won[wins], drawn[draws]))
    first, second = bots
    once, decided = np.minimum(times, 1), len(wins[0])

    mu, information = np.zeros(count), np.zeros((count, count))
    step: NDArray[np.floating] = np.zeros(count)
    pace = 1.0
    shifts, precisions = np.zeros(len(times)), np.zeros((2, len(times)))
    for _ in range(_MOST_PASSES):
        # What is known of the two bots without one such result.
        known = PRIOR_PRECISION + np.bincount(bots.ravel(), (times * precisions).ravel(), count)
        variances = 1 / (known[bots] - once * precisions)
        doubt = variances.sum(axis=0)
        gaps = mu[first] - mu[second] - once * doubt * shifts
        spread = np.sqrt(_NOISE + doubt)
        v, w = _updates(gaps / spread, margin / spread, decided)
        shifts, certainty = v / spread, w / spread**2
        change = certainty / (1 - variances * certainty) - precisions
        precisions += pace * change

        # All means move at once, or news would cross a long table by one bot in each pass.
        stiffness = certainty / (1 - once * doubt * certainty)
        shifts += stiffness * (gaps + once * doubt * shifts - (mu[first] - mu[second]))
        information = np.zeros((count, count))
        np.add.at(information, (first, second), times * stiffness)
        information += information.T.copy()
        pulls = times * shifts
        pull = np.bincount(first, pulls, count) - np.bincount(second, pulls, count)
        last, step = step, np.linalg.solve(precision_of(information), pull - PRIOR_PRECISION * mu)
        mu += step
        shifts -= stiffness * (step[first] - step[second])
        if max(abs(step).max(initial=0), abs(change).max(initial=0)) < _CONVERGED:
            break
        if step @ last < 0:  # An unbeaten bot's mean and variance would chase each other for ever.
            pace = max(_SLOWING * pace, _SLOWEST_PACE)
    return Skills(AVERAGE + mu, information, margin)


def precision_of(pairs: Array) -> Array:
    """Return the precision matrix of the skills, given that of each pair's gap and the prior."""
    return np.asarray(np.diag(pairs.sum(axis=1) + PRIOR_PRECISION) - pairs)


def _updates(gaps: Array, margins: Array, wins: int) -> tuple[Array, Array]:
    """Return the package's v and w, for this many wins followed by draws."""
    beyond = gaps[:wins] - margins[:wins]
    of_wins = [np.interp(beyond, _GAPS, _tabulated(f, 0)) for f in (_MODEL.v_win, _MODEL.w_win)]
    columns = np.clip((gaps[wins:] - _GAPS[0]) / _GAP_STEP, 0, len(_GAPS) - 1.001)
    rows = np.maximum(margins[wins:] - _LEAST_MARGIN, 0) / _MARGIN_STEP
    row, column = rows.astype(int), columns.astype(int)
    lowest, highest = (row.min(), row.max() + 1) if len(row) else (0, 0)
    of_draws = []
    for function in (_MODEL.v_draw, _MODEL.w_draw):
        steps = range(lowest, highest + 1)
        table = np.array([_tabulated(function, _LEAST_MARGIN + n * _MARGIN_STEP) for n in steps])
        left, right = (
            table[row - lowest, at] * (row + 1 - rows) + table[row + 1 - lowest, at] * (rows - row)
            for at in (column, column + 1)
        )
        of_draws.append(left + (right - left) * (columns - column))
    v, w = map(np.concatenate, zip(of_wins, of_draws, strict=True))
    return v, np.clip(w, 0, 1)


@cache
def _tabulated(function: Callable[..., float], *margin: float) -> Array:
    return np.array([function(gap, *margin) for gap in _GAPS.tolist()])
