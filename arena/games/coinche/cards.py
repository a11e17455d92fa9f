"""Coinche's 32 cards, and how they rank and count under each trump."""

from arena.engine.cards import CardOrder, Pack

SUITS = "SHDC"
_RANKS = ("7", "8", "9", "10", "J", "Q", "K", "A")

# Each rank's value, from the weakest to the strongest.
_PLAIN = {"7": 0, "8": 0, "9": 0, "J": 2, "Q": 3, "K": 4, "10": 10, "A": 11}
_TRUMP = {"7": 0, "8": 0, "Q": 3, "K": 4, "10": 10, "A": 11, "9": 14, "J": 20}

PACK = Pack(rank + suit for suit in SUITS for rank in _RANKS)


def _order(trump: str | None) -> CardOrder:
    strengths, values = {}, {}
    for suit in SUITS:
        for strength, (rank, value) in enumerate((_TRUMP if suit == trump else _PLAIN).items(), 1):
            strengths[rank + suit] = strength
            values[rank + suit] = value
    return CardOrder(trump, strengths, values)


ORDERS = {trump: _order(trump) for trump in (None, *SUITS)}
