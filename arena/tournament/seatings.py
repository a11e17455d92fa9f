"""Which bot plays which side at each table of a match."""

from collections.abc import Sequence
from itertools import permutations

from arena.engine.game import Sides
from arena.engine.keyed_random import KeyedRandom
from arena.records.match import Seating

# By the number of sides, a row per table. Each bot takes each side, and follows each other bot,
# equally often. Three sides need all six orders for that.
_TABLES = {
    2: ((0, 1), (1, 0)),
    3: ((0, 1, 2), (1, 2, 0), (2, 0, 1), (0, 2, 1), (2, 1, 0), (1, 0, 2)),
    4: ((0, 1, 3, 2), (1, 2, 0, 3), (2, 3, 1, 0), (3, 0, 2, 1)),
}


def tables_per_match(sides: Sides) -> int:
    return len(_TABLES[len(sides)])


def seating_of(sides: Sides, bots: Sequence[int]) -> Seating:
    """Return the seating in which these bots play the sides, in order."""
    by_seat = {seat: bot for side, bot in zip(sides, bots, strict=True) for seat in side}
    return tuple(bot for _, bot in sorted(by_seat.items()))


def seatings_of(sides: Sides, keyed: KeyedRandom) -> tuple[Seating, ...]:
    bots = range(len(sides))
    return _seatings(sides, bots if len(sides) == 2 else keyed.shuffled(bots, "seating"))


def is_fair(sides: Sides, bots: Sequence[str], seatings: Sequence[Seating]) -> bool:
    """Return whether a match's first tables could be these, under some secret."""

    def named(tables: Sequence[Seating]) -> list[list[str]]:
        return [[bots[bot] for bot in seating] for seating in tables[: len(seatings)]]

    orders = [(0, 1)] if len(sides) == 2 else permutations(range(len(sides)))
    return any(named(_seatings(sides, order)) == named(seatings) for order in orders)


def _seatings(sides: Sides, bots: Sequence[int]) -> tuple[Seating, ...]:
    return tuple(seating_of(sides, [bots[place] for place in row]) for row in _TABLES[len(sides)])
