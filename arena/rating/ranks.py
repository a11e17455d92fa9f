"""This module puts rows in order, and says how much of that order is settled."""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from arena.rating.estimates import SAME_DECIMALS, Array, Estimates
from arena.rating.settling import Judgement
from arena.records.standings import Ranking, Row, Unsettled

# A rank is a count of rivals, whose errors mostly cancel, so less than a clear lead counts in its
# range. The calibration benchmark sets this share.
_LEAD_THAT_COUNTS = 0.6
_ROUND_NUMBERS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 1000)


def ranked(
    rows: Sequence[Row],
    figures: Mapping[str, float],
    evidence: Estimates,
    rounds: float,
    baselines: Collection[str] = (),
    judgement: Judgement | None = None,
) -> Ranking:
    """Rank the rows by their figures, given `evidence` on the same bots from this many `rounds`."""

    def standing(row: Row) -> float:
        return round(figures[row.bot], SAME_DECIMALS) if row.boards else -math.inf

    order = sorted(rows, key=lambda row: (-standing(row), row.bot))
    index = {bot: number for number, bot in enumerate(evidence.bots)}
    cells = np.ix_(*[[index[row.bot] for row in order]] * 2)
    rate = evidence.error_rate()
    leads = evidence.leads(rate)
    for_ranges = leads / _LEAD_THAT_COUNTS
    if judgement:
        leads, for_ranges = (
            np.where(judgement.at_stake, judgement.leads, each) for each in (leads, for_ranges)
        )
    leads = leads[cells]
    ranges, groups = _ranges(leads, for_ranges[cells]), _groups(leads)
    yardsticks = [(place, row.bot) for place, row in enumerate(order) if row.bot in baselines]
    placed: list[Row] = []
    for place, row in enumerate(order):
        rank = placed[-1].rank if placed and standing(placed[-1]) == standing(row) else place + 1
        best, worst = ranges[place]
        placed.append(
            replace(
                row,
                rank=rank,
                # The figure and the evidence can disagree, and then the order is in doubt.
                rank_range=(min(best, rank), max(worst, rank)),
                group=groups[place],
                baseline=row.bot in baselines,
                beats=tuple(bot for other, bot in yardsticks if leads[place, other] > 1),
            )
        )

    pairs = enumerate(pairwise(row.bot for row in order))
    needed: dict[tuple[str, str], int | None] = {
        pair: None for place, pair in pairs if leads[place, place + 1] <= 1
    }
    for more in reversed(_ROUND_NUMBERS if needed and rounds else ()):
        later = evidence.leads(rate, growth=1 + more / rounds)
        needed |= {pair: more for pair in needed if abs(later[index[pair[0]], index[pair[1]]]) > 1}
    return Ranking(placed, [Unsettled(*each) for each in needed.items()])


def _ranges(leads: Array, for_ranges: Array) -> list[tuple[int, int]]:
    """Return each bot's best and worst rank. Those of two bots that are not separated overlap."""
    ranges = []
    for place, (own, counted) in enumerate(zip(leads, for_ranges, strict=True)):
        close = np.flatnonzero(abs(own) <= 1)
        best = min(int((counted < -1).sum()), (place + int(close[0])) // 2)
        worst = max(len(own) - 1 - int((counted > 1).sum()), (place + int(close[-1]) + 1) // 2)
        ranges.append((best + 1, worst + 1))
    return ranges


def _groups(leads: Array) -> list[int]:
    """Cut the table into the fewest groups in which no bot clearly beats another.

    Of the ways to do that, it takes the one that cuts at the widest gaps.
    """
    # For each length of the table's top: its groups, their gaps negated, and the last one's start.
    best = [(0, 0.0, 0)]
    gaps = [0.0, *np.round(np.diagonal(leads, 1), SAME_DECIMALS).tolist()]
    earliest = 0
    for last, own in enumerate(leads):
        earliest = max([earliest, *(np.flatnonzero(abs(own[:last]) > 1) + 1).tolist()])
        starts = range(earliest, last + 1)
        best.append(min((best[at][0] + 1, best[at][1] - gaps[at], at) for at in starts))
    groups: list[int] = []
    while end := len(leads) - len(groups):
        number, _, start = best[end]
        groups[:0] = [number] * (end - start)
    return groups
