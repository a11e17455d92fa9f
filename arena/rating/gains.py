"""What the sums of a bot's gains say, in points per deal."""

import math
from collections.abc import Sequence

from arena.rating.anytime import bound_on_sum
from arena.records.audit import Gain, Gains

_STAKES_PER_TYPICAL_GAIN = 4


def gains_of(gains: Sequence[float], stakes: float, side: int) -> Gains:
    """Return the sums of one process, given its gain in each turn and the size of its side."""
    turns, total, squares = len(gains), sum(gains), sum(each**2 for each in gains)
    by_process = (min(turns, 1), total**2, total * turns, turns**2)
    return Gains(turns / side, turns, total, squares, stakes, *by_process)


def gain_in(gains: Gains, error_rate: float) -> Gain:
    """Return the mean with an interval that holds however often it is looked at."""
    if not gains.turns:
        return Gain(0, -math.inf, math.inf)
    bound = bound_on_sum(_squares(gains), _typical(gains), error_rate)
    return Gain(*((gains.total + each) / gains.deals for each in (0, -bound, bound)))


def standard_errors(gains: Gains, over: Gains | None = None) -> float:
    """Return how far the mean is above zero, or above the mean of other gains."""
    both = [(gains, 1), *([(over, -1)] if over else [])]
    if not all(each.turns for each, _ in both):
        return 0.0
    variance = sum((_squares(each) + _typical(each) ** 2) / each.deals**2 for each, _ in both)
    return sum(sign * each.total / each.deals for each, sign in both) / math.sqrt(variance)


def _typical(gains: Gains) -> float:
    return gains.stakes / gains.turns / _STAKES_PER_TYPICAL_GAIN or 1.0


def _squares(gains: Gains) -> float:
    """Return the sum of squares, which is more if whole processes differ in their strength."""
    mean, count = gains.total / gains.turns, gains.processes
    spread = gains.total_squares - 2 * mean * gains.total_by_turns + mean**2 * gains.turn_squares
    return max(gains.squares, spread * count / max(count - 1, 1))
