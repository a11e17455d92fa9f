"""One game's totals as arrays, and how much each pair's results weigh."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import astuple

from arena.rating.skill import Array
from arena.rating.totals import FULL_WEIGHT, Against, BotTotals, Own

# A measured misfit is mixed with this many results that have none.
_GOOD_FITS = 5


class Pairs(NamedTuple):
    """The fields of `Against`, each with a row per bot and a column per opponent."""

    matches: Array
    boards: Array
    won: Array
    drawn: Array
    lost: Array
    net_squares: Array
    lead: Array
    lead_squares: Array

    @property
    def observations(self) -> Array:
        return np.asarray(self.won + self.drawn + self.lost)


class Evidence(NamedTuple):
    bots: Sequence[str]
    own: Sequence[Own]
    pairs: Pairs
    size: int
    """A match has this many rated bots."""
    slowest_seconds: Sequence[float] = ()

    def each(self, field: str) -> Array:
        """Return one of the fields of `Own` for each bot."""
        return np.array([getattr(own, field) for own in self.own], dtype=float)

    def misfit(self, residuals: float, expected: float) -> float:
        """Return how many times wider luck is because some bots suit each other, if that is luck.

        It is where only some of the possible matches are played, and more boards in each do not
        help. The arguments are the matches' squared residuals, and what the cards would explain.
        """
        bots, size = len(self.bots), self.size
        have_all_met = np.count_nonzero(self.pairs.matches) == bots * (bots - 1)
        results = sum(own.matches for own in self.own) * (size - 1) / size
        freedom = results - (bots - 1)
        if (have_all_met and size in (2, bots)) or freedom <= 0 or expected <= 0:
            return 1.0
        found = residuals / expected * results / freedom
        return max((freedom * found + _GOOD_FITS) / (freedom + _GOOD_FITS), 1.0)

    def weights(self) -> Array:
        """Return what one observation of each pair weighs, which in even play is 1."""
        counts = self.pairs.observations
        fewest = counts[counts > 0].min() if counts.any() else 0
        return np.asarray(np.minimum(max(FULL_WEIGHT, fewest) / np.maximum(counts, 1), 1))


def evidence_of(totals: Mapping[str, BotTotals], bots: Sequence[str]) -> Evidence:
    """Return the evidence on these bots, which must include all of their opponents."""
    index = {bot: number for number, bot in enumerate(bots)}
    pairs, own = np.zeros((len(Against.__struct_fields__), len(bots), len(bots))), []
    slowest = []
    for number, bot in enumerate(bots):
        its = totals[bot]
        own.append(its.own)
        slowest.append(its.slowest_seconds)
        columns = [index[other] for other in its.against]
        pairs[:, number, columns] = np.array([*map(astuple, its.against.values())]).T
    size = 1 + round(pairs[0].sum() / max(sum(each.matches for each in own), 1))
    return Evidence(bots, own, Pairs(*pairs), max(size, 2), slowest)
