"""A test of whether differences average zero, which holds however often it is looked at.

After n differences x, the interval is mean(x) ± sqrt(V ln(V / (P 0.05²))) / n, where V = P + Σx²
and P is ten times the square of a typical difference. Between unequal bots it is approximate, and a
test that stops early tends to overstate the gap.
"""

import math
from typing import Literal

from arena.rating.anytime import bound_on_sum
from arena.rating.student import critical_value

Verdict = Literal["a", "b", "even", "undecided"]

_ERROR_RATE = 0.05


class SequentialTest:
    def __init__(self, typical: float, margin: float) -> None:
        """`typical` is the rough size of one difference. It affects speed, and not validity."""
        self.boards = 0
        self._margin = margin
        self._typical = typical
        self._sum = self._squares = 0.0

    def add(self, difference: float) -> None:
        self.boards += 1
        self._sum += difference
        self._squares += difference**2

    @property
    def mean(self) -> float:
        return self._sum / self.boards

    @property
    def interval(self) -> tuple[float, float]:
        bound = bound_on_sum(self._squares, self._typical, _ERROR_RATE)
        return self.mean - bound / self.boards, self.mean + bound / self.boards

    @property
    def verdict(self) -> Verdict:
        low, high = self.interval
        if low > 0:
            return "a"
        if high < 0:
            return "b"
        return "even" if -self._margin <= low and high <= self._margin else "undecided"


class FixedTest(SequentialTest):
    """A fixed test is looked at once, after a set number of boards, and so can be narrower.

    It is Student's t, with one typical difference added to the spread, so that a few boards that
    happen to agree do not pass for certainty.
    """

    @property
    def interval(self) -> tuple[float, float]:
        spread = self._squares - self._sum * self.mean + self._typical**2
        freedom = max(self.boards - 1, 1)
        bound = critical_value(_ERROR_RATE, freedom) * math.sqrt(spread / freedom / self.boards)
        return self.mean - bound, self.mean + bound
