"""A test of whether differences average zero, which holds however often it is looked at.

It is Robbins's normal mixture, normalised by the sum of squares. If each difference is as likely
to be negative as positive, as between equal bots, the chance that the interval ever leaves out zero
is at most the error rate, however long the tails.
"""

import math
from typing import Literal

from arena.rating.student import critical_value

Verdict = Literal["a", "b", "even", "undecided"]

_ERROR_RATE = 0.05
# The bound is tightest at about ten times this many boards of the typical size.
_PRIOR_BOARDS = 10


class SequentialTest:
    def __init__(self, typical: float, margin: float) -> None:
        """`typical` is the rough size of one difference. It affects speed, and not validity."""
        self.boards = 0
        self._margin = margin
        self._sum = 0.0
        self._prior = self._squares = _PRIOR_BOARDS * typical**2

    def add(self, difference: float) -> None:
        self.boards += 1
        self._sum += difference
        self._squares += difference**2

    @property
    def mean(self) -> float:
        return self._sum / self.boards

    @property
    def interval(self) -> tuple[float, float]:
        bound = math.sqrt(self._squares * math.log(self._squares / self._prior / _ERROR_RATE**2))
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
        spread = self._squares - self._prior - self._sum * self.mean + self._prior / _PRIOR_BOARDS
        freedom = max(self.boards - 1, 1)
        bound = critical_value(_ERROR_RATE, freedom) * math.sqrt(spread / freedom / self.boards)
        return self.mean - bound, self.mean + bound
