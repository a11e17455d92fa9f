"""Draws whole deals that fit what one seat has seen.

The engine itself says which cards each play denies, so no duty is written down twice.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from arena.engine.cards import SEATS, Layout, Play
from arena.engine.deal import Deal
from arena.engine.game import Game
from arena.engine.shares import Lot, Random, Shares, Split

FACE_DOWN = 4
"""The pile after the four hands: whatever takes no part in play."""


class History(NamedTuple):
    """All that a seat has seen of one deal."""

    seat: int
    dealer: int
    dealt: tuple[str, ...]
    pickup: tuple[str, ...]
    moves: tuple[Play, ...]
    announcements: tuple[tuple[int, str], ...]


class Origin(NamedTuple):
    """How a deal reached its first trick: the cards as dealt, and the moves with none hidden."""

    layout: Layout
    before_play: tuple[Play, ...]


class Sampler:
    """Works out once where each hidden card may lie. A game adds what only its rules reveal."""

    def __init__(self, game: Game, history: History) -> None:
        self.game, self.history = game, history
        cards = set(game.pack.cards)
        self.plays = [move for move in history.moves if move[1] in cards]
        self.before_play = history.moves[: len(history.moves) - len(self.plays)]

        size = game.pack.hand_size
        self.sizes = [size, size, size, size, len(game.pack.cards) - 4 * size]
        self.known: list[list[str]] = [[] for _ in self.sizes]
        """The cards that are certain to have been in each pile, played or not."""
        self.hidden = list(game.pack.cards)
        self.denied: defaultdict[str, set[int]] = defaultdict(set)
        """The piles in which a hidden card cannot be."""

        self.place(history.seat, history.dealt)
        for seat, card in self.plays:
            if seat != history.seat:
                self.place(seat, [card])
        self._deduce()
        self._present = self._follow_play()
        self._shares = Shares(self.lots(self.hidden), self.room(), ())
        self._unplayed = [cards[:] for cards in self.known]
        for seat, card in self.plays:
            if seat != history.seat:
                self._unplayed[seat].remove(card)

    def draw(self, random: Random) -> tuple[Deal, Origin]:
        """A deal at the present decision, and how it began."""
        shares = self._share_out(random)
        deal = self._present.copy()
        for seat in SEATS:
            if seat != self.history.seat:
                deal.hands[seat] = self.game.pack.sort(self._unplayed[seat] + shares[seat])
        origin = self._origin(shares, random)
        self._adopt(deal, origin)
        return deal, origin

    def place(self, pile: int, cards: Iterable[str]) -> None:
        for card in cards:
            self.hidden.remove(card)
            self.known[pile].append(card)

    def deny(self, pile: int, cards: Iterable[str]) -> None:
        for card in cards:
            self.denied[card].add(pile)

    def room(self) -> Split:
        return tuple(size - len(known) for size, known in zip(self.sizes, self.known, strict=True))

    def open_to(self, card: str) -> frozenset[int]:
        return frozenset(range(len(self.sizes))) - self.denied[card]

    def lots(self, cards: Iterable[str]) -> list[Lot]:
        """The freest lot comes last, where it just fills the room that is left."""
        alike = defaultdict(list)
        for card in cards:
            alike[self.open_to(card)].append(card)
        lots = [Lot(cards, piles) for piles, cards in alike.items()]
        return sorted(lots, key=lambda lot: (len(lot.piles), len(lot.cards)))

    def _deduce(self) -> None:
        """Place or deny cards for reasons other than the duties of play."""

    def _share_out(self, random: Random) -> list[list[str]]:
        return self._shares.draw(random)

    def _origin(self, shares: list[list[str]], random: Random) -> Origin:
        *hands, blind = (
            tuple(self.game.pack.sort(known + share))
            for known, share in zip(self.known, shares, strict=True)
        )
        return Origin(Layout(tuple(hands), blind), self.before_play)

    def _adopt(self, deal: Deal, origin: Origin) -> None:
        """Set whatever hidden state the deal has besides its hands."""

    def _follow_play(self) -> Deal:
        """Replay the history with stand-ins for the hidden cards, noting what each play denies."""
        stand_ins = Shares(self.lots(self.hidden), self.room(), ()).draw(_steady)
        layout, before_play = self._origin(stand_ins, _steady)
        deal = self.game.new_deal(self.history.dealer, layout)
        for _, action in before_play:
            deal.force(action)
        for seat, card in self.plays:
            if seat != self.history.seat:
                self.deny(seat, deal.denied_by(card, self.hidden))
            deal.force(card)
        return deal


def _steady() -> float:
    return 0.0
