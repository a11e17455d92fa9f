"""Which bot plays which side at each table of a match."""

from collections.abc import Sequence

from arena.engine.game import Sides
from arena.engine.keyed_random import KeyedRandom
from arena.records.match import Seating


def _rotations(*row: int) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple((bot + step) % len(row) for bot in row) for step in range(len(row)))


# By the number of sides, a row per table. Each bot takes each side, and follows each other bot,
# equally often: they are Williams's balanced Latin squares, of which an odd number needs two.
_TABLES = {
    2: _rotations(0, 1),
    3: (*_rotations(0, 1, 2), (0, 2, 1), (2, 1, 0), (1, 0, 2)),
    4: _rotations(0, 1, 3, 2),
    5: (*_rotations(0, 1, 4, 2, 3), *_rotations(3, 2, 4, 1, 0)),
    6: _rotations(0, 1, 5, 2, 4, 3),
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

    order: Sequence[int] = range(len(sides))
    if seatings and len(sides) > 2:  # The first table says which order the secret gave.
        first = sorted(zip(_TABLES[len(sides)][0], sides, strict=True))
        order = [seatings[0][side[0]] for _, side in first]
    has_each_bot = sorted(bots[bot] for bot in order) == sorted(bots)
    return has_each_bot and named(_seatings(sides, order)) == named(seatings)


def _seatings(sides: Sides, bots: Sequence[int]) -> tuple[Seating, ...]:
    return tuple(seating_of(sides, [bots[place] for place in row]) for row in _TABLES[len(sides)])
