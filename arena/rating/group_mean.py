"""A mean per item with its interval, from groups of items that share their luck."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from arena.rating.student import critical_value


class Estimate(NamedTuple):
    mean: float
    interval: tuple[float, float]


class GroupMean:
    """Running sums, so that no group need be kept."""

    def __init__(self) -> None:
        self.items = self._groups = self._count_squares = 0
        self._sum = self._sum_squares = self._products = 0.0

    def add(self, total: float, count: int) -> None:
        self._groups += 1
        self.items += count
        self._count_squares += count * count
        self._sum += total
        self._sum_squares += total * total
        self._products += total * count

    def estimate(self) -> Estimate:
        """Return the mean with its 95% interval, which one group alone leaves open."""
        mean, groups = self._sum / self.items, self._groups
        if groups < 2:
            return Estimate(mean, (-math.inf, math.inf))
        squares = self._sum_squares - 2 * mean * self._products + mean**2 * self._count_squares
        error = math.sqrt(max(squares, 0) * groups / (groups - 1)) / self.items
        bound = critical_value(0.05, groups - 1) * error
        return Estimate(mean, (mean - bound, mean + bound))


def estimate_of(sums: Sequence[float], counts: Sequence[int]) -> Estimate:
    mean = GroupMean()
    for total, count in zip(sums, counts, strict=True):
        mean.add(total, count)
    return mean.estimate()
