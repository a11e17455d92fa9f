"""Number Coinche's cards, so that a set of them is one integer with a bit per card.

Each suit has a byte, from its weakest card up. Trumps have the lowest, so a suit is known by its
offset: 0, 8, 16 or 24. Seats are counted from the declarer, so the takers are 0 and 2.
"""

from collections.abc import Iterable

TRUMP_RANKS = ("7", "8", "Q", "K", "10", "A", "9", "J")
PLAIN_RANKS = ("7", "8", "9", "J", "Q", "K", "10", "A")
VALUES = (0, 0, 3, 4, 10, 11, 14, 20) + (0, 0, 0, 2, 3, 4, 10, 11) * 3

OFFSETS = (0, 8, 16, 24)
PACK = (1 << 32) - 1
KING_AND_QUEEN = 0b1100

SUIT_ORDERS = {trump: trump + "SHDC".replace(trump, "") for trump in "SHDC"}
NUMBERS = {
    trump: {
        rank + suit: offset + place
        for offset, suit in zip(OFFSETS, suits, strict=True)
        for place, rank in enumerate(PLAIN_RANKS if offset else TRUMP_RANKS)
    }
    for trump, suits in SUIT_ORDERS.items()
}
"""This gives each card's number, per trump."""


def bits_of(cards: Iterable[str], trump: str) -> int:
    numbers = NUMBERS[trump]
    return sum([1 << numbers[card] for card in cards])


def cards_in(bits: int) -> list[int]:
    return [card for card in range(bits.bit_length()) if bits >> card & 1]
