"""What the games' cards have in common. A card is its name, and its suit is the last letter."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

SEATS = (0, 1, 2, 3)

Play = tuple[int, str]
"""A seat and its card or other action."""

Points = tuple[float, ...]
"""A number for each seat."""


class Trick(NamedTuple):
    """A finished trick: each seat and its card in the order played, and who won."""

    plays: tuple[Play, ...]
    winner: int


class Layout(NamedTuple):
    """One deal's cards as dealt. The blind is what no seat was given."""

    hands: tuple[tuple[str, ...], ...]
    blind: tuple[str, ...] = ()


class Pack:
    """A game's cards, in the order in which messages list them."""

    def __init__(self, cards: Iterable[str], hand_size: int) -> None:
        self.cards = tuple(cards)
        self.hand_size = hand_size
        self._position = {card: position for position, card in enumerate(self.cards)}

    def sort(self, cards: Iterable[str]) -> list[str]:
        return sorted(cards, key=self._position.__getitem__)

    def lay_out(self, shuffled: Sequence[str]) -> Layout:
        size = self.hand_size
        hands = (self.sort(shuffled[seat * size : (seat + 1) * size]) for seat in SEATS)
        return Layout(tuple(map(tuple, hands)), tuple(self.sort(shuffled[4 * size :])))


class CardOrder(NamedTuple):
    """How cards compare in a trick, and what they count. Strength orders cards of one suit."""

    trump: str | None
    strength: Mapping[str, int]
    value: Mapping[str, float]

    def beats(self, card: str, best: str) -> bool:
        """Whether `card` takes a trick that `best` was winning."""
        if card[-1] == best[-1]:
            return self.strength[card] > self.strength[best]
        return card[-1] == self.trump


def of_suit(cards: Iterable[str], suit: str | None) -> list[str]:
    return [card for card in cards if card[-1] == suit]


def partner_of(seat: int) -> int:
    return (seat + 2) % 4


def team_scores(winning_team: int | None) -> Points:
    """+1 and -1, or 0 all round for a draw. Team 0 is seats 0 and 2."""
    if winning_team is None:
        return (0, 0, 0, 0)
    return tuple(1 if seat % 2 == winning_team else -1 for seat in SEATS)


def team_ahead(first: float, second: float) -> int | None:
    return None if first == second else int(second > first)
