"""Bots that do far worse against one other than their ratings predict."""

from collections.abc import Collection, Iterator, Mapping
from statistics import NormalDist

import numpy as np

from arena.rating.evidence import evidence_of
from arena.rating.ratings import response_of
from arena.rating.skill import Array, skills_of
from arena.rating.totals import BotTotals
from arena.records.audit import Thrown

_FAR_WORSE = 0.2
_ERROR_RATE = 0.001
_MOST_THROWN = 20


def thrown_in(
    game: str, totals: Mapping[str, BotTotals], entrants: Collection[str]
) -> Iterator[Thrown]:
    """Yield the pairs whose results lie far from the ratings that all other results give them."""
    bots = sorted(totals)
    pairs = evidence_of(totals, bots).pairs
    counts = np.maximum(pairs.observations, 1)
    shares = (pairs.won + pairs.drawn / 2) / counts
    # The deals of one board go together, so a pair weighs no more than its boards.
    weights = np.minimum(pairs.boards / counts, 1)
    is_entrant = np.array([bot in entrants for bot in bots])
    is_open = (pairs.boards > 0) & np.outer(is_entrant, is_entrant)
    least = -NormalDist().inv_cdf(_ERROR_RATE / max(is_open.sum(), 1))

    def shortfalls() -> tuple[Array, Array]:
        """Return how far each share is below the prediction, as such and in standard errors."""
        skills = skills_of(weights * pairs.won, weights * pairs.drawn)
        wins, doubt = skills.wins(), response_of(skills)
        gaps = np.add.outer(doubt.diagonal(), doubt.diagonal()) - 2 * doubt
        variances = 0.25 / np.maximum(pairs.boards, 1) + skills.slopes() ** 2 * gaps
        short = (1 + wins - wins.T) / 2 - shares
        return short, short / np.sqrt(variances)

    for _ in range(_MOST_THROWN if is_open.any() else 0):
        short, errors = shortfalls()
        # A pair's own results pull both ratings, so these figures understate it.
        errors = np.where(is_open & (short > _FAR_WORSE / 3), errors, 0)
        if errors.max() <= least / 2:
            return
        one, other = np.unravel_index(errors.argmax(), errors.shape)
        both = ([one, other], [other, one])
        kept, is_open[both], weights[both] = weights[both], False, 0
        gap, error = (float(each[one, other]) for each in shortfalls())
        is_linked = all((weights[bot] * pairs.boards[bot]).any() for bot in (one, other))
        if is_linked and gap >= _FAR_WORSE and error >= least:
            share, boards = float(shares[one, other]), int(pairs.boards[one, other])
            yield Thrown(game, (bots[one], bots[other]), boards, share, share + gap)
        else:
            weights[both] = kept
