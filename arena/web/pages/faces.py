"""What is drawn on each card, in a box 60 wide and 84 high. templates/cards.html has the shapes."""

import re
from typing import NamedTuple

_SUITS = {
    "S": "spades",
    "H": "hearts",
    "D": "diamonds",
    "C": "clubs",
    "T": "trumps",
    "F": "figures",
    "J": "jokers",
}
_COURTS = {"J": "jack", "V": "valet", "C": "cavalier", "Q": "queen", "K": "king"}
_SYMBOLS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}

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
    court: str | None
    pips: list[tuple[float, float]]
    """Their centres. A court or a trump has none."""


def face_of(card: str) -> Face:
    rank, suit = card[:-1], _SUITS[card[-1]]
    court = _COURTS.get(rank)
    name = f"{court or ('ace' if rank == 'A' else rank)} of {suit}"
    if court or suit == "trumps":
        return Face(rank, suit, name, court, [])
    pairs, singles = _PIPS[1 if rank == "A" else int(rank)]
    pips = [(x, y) for y in pairs for x in (_LEFT, _RIGHT)]
    return Face(rank, suit, name, None, [*pips, *((_MIDDLE, y) for y in singles)])


def with_symbols(words: str) -> str:
    """`keep 10H` becomes `keep 10♥`, and `80 S, coinched` becomes `80 ♠, coinched`."""
    return re.sub(r"[SHDC]\b", lambda letter: _SYMBOLS[letter[0]], words)
