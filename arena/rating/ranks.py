"""The order of a table, and how much of it is settled."""

from collections.abc import Collection, Mapping
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from arena.rating.estimates import SAME_DECIMALS, Estimates, Standard
from arena.rating.skill import Array
from arena.records.standings import Ranking, Row, Unsettled

_ROUND_NUMBERS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50)
# Nobody would play more than this many times what they have played, or one round.
_PRACTICAL = 10
_SHARE_TO_SEPARATE = 0.8


def ranked(
    rows: Mapping[str, Row],
    estimates: Estimates,
    standard: Standard,
    rounds: float = 0,
    baselines: Collection[str] = (),
) -> Ranking:
    """Rank the bots' rows by their estimates, which come from this many even `rounds`, if any."""
    values = dict(zip(estimates.bots, estimates.values.round(SAME_DECIMALS).tolist(), strict=True))
    order = sorted(rows, key=lambda bot: (-values[bot], bot))
    estimates = estimates.of(order)
    # Each lead as a multiple of the least that is clear.
    leads = estimates.leads() / standard.needed(estimates)
    is_ahead, groups = leads > 1, _groups(leads)
    above, below = is_ahead.sum(axis=0).tolist(), is_ahead.sum(axis=1).tolist()
    yardsticks = [(place, bot) for place, bot in enumerate(order) if bot in baselines]
    placed: list[Row] = []
    for place, bot in enumerate(order):
        is_tied = bool(placed) and values[placed[-1].bot] == values[bot]
        placed.append(
            replace(
                rows[bot],
                rank=placed[-1].rank if is_tied else place + 1,
                rank_range=(1 + above[place], len(order) - below[place]),
                group=groups[place],
                baseline=bot in baselines,
                beats=tuple(other for at, other in yardsticks if is_ahead[place, at]),
            )
        )
    gaps = zip(pairwise(order), np.diagonal(leads, 1).tolist(), strict=True)
    return Ranking(
        placed,
        [Unsettled(pair, _more_rounds(lead, rounds)) for pair, lead in gaps if lead <= 1],
        ahead=[np.packbits(own, bitorder="little").tobytes() for own in is_ahead],
        times_the_play=_times_the_play(leads),
    )


def _more_rounds(lead: float, rounds: float) -> int | None:
    """Return about how many more rounds would make a lead clear, if that is practical."""
    practical = (more for more in _ROUND_NUMBERS if rounds and more <= _PRACTICAL * max(rounds, 1))
    return next((more for more in practical if lead**2 * (1 + more / rounds) > 1), None)


def _times_the_play(leads: Array) -> float | None:
    """Return how many times the play would separate most pairs, or None if none would."""
    pairs = leads[np.triu_indices(len(leads), 1)]
    lead = float(np.quantile(pairs, 1 - _SHARE_TO_SEPARATE, method="lower")) if len(pairs) else 0
    return round(lead**-2, 2) if lead > 1e-3 else None


def _groups(leads: Array) -> list[int]:
    """Cut the table into the fewest groups in which no bot is clearly ahead of another.

    Of the ways to do that, it takes the one that cuts at the widest gaps.
    """
    # For each length of the table's top: its groups, their gaps negated, and the last one's start.
    best = [(0, 0.0, 0)]
    gaps = [0.0, *np.round(np.diagonal(leads, 1), SAME_DECIMALS).tolist()]
    earliest = 0
    for last, own in enumerate(leads):
        earliest = max([earliest, *(np.flatnonzero(own[:last] < -1) + 1).tolist()])
        starts = range(earliest, last + 1)
        best.append(min((best[at][0] + 1, best[at][1] - gaps[at], at) for at in starts))
    groups: list[int] = []
    while end := len(leads) - len(groups):
        number, _, start = best[end]
        groups[:0] = [number] * (end - start)
    return groups
