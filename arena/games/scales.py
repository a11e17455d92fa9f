"""Rough sizes of each game's results, and of its boards between sensible bots."""

from typing import NamedTuple


class Scale(NamedTuple):
    score: float
    """A typical difference between two close bots' scores on one duplicate board."""
    points: float
    """The same, for their points."""
    worst_loss: float
    """A difference in points that no loss on one board is likely to pass."""
    decisions: int
    """That bots are asked for, on one board at one table."""
    stored_bytes: int


SCALES = {
    "coch": Scale(score=1, points=2, worst_loss=19, decisions=32, stored_bytes=260),
    "coinche": Scale(score=1, points=400, worst_loss=2500, decisions=430, stored_bytes=3000),
    "cego": Scale(score=40, points=40, worst_loss=240, decisions=160, stored_bytes=1300),
}
