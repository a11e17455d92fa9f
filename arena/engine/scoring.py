"""This module holds a deal's score as lines that add up to it, and puts them into words."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arena.engine.cards import Points
from arena.engine.game import Sides


class ScoreLine(NamedTuple):
    """A score line gives one reason for a deal's points. The points are the sum of its lines."""

    text: str
    """In the text, `{0}` stands for the name of seat 0, and so on."""
    points: Sequence[float] = ()
    """There is one number per seat, or none if the line only explains."""


def points_of(lines: Iterable[ScoreLine], seats: int) -> Points:
    rows = [line.points for line in lines if line.points]
    if len(rows) == 1:
        return tuple(rows[0])
    return tuple(map(sum, zip(*rows, strict=True))) if rows else (0,) * seats


def win_or_lose(sides: Sides, winning_side: int | None) -> Points:
    """Return +1 for each seat of the winning side and -1 for the rest, or 0 all round if none."""
    winners = () if winning_side is None else sides[winning_side]
    seats = range(sum(map(len, sides)))
    return tuple(1 if seat in winners else -1 if winners else 0 for seat in seats)


def side_ahead(first: float, second: float) -> int | None:
    """Return which of two sides has more, as 0 or 1, or None if they are level."""
    return None if first == second else int(second > first)


def in_words(lines: Iterable[ScoreLine], sides: Sides, names: Sequence[str]) -> list[str]:
    """Return a sentence per line, in which the seats are called by these names."""
    sentences = []
    for text, points in lines:
        text = re.sub(rf"\{{([0-{len(names) - 1}])\}}", lambda seat: names[int(seat[1])], text)
        shares = [
            f"{points[side[0]]:g} to {' and '.join(names[seat] for seat in side)}"
            for side in sides
            if points and points[side[0]]
        ]
        sentences.append(f"{text}: {'; '.join(shares) or 'no points'}." if points else f"{text}.")
    return sentences
