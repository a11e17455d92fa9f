"""This module finds what bids reveal: a rung needs the Pagat, or pips of a certain shape."""

from collections.abc import Iterable, Sequence
from functools import cache
from operator import ge
from typing import NamedTuple

from arena.engine.cards import Play
from arena.games.cego.auction import Auction
from arena.games.cego.cards import PAGAT, SEATS

SIDE_SUITS = "SHDC"


class Shape(NamedTuple):
    """A shape counts a hand's pips, up to two, since no rung asks for more."""

    suits: int = 0
    longest: int = 0

    def with_suit(self, pips: int) -> "Shape":
        return Shape(min(2, self.suits + bool(pips)), min(2, max(self.longest, pips)))


_EXAMPLES = {
    Shape(0, 0): ("KS", "KH"),
    Shape(1, 1): ("7S", "KH"),
    Shape(1, 2): ("7S", "8S"),
    Shape(2, 1): ("7S", "4H"),
    Shape(2, 2): ("7S", "8S", "4H"),
}
ANY_SHAPE = frozenset(_EXAMPLES)
FULL_SHAPE = Shape(2, 2)
"""Most hands have this shape, which has the pips for every rung."""


def simplest(shape: Shape, wanted: frozenset[Shape]) -> Shape:
    """Return the full shape for one that is wanted however it grows, to leave fewer to count."""
    grown = (each for each in ANY_SHAPE if all(map(ge, each, shape)))
    return FULL_SHAPE if wanted.issuperset(grown) else shape


class Revealed(NamedTuple):
    auction: Auction
    """This is the auction after the moves."""
    shapes: Sequence[frozenset[Shape]]
    """Each seat was dealt one of its shapes."""
    pagat_seat: int | None


def revealed_by(eldest: int, moves: Iterable[Play]) -> Revealed:
    auction = Auction(eldest, eldest, "first round")
    shapes, pagat_seat = [ANY_SHAPE for _ in SEATS], None
    for seat, action in moves:
        if auction.stage == "over":
            break
        if action != "pass":
            shapes[seat] &= _shapes_allowing(auction, action, PAGAT)
            if not _shapes_allowing(auction, action):
                pagat_seat = seat
        auction = auction.after(action)
    return Revealed(auction, shapes, pagat_seat)


@cache
def _shapes_allowing(auction: Auction, action: str, *also_held: str) -> frozenset[Shape]:
    return frozenset(
        shape for shape, hand in _EXAMPLES.items() if action in auction.legal(hand + also_held)
    )
