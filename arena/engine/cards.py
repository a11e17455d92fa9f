"""Cards and tricks. A card is its name, and its printed suit is the last letter."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

MAX_SEATS = 6

Play = tuple[int, str]
"""A seat, and its card or other action."""

Points = tuple[float, ...]
"""One number per seat."""


class Trick(NamedTuple):
    """A finished trick: each seat and its card in the order played, and the winning seat."""

    plays: tuple[Play, ...]
    winner: int


class Layout(NamedTuple):
    """One deal's cards as dealt. Those that no seat got are a blind or a stock."""

    hands: tuple[tuple[str, ...], ...]
    blind: tuple[str, ...] = ()
    """Undealt cards whose order means nothing, sorted."""
    stock: tuple[str, ...] = ()
    """Undealt cards as they were shuffled, the top card first."""


class Pack:
    """A game's `cards`, in the order in which messages list them. A card may be there twice."""

    def __init__(self, cards: Iterable[str]) -> None:
        self.cards = tuple(cards)
        self.positions = {card: position for position, card in enumerate(self.cards)}

    def sort(self, cards: Iterable[str]) -> list[str]:
        """Return these cards in the pack's order."""
        return sorted(cards, key=self.positions.__getitem__)


class CardOrder(NamedTuple):
    """How cards compare in a trick, and what they count. A game may override `beats`.

    strength: each card's place in its suit, where the higher wins.
    value: each card's points.
    suits: the suit of each card that does not count as its printed one, such as a jack that
        joins the trumps. Give that card a strength that fits its new suit.
    """

    trump: str | None
    strength: Mapping[str, int]
    value: Mapping[str, float]
    suits: Mapping[str, str] = {}

    def suit(self, card: str) -> str:
        return self.suits.get(card) or card[-1]

    def beats(self, card: str, best: str) -> bool:
        """Return whether `card` takes a trick that `best` was winning."""
        if self.suits:
            suit, winning = self.suit(card), self.suit(best)
        else:
            suit, winning = card[-1], best[-1]
        if suit == winning:
            return self.strength[card] > self.strength[best]
        return suit == self.trump


def of_suit(cards: Iterable[str], suit: str | None) -> list[str]:
    found = []
    for card in cards:  # In Python 3.11 a comprehension costs one more call.
        if card[-1] == suit:
            found.append(card)
    return found
