"""This module puts rows in order, and says how much of that order is settled."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from msgspec.structs import replace

from arena.rating.estimates import Estimates
from arena.records.standings import Ranking, Row, Unsettled

_SAME = 9  # Figures that agree to this many decimals share a rank.
_ROUND_NUMBERS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 1000)


def ranked(
    rows: Sequence[Row], figure: Callable[[Row], float], evidence: Estimates, rounds: float
) -> Ranking:
    """Rank the rows by a figure, given `evidence` on the same bots from this many `rounds`."""

    def standing(row: Row) -> float:
        return round(figure(row), _SAME) if row.boards else -math.inf

    order = sorted(rows, key=lambda row: (-standing(row), row.bot))
    index = {bot: number for number, bot in enumerate(evidence.bots)}
    leads = evidence.leads()
    placed: list[Row] = []
    for position, row in enumerate(order, start=1):
        rank = placed[-1].rank if placed and standing(placed[-1]) == standing(row) else position
        own = leads[index[row.bot]]
        best, worst = 1 + int((own < -1).sum()), len(order) - int((own > 1).sum())
        # The figure and the evidence can disagree, and then the order is in doubt between them.
        placed.append(replace(row, rank=rank, rank_range=(min(best, rank), max(worst, rank))))

    pairs = [(upper.bot, lower.bot) for upper, lower in pairwise(order)]
    needed: dict[tuple[str, str], int | None] = {
        (upper, lower): None for upper, lower in pairs if leads[index[upper], index[lower]] <= 1
    }
    for more in reversed(_ROUND_NUMBERS if needed and rounds else ()):
        later = evidence.leads(growth=1 + more / rounds)
        needed |= {pair: more for pair in needed if abs(later[index[pair[0]], index[pair[1]]]) > 1}
    return Ranking(placed, [Unsettled(*each) for each in needed.items()])
