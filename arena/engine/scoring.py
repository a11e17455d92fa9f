"""A score as lines that add up to it, and those lines in words."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from arena.engine.cards import Points
from arena.engine.game import Game, Sides


class ScoreLine(NamedTuple):
    """One reason for a deal's points or a board's scores, which are the sum of their lines.

    text: the reason. `{0}` stands for the name of seat 0, and so on.
    points: a number for each seat, the same for partners. Higher is better. Leave it out if the
        line only explains.
    """

    text: str
    points: Sequence[float] = ()


def points_of(lines: Iterable[ScoreLine], seats: int) -> Points:
    rows = [line.points for line in lines if line.points]
    if len(rows) == 1:
        return tuple(rows[0])
    return tuple(map(sum, zip(*rows, strict=True))) if rows else (0,) * seats


def ends_after(deals: int) -> ScoreLine:
    """Return the line which says that a board has had its fixed number of deals."""
    length = "one deal" if deals == 1 else f"{deals} deals"
    return ScoreLine(f"The board ends because it lasts only {length}")


def win_or_lose(sides: Sides, winning_side: int | None) -> Points:
    """Return +1 for each seat of the winning side and -1 for the rest, or 0 all round if none."""
    winners = () if winning_side is None else sides[winning_side]
    seats = range(sum(map(len, sides)))
    return tuple(1 if seat in winners else -1 if winners else 0 for seat in seats)


def side_ahead(first: float, second: float) -> int | None:
    """Return which of two sides has more, as 0 or 1, or None if they are level."""
    return None if first == second else int(second > first)


def forfeit_lines(
    game: Game, played: Points, counted: Points, faulted: Collection[int]
) -> list[ScoreLine]:
    """Return the lines that lead from the scores that were played to, to those that count."""
    lines = []
    for side in game.sides:
        before, after = played[side[0]], counted[side[0]]
        names = " and ".join(f"{{{seat}}}" for seat in side)
        change = f"{after:g} in place of {before:g}" if after != before else f"still {after:g}"
        if any(seat in faulted for seat in side):
            cost = f"A fault forfeits the board, for {game.forfeit:g} at best"
            lines.append(ScoreLine(f"{cost}, so the score of {names} is {change}"))
        elif after != before:
            lines.append(ScoreLine(f"The opponents forfeit, so the score of {names} is {change}"))
    return lines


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
