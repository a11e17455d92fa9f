"""A deal of Cego: the auction, the exchange with the cego, and the tricks."""

from collections.abc import Iterator, Mapping, Sequence

from arena.engine import Deal, Declaration, ScoreLine
from arena.engine.cards import Points, of_suit
from arena.engine.deal import Pile
from arena.engine.game import DealContext
from arena.engine.scoring import ends_after
from arena.games.cego.auction import Auction, Contract
from arena.games.cego.cards import (
    FOOL,
    HAND_SIZE,
    MOND,
    PACK,
    PAGAT,
    PIPS,
    SEATS,
    TRUMP,
    pile_worth,
)
from arena.games.cego.contracts import CONTRACTS, Exchange, Terms
from arena.games.cego.payments import Outcome

_HONOURS_DUE = (FOOL, MOND, PAGAT)


class CegoDeal(Deal):
    kept: tuple[str, ...] = ()
    laid_away: tuple[str, ...] = ()
    # Known once the auction is over.
    contract: Contract
    terms: Terms

    def __init__(self, context: DealContext) -> None:
        super().__init__(context)
        self.auction = Auction(self.eldest, self.eldest, "first round")

    @property
    def cego(self) -> tuple[str, ...]:
        return self.layout.blind

    def legal_actions(self, hand: list[str]) -> Sequence[str]:
        if self.phase != "play":
            return self.auction.legal(hand) if self.phase == "auction" else self._exchanges(hand)
        led = self.trick[0][1][-1] if self.trick else None
        if self.terms.honours_due and len(self.tricks) < len(_HONOURS_DUE):
            return _careless_cards(hand, len(self.tricks), led)
        cards = (of_suit(hand, led) or of_suit(hand, TRUMP) or hand[:]) if led else hand[:]
        if not self.shown or self.turn != self.contract.seat:
            return cards
        must_lead_shown = not led and not self.terms.saves_pagat
        return [card for card in cards if (card in self.shown) == must_lead_shown] or cards

    def public_action(self, action: str) -> str:
        return action if self.phase == "auction" or self._is_shown(action) else action.split()[0]

    def act(self, action: str) -> None:
        if self.phase == "auction":
            self._bid(action)
            return
        verb, card = action.split()
        if self._is_shown(action):
            self.shown = tuple(PACK.sort((*self.shown, card)))
        if verb == "keep":
            self._keep(card)
        else:
            self.hands[self.turn].remove(card)
            self.laid_away += (card,)
            self.phase = "play"

    def after_trick(self) -> None:
        if (lost_once := self.terms.lost_once) and lost_once(self.contract.seat, self.tricks):
            self.finish()

    def score(self) -> list[ScoreLine]:
        seat, _, against_solo = self.contract
        piles = [self.pile(owner) for owner in SEATS]
        piles[seat] += self.laid_away
        stake = self.terms.stake + against_solo
        return self.terms.pay(Outcome(seat, _in_words(self.contract), stake, self.tricks, piles))

    def board_score_lines(self, totals: Points) -> list[ScoreLine] | None:
        if (deals := self.number + 1) != self.options["deals"]:
            return None
        return [ends_after(deals), ScoreLine("A seat's score is the sum of its payments", totals)]

    def declaration(self) -> Declaration | None:
        if (contract := self.auction.contract) is None:
            return None
        is_made = self.points is not None and self.points[contract.seat] > 0
        has_declarer = CONTRACTS[contract.name].has_declarer
        return Declaration(contract.seat, contract.name, _in_words(contract), is_made, has_declarer)

    def running_count(self) -> Points:
        return tuple(pile_worth(self.pile(seat)) for seat in SEATS)

    def phase_title(self) -> str:
        if self.phase != "auction":
            return self.phase
        return "first round" if self.auction.stage == "first round" else "second round"

    def move_notes(self, seat: int, action: str) -> Iterator[str]:
        verb, _, card = action.partition(" ")
        if card:
            if card in self.shown:
                yield f"The {card} is shown to all"
            if verb == "keep" and self.laid_away:
                yield f"{{{seat}}} lays away its other {len(self.laid_away)} cards, face down"
        elif self.auction.stage == "opening":
            yield f"All passed the first round, so {{{self.eldest}}} must open the second"
        elif action == "solo":
            yield "That ends the first round, and in the second the others may bid against it"
        elif self.auction.stage == "over" and action not in PACK.positions:
            yield from self._contract_notes()

    def public_state(self) -> Mapping[str, object]:
        if (contract := self.auction.contract) is None:
            return {"contract": None, "shown": self.shown}
        seat, name, against_solo = contract
        terms = {"seat": seat, "name": name, "against_solo": against_solo}
        return {"contract": terms, "shown": self.shown}

    def aside(self) -> Pile:
        if self.kept and self.laid_away:
            return Pile("Laid away", PACK.sort(self.laid_away), seen_by=self.contract.seat)
        if self.phase != "play":
            return Pile("The cego", self.cego)
        use = "for the soloist" if self.terms.counts_cego else "not used"
        return Pile(f"The cego, {use}", self.cego)

    def _contract_notes(self) -> Iterator[str]:
        declarer, terms = f"{{{self.contract.seat}}}", self.terms
        if terms.has_declarer:
            yield f"{declarer} is the declarer, in {_in_words(self.contract)}"
        else:
            yield f"There is no declarer in {self.contract.name}, so each seat plays for itself"
        if terms.saves_pagat:
            yield f"The {PAGAT} is shown to all"
        if terms.counts_cego:
            yield "Nobody sees the cego, which counts for the declarer"
        elif not terms.exchange:
            yield "The cego is not used"

    @property
    def _exchange(self) -> Exchange:
        assert self.terms.exchange is not None
        return self.terms.exchange

    def _bid(self, action: str) -> None:
        self.auction = self.auction.after(action)
        if self.auction.stage != "over":
            self.turn = self.auction.turn
            return
        assert self.auction.contract is not None
        self.contract = self.auction.contract
        self.terms = CONTRACTS[self.contract.name]
        if self.terms.counts_cego:
            self.laid_away = self.cego
        if self.terms.saves_pagat:
            self.shown = (PAGAT,)
        self.phase, self.turn = "exchange" if self.terms.exchange else "play", self.contract.seat

    def _exchanges(self, hand: list[str]) -> list[str]:
        exchange = self._exchange
        if len(self.kept) < exchange.keeps:
            return [f"keep {card}" for card in exchange.keepable(hand, self.kept)]
        if exchange.discards_trump is not None:
            trumps = of_suit(hand, TRUMP)
            hand = [trumps[exchange.discards_trump]] if trumps else list(self.cego)
        return [f"discard {card}" for card in hand]

    def _is_shown(self, action: str) -> bool:
        if action.startswith("keep"):
            return self._exchange.shown
        return self._exchange.discards_trump is not None and action[-1] == TRUMP

    def _keep(self, card: str) -> None:
        self.kept += (card,)
        if len(self.kept) == self._exchange.keeps:
            declarer = self.turn
            self.laid_away = tuple(held for held in self.hands[declarer] if held not in self.kept)
            self.hands[declarer] = list(self.kept)
            self.pick_up(declarer, self.cego)
            if len(self.hands[declarer]) == HAND_SIZE:
                self.phase = "play"


def _in_words(contract: Contract) -> str:
    return contract.name + " against a solo" * contract.against_solo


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
