"""Guesses of the other seat's cards and the stock.

The stock is empty before anyone must follow suit, so a play reveals no more than its own cards.
"""

from collections.abc import Callable, Iterator, Sequence

from arena.engine import History, Sampler
from arena_schnapsen.cards import HAND_SIZE, PACK

_DRAWS = 5


class SchnapsenSampler(Sampler):
    """A sampler that fills the shuffled pack's places: both hands, then the stock from its top."""

    def __init__(self, history: History) -> None:
        super().__init__(history)
        turned_up = history.announcements[0][1].split()[1]
        own, other = self._places(history.seat), self._places(1 - history.seat)
        drawn = list(history.pickup)
        exchanger = next((seat for seat, action in history.moves if action == "exchange"), None)
        if exchanger == history.seat:
            drawn.remove(turned_up)
        self._known = dict(zip(own, (*history.dealt, *drawn), strict=False))
        # The bottom card began as this one, even if the jack was drawn from there in the end.
        self._known[len(PACK.cards) - 1] = turned_up

        self._candidates: dict[str, list[int]] = {}
        """The places in which each card that the other seat has revealed may have been."""
        for card, tricks in self._revealed(jack=f"J{turned_up[-1]}"):
            if card not in self._known.values():
                self._candidates.setdefault(card, other[: HAND_SIZE + tricks])

    def guess(self, random: Callable[[], float]) -> tuple[list[str], Sequence[tuple[int, str]]]:
        cards = dict(self._known)
        # The earliest come first, as they have the fewest places.
        for card, places in self._candidates.items():
            free = [place for place in places if place not in cards]
            cards[free[int(random() * len(free))]] = card
        rest = sorted((c for c in PACK.cards if c not in cards.values()), key=lambda _: random())
        pack = [cards.get(place) or rest.pop() for place in range(len(PACK.cards))]
        return pack, self.history.moves

    def _places(self, seat: int) -> list[int]:
        """Return the places from which a seat has had its cards, in order."""
        draws = enumerate(self.history.tricks[:_DRAWS])
        from_stock = [2 * (HAND_SIZE + number) + (trick.winner != seat) for number, trick in draws]
        return [*range(seat * HAND_SIZE, (seat + 1) * HAND_SIZE), *from_stock]

    def _revealed(self, jack: str) -> Iterator[tuple[str, int]]:
        """Yield each card that the other seat must have held, and after how many tricks."""
        cards_played = 0
        for seat, action in self.history.moves:
            if seat != self.history.seat:
                suit = action[-1]
                held = {"exchange": [jack], f"marriage {suit}": [f"K{suit}", f"Q{suit}"]}
                yield from ((card, cards_played // 2) for card in held.get(action, [action]))
            cards_played += action != "exchange"
