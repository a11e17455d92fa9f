"""Rough sizes of each game's results, for comparing two bots."""

from typing import NamedTuple


class Scale(NamedTuple):
    score: float
    """A typical difference between two close bots' scores on one duplicate board."""
    points: float
    """The same, for their points."""
    rout: float
    """A difference in points that no loss on one board is likely to pass."""


SCALES = {
    "coch": Scale(score=1, points=2, rout=19),
    "coinche": Scale(score=1, points=400, rout=2500),
    "cego": Scale(score=40, points=40, rout=240),
}
