"""Quick and exact sampling for the bundled games, in which no card is drawn during play.

The engine itself says which cards each play denies, so no duty is written down twice.
"""

from collections import defaultdict
from collections.abc import Iterable

from arena.engine.cards import Layout
from arena.engine.deal import Deal
from arena.engine.probing import denied_by
from arena.engine.sampling import History, Origin, Random, Sampler
from arena.engine.shares import Lot, Shares, Split


class HandSampler(Sampler):
    """A sampler that works out once where each hidden card may lie.

    Its piles are the hands, and after them one for the cards that take no part in play. A game adds
    what only its own rules reveal.
    """

    def __init__(self, history: History) -> None:
        super().__init__(history)
        self.game = game = history.game
        self.plays = tuple(move for move in history.moves if move[1] in game.pack.positions)
        self.before_play = history.moves[: len(history.moves) - len(self.plays)]

        self.seats = game.seats
        self.sizes = [len(history.dealt) for _ in self.seats]
        self.sizes.append(len(game.pack.cards) - sum(self.sizes))
        self.known: list[list[str]] = [[] for _ in self.sizes]
        """The cards that are certain to have been in each pile, whether played or not."""
        self.hidden = list(game.pack.cards)
        self.denied: defaultdict[str, set[int]] = defaultdict(set)
        """The piles in which each hidden card cannot be."""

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
        shares = self._share_out(random)
        deal = self._present.copy()
        for seat in self.seats:
            if seat != self.history.seat:
                deal.hands[seat] = self.game.pack.sort(self._unplayed[seat] + shares[seat])
        deal.layout, before_play = origin = self._origin(shares, random)
        self._adopt(deal, origin)
        return deal, Origin(deal.layout, before_play + self.plays)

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
        """Group the cards by their possible piles. The freest come last, and fill what is left."""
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
        """Return how a deal with these shares reached its first trick."""
        *hands, blind = (
            tuple(self.game.pack.sort(known + share))
            for known, share in zip(self.known, shares, strict=True)
        )
        return Origin(Layout(tuple(hands), blind), self.before_play)

    def _adopt(self, deal: Deal, origin: Origin) -> None:
        """Set whatever hidden state the deal has besides its hands."""

    def _follow_play(self) -> Deal:
        """Replay the history with stand-ins for the hidden cards, noting what each play denies."""
        stand_ins = Shares(self.lots(self.hidden), self.room(), ()).draw(_always_zero)
        layout, before_play = self._origin(stand_ins, _always_zero)
        deal = self.history.begin_deal(layout)
        for _, action in before_play:
            deal.force(action)
        for seat, card in self.plays:
            if seat != self.history.seat:
                self.deny(seat, denied_by(deal, card, self.hidden))
            deal.force(card)
        return deal


def _always_zero() -> float:
    return 0.0
