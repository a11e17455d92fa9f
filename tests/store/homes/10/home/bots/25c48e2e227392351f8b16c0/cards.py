"""These functions read card names. A name is a rank followed by one suit letter."""

from collections.abc import Iterable


def rank_of(card: str) -> str:
    return card[:-1]


def suit_of(card: str) -> str:
    return card[-1]


def of_suit(cards: Iterable[str], suit: str | None) -> list[str]:
    return [card for card in cards if suit_of(card) == suit]
