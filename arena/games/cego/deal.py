"""A deal of Cego: the auction, the exchange with the cego, and the rules of play."""

from collections.abc import Mapping

from arena.engine.cards import SEATS, Layout, Points, of_suit
from arena.engine.deal import Deal
from arena.engine.events import Events, moved, moved_face_down, picked_up
from arena.games.cego.auction import Auction, Contract
from arena.games.cego.cards import FOOL, MOND, ORDER, PACK, PAGAT, PIPS, TRUMP
from arena.games.cego.contracts import CONTRACTS, Exchange, Terms
from arena.games.cego.payments import Outcome

_HONOURS_DUE = (FOOL, MOND, PAGAT)


class CegoDeal(Deal):
    order = ORDER
    # Known once the auction is over.
    contract: Contract
    terms: Terms

    def __init__(self, dealer: int, layout: Layout) -> None:
        super().__init__(dealer, layout)
        self.cego = layout.blind
        self.kept: tuple[str, ...] = ()
        self.laid_away: tuple[str, ...] = ()
        self.shown: tuple[str, ...] = ()
        self.auction = Auction(self.eldest, self.eldest, "first round")
        self.phase = "auction"
        self._ask_for_bid()

    def face_up(self) -> Mapping[str, object]:
        contract = self.auction.contract
        return {"contract": contract and contract._asdict(), "shown": self.shown}

    def _before_play(self, action: str) -> Events:
        if self.phase == "auction":
            return self._bid(action)
        exchange = self.terms.exchange
        assert exchange is not None
        verb, card = action.split()
        return self._keep(card, exchange) if verb == "keep" else self._discard(card, exchange)

    def _ask_for_bid(self) -> None:
        self.turn = self.auction.turn
        self.legal = self.auction.legal(self.hands[self.turn])

    def _bid(self, action: str) -> Events:
        events = moved(self.turn, action)
        self.auction = self.auction.after(action)
        if self.auction.stage != "over":
            self._ask_for_bid()
            return events

        assert self.auction.contract is not None
        self.contract = self.auction.contract
        self.terms = CONTRACTS[self.contract.name]
        if self.terms.counts_cego:
            self.laid_away = self.cego
        if self.terms.saves_pagat:
            self.shown = (PAGAT,)
        if self.terms.exchange:
            self.phase, self.turn = "exchange", self.contract.seat
            self._ask_to_keep(self.terms.exchange)
        else:
            self._begin_play(self.contract.seat)
        return events

    def _ask_to_keep(self, exchange: Exchange) -> None:
        cards = exchange.keepable(self.hands[self.turn], self.kept)
        self.legal = [f"keep {card}" for card in cards]

    def _keep(self, card: str, exchange: Exchange) -> Events:
        declarer = self.turn
        events = self._put_down("keep", card, exchange.shown)
        self.kept += (card,)
        if len(self.kept) < exchange.keeps:
            self._ask_to_keep(exchange)
            return events

        self.laid_away = tuple(held for held in self.hands[declarer] if held not in self.kept)
        self.hands[declarer] = hand = PACK.sort(self.kept + self.cego)
        if len(hand) == PACK.hand_size:
            self._begin_play(declarer)
        else:
            if exchange.discards_trump is not None:
                trumps = of_suit(hand, TRUMP)
                hand = [trumps[exchange.discards_trump]] if trumps else list(self.cego)
            self.legal = [f"discard {held}" for held in hand]
        return (*events, picked_up(declarer, self.cego))

    def _discard(self, card: str, exchange: Exchange) -> Events:
        shown = exchange.discards_trump is not None and card[-1] == TRUMP
        events = self._put_down("discard", card, shown)
        self.hands[self.turn].remove(card)
        self.laid_away += (card,)
        self._begin_play(self.turn)
        return events

    def _put_down(self, verb: str, card: str, shown: bool) -> Events:
        if not shown:
            return moved_face_down(self.turn, verb, card)
        self.shown = tuple(PACK.sort((*self.shown, card)))
        return moved(self.turn, f"{verb} {card}")

    def _play(self, card: str) -> None:
        if card in self.shown:
            self.shown = tuple(other for other in self.shown if other != card)
        super()._play(card)

    def _playable(self, hand: list[str]) -> list[str]:
        led = self.trick[0][1][-1] if self.trick else None
        if self.terms.honours_due and len(self.tricks) < len(_HONOURS_DUE):
            return _careless_cards(hand, len(self.tricks), led)
        cards = (of_suit(hand, led) or of_suit(hand, TRUMP) or hand[:]) if led else hand[:]
        if not self.shown or self.turn != self.contract.seat:
            return cards
        must_lead_shown = not led and not self.terms.saves_pagat
        return [card for card in cards if (card in self.shown) == must_lead_shown] or cards

    def _decided_early(self) -> bool:
        lost_once = self.terms.lost_once
        return lost_once is not None and lost_once(self.contract.seat, self.tricks)

    def _settle(self) -> Points:
        seat, _, against_solo = self.contract
        piles = [self.pile(owner) for owner in SEATS]
        piles[seat] += self.laid_away
        return self.terms.pay(Outcome(seat, self.terms.stake + against_solo, self.tricks, piles))


def _careless_cards(hand: list[str], trick_number: int, led: str | None) -> list[str]:
    due, *due_later = _HONOURS_DUE[trick_number:]
    if due in hand:
        return [due]
    pips = [card for card in hand if card in PIPS]
    return (
        [card for card in of_suit(hand, TRUMP) if card not in due_later]
        or of_suit(pips, led)
        or pips
        or [card for card in hand if card[-1] != TRUMP]
    )
