"""This module lays out each card's face, in a box 60 wide and 84 high."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.engine.faces import Emblem, Faces

_LEFT, _MIDDLE, _RIGHT = 28, 38.5, 49
# For each number, the heights of its pairs of pips and of its single ones.
_PIPS: dict[int, tuple[tuple[int, ...], tuple[int, ...]]] = {
    1: ((), (42,)),
    2: ((), (24, 60)),
    3: ((), (18, 42, 66)),
    4: ((22, 62), ()),
    5: ((22, 62), (42,)),
    6: ((18, 42, 66), ()),
    7: ((18, 42, 66), (30,)),
    8: ((18, 42, 66), (30, 54)),
    9: ((15, 33, 51, 69), (42,)),
    10: ((15, 33, 51, 69), (24, 60)),
}


class Face(NamedTuple):
    rank: str
    suit: str
    name: str
    has_emblem: bool
    """This says whether the rank has a shape, as a king has."""
    pips: Sequence[tuple[float, float]]
    """These are the pips' centres. A card with none shows its rank's shape, or else its rank."""


def face_of(card: str, faces: Faces) -> Face:
    rank, letter = card[:-1], card[-1]
    suit, emblem = faces.suits[letter], faces.ranks.get(rank, Emblem(rank))
    count = 1 if rank == "A" else int(rank) if rank.isdecimal() else 0
    pairs, singles = _PIPS.get(count if suit.has_pips and not emblem.shape else 0, ((), ()))
    pips = [*((x, y) for y in pairs for x in (_LEFT, _RIGHT)), *((_MIDDLE, y) for y in singles)]
    return Face(rank, letter, f"{emblem.name} of {suit.name}", bool(emblem.shape), pips)
