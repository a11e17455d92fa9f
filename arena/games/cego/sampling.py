"""Cego's sampler, which knows what bids reveal and guesses each face-down exchange.

A rung needs the Pagat, or pips of a certain shape, so a bid for it says something of the hand.

After another seat's exchange, its pile is the hand with which it began play, `_FACE_DOWN` is what
it laid away, and `_DISCARD` is its discard wherever the rules say something about that card.
"""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from operator import contains, ge
from typing import NamedTuple

from arena.engine.cards import Layout, Play, of_suit
from arena.engine.deal import Deal
from arena.engine.hand_sampler import HandSampler
from arena.engine.sampling import Origin, Random
from arena.engine.shares import Lot, Shares, Split
from arena.games.cego.auction import Auction
from arena.games.cego.cards import ORDER, PAGAT, PIPS, SEATS, TRUMP
from arena.games.cego.contracts import LADDER, Exchange
from arena.games.cego.deal import CegoDeal

SIDE_SUITS = "SHDC"

_FACE_DOWN, _DISCARD = 4, 5
_TRIES_BEFORE_COUNTING = 25


class Shape(NamedTuple):
    """A hand's pips, counted up to two, since no rung asks for more."""

    suits: int = 0
    longest: int = 0

    def with_suit(self, pips: int) -> "Shape":
        return Shape(min(2, self.suits + bool(pips)), min(2, max(self.longest, pips)))


_EXAMPLES = {
    Shape(0, 0): ("KS", "KH"),
    Shape(1, 1): ("7S", "KH"),
    Shape(1, 2): ("7S", "8S"),
    Shape(2, 1): ("7S", "4H"),
    Shape(2, 2): ("7S", "8S", "4H"),
}
ANY_SHAPE = frozenset(_EXAMPLES)
FULL_SHAPE = Shape(2, 2)
"""The shape of most hands, which has the pips for every rung."""


def _simplest(shape: Shape, wanted: frozenset[Shape]) -> Shape:
    """Return the full shape for one that is wanted however it grows, to leave fewer to count."""
    grown = (each for each in ANY_SHAPE if all(map(ge, each, shape)))
    return FULL_SHAPE if wanted.issuperset(grown) else shape


class Revealed(NamedTuple):
    auction: Auction
    """The auction after the moves."""
    shapes: Sequence[frozenset[Shape]]
    """For each seat, the shapes that it may have been dealt."""
    pagat_seat: int | None


def _revealed_by(eldest: int, moves: Iterable[Play]) -> Revealed:
    auction = Auction(eldest, eldest, "first round")
    shapes, pagat_seat = [ANY_SHAPE for _ in SEATS], None
    for seat, action in moves:
        if auction.stage == "over":
            break
        if action != "pass":
            shapes[seat] &= _shapes_allowing(auction, action, PAGAT)
            if not _shapes_allowing(auction, action):
                pagat_seat = seat
        auction = auction.after(action)
    return Revealed(auction, shapes, pagat_seat)


@cache
def _shapes_allowing(auction: Auction, action: str, *also_held: str) -> frozenset[Shape]:
    return frozenset(
        shape for shape, hand in _EXAMPLES.items() if action in auction.legal(hand + also_held)
    )


_Shapes = tuple[Shape, ...]


class CegoSampler(HandSampler):
    def _deduce(self) -> None:
        history = self.history
        auction, shapes, pagat_seat = _revealed_by((history.dealer + 1) % 4, history.moves)
        self._exchange: Exchange | None = None
        """The exchange, if another seat has made it."""
        self._dealt_pips = [
            (seat, [card for card in self.known[seat] if card in PIPS]) for seat in SEATS
        ]
        """For each seat, the pile that hides the rest of its dealt hand, and its known pips."""

        self.place(_FACE_DOWN, history.pickup)
        contract = auction.contract if auction.stage == "over" else None
        if contract and contract.name in LADDER and contract.seat != history.seat:
            self._deduce_exchange(contract.seat, LADDER[contract.name])
        if pagat_seat is not None and PAGAT in self.hidden:
            self.place(pagat_seat, [PAGAT])
        self._wanted = {
            seat: shapes[seat]
            for seat in SEATS
            if seat != history.seat and shapes[seat] != ANY_SHAPE
        }

    def _deduce_exchange(self, declarer: int, exchange: Exchange) -> None:
        self._declarer, self._exchange = declarer, exchange
        self._shown_kept = self._named("keep")
        self.place(declarer, [card for card in self._shown_kept if card in self.hidden])
        # Pips matter only from one-pip up, and there the kept cards are shown.
        self._dealt_pips[declarer] = _FACE_DOWN, [card for card in self._shown_kept if card in PIPS]
        if exchange.discards_trump is None:
            return

        self.sizes[_FACE_DOWN] -= 1
        self.sizes.append(1)
        self.known.append([])
        self.place(_DISCARD, self._named("discard"))
        trumps = of_suit(self.hidden, TRUMP)
        if not self.known[_DISCARD]:  # The cego had no trump.
            self.deny(_DISCARD, trumps)
            self.deny(declarer, trumps)
            return
        [discard] = self.known[_DISCARD]
        for trump in trumps:
            pair = sorted((discard, trump), key=ORDER.strength.__getitem__)
            if pair[exchange.discards_trump] != discard:
                self.deny(declarer, [trump])

    def _named(self, verb: str) -> list[str]:
        return [
            action.split()[1] for _, action in self.before_play if action.startswith(f"{verb} ")
        ]

    def _share_out(self, random: Random) -> list[list[str]]:
        """Draw uniformly, first by retrying, which is cheap, and then by exact counting."""
        skipped_a_rung = any(FULL_SHAPE not in shapes for shapes in self._wanted.values())
        for _ in range(0 if skipped_a_rung else _TRIES_BEFORE_COUNTING):
            shares = super()._share_out(random)
            if all(self._shape(seat, shares) in self._wanted[seat] for seat in self._wanted):
                return shares
        return self._counted_shares.draw(random)

    def _shape(self, seat: int, shares: list[list[str]]) -> Shape:
        pile, known = self._dealt_pips[seat]
        suits = [card[-1] for card in known + shares[pile] if card in PIPS]
        shape = Shape()
        for suit in SIDE_SUITS:
            shape = shape.with_suit(suits.count(suit))
        return shape

    @cached_property
    def _counted_shares(self) -> Shares[_Shapes]:
        """Share out the pips first, suit by suit, and follow each bidder's shape as it grows."""
        lots = []
        for suit in SIDE_SUITS:
            pips = [card for card in of_suit(self.hidden, suit) if card in PIPS]
            # No rule tells two hidden pips of one suit apart.
            lots.append(Lot(pips, self.open_to(pips[0]) if pips else frozenset()))
        lots += self.lots(card for card in self.hidden if card not in PIPS)
        sources = []
        for seat, wanted in self._wanted.items():
            pile, pips = self._dealt_pips[seat]
            sources.append((pile, [len(of_suit(pips, suit)) for suit in SIDE_SUITS], wanted))

        @cache
        def note(shapes: _Shapes, index: int, split: Split) -> _Shapes | None:
            if index >= len(SIDE_SUITS):
                return ()
            grown = tuple(
                _simplest(shape.with_suit(known[index] + split[pile]), wanted)
                for shape, (pile, known, wanted) in zip(shapes, sources, strict=True)
            )
            if index < len(SIDE_SUITS) - 1:
                return grown
            return () if all(map(contains, self._wanted.values(), grown)) else None

        return Shares(lots, self.room(), tuple(Shape() for _ in sources), note)

    def _origin(self, shares: list[list[str]], random: Random) -> Origin:
        exchange = self._exchange
        if exchange is None:
            return super()._origin(shares, random)
        declarer = self._declarer
        piles = [known + share for known, share in zip(self.known, shares, strict=True)]
        away = piles[_FACE_DOWN]
        if exchange.discards_trump is None:
            discards = _take(away, exchange.keeps - 1, random)
        else:
            discards = piles[_DISCARD]
        taken_up = piles[declarer] + discards
        kept = self._shown_kept or _take(taken_up[:], exchange.keeps, random)
        piles[declarer] = away + kept

        sort = self.game.pack.sort
        hands = tuple(tuple(sort(piles[seat])) for seat in SEATS)
        cego = tuple(sort(card for card in taken_up if card not in kept))
        actions = [f"keep {card}" for card in kept] + [f"discard {card}" for card in discards]
        bids = self.before_play[: -len(actions)]
        return Origin(Layout(hands, cego), (*bids, *((declarer, action) for action in actions)))

    def _adopt(self, deal: Deal, origin: Origin) -> None:
        assert isinstance(deal, CegoDeal)
        if self._exchange is not None:
            count = self._exchange.keeps
            cards = [action.split()[1] for _, action in origin.moves[1 - 2 * count :]]
            deal.kept = tuple(cards[:count])
            dealt = origin.layout.hands[self._declarer]
            deal.laid_away = (*(card for card in dealt if card not in deal.kept), *cards[count:])
        elif deal.phase == "play" and deal.terms.counts_cego:
            deal.laid_away = deal.cego


def _take(cards: list[str], count: int, random: Random) -> list[str]:
    return [cards.pop(int(random() * len(cards))) for _ in range(count)]
