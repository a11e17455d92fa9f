"""A deal of Coinche: the auction, the duties to follow and trump, and belote."""

from collections.abc import Mapping, Sequence

from arena.engine.cards import Layout, Points, of_suit, partner_of
from arena.engine.deal import Deal
from arena.engine.events import Events, announced, moved
from arena.games.coinche.auction import Auction
from arena.games.coinche.cards import ORDERS
from arena.games.coinche.scoring import LAST_TRICK, score_deal


class CoincheDeal(Deal):
    def __init__(self, dealer: int, layout: Layout) -> None:
        super().__init__(dealer, layout)
        self.order = ORDERS[None]
        self.auction = Auction(self.eldest)
        self.phase, self.turn, self.legal = "auction", self.eldest, self.auction.legal()
        self._belote_team: int | None = None
        self._belote_cards: tuple[str, ...] = ()

    def face_up(self) -> Mapping[str, object]:
        contract = self.auction.contract
        return {"contract": contract and contract._asdict()}

    def _before_play(self, action: str) -> Events:
        events = moved(self.turn, action)
        self.auction = auction = self.auction.after(action)
        if auction.stage != "over":
            self.turn, self.legal = auction.turn, auction.legal()
        elif auction.contract is None:
            self._finish((0, 0, 0, 0))
        else:
            self.order = ORDERS[auction.contract.trump]
            self.find_belote(self.hands)
            self._begin_play(self.eldest)
        return events

    def find_belote(self, dealt: Sequence[Sequence[str]]) -> None:
        """Note who was dealt the king and queen of trumps, if trumps are known."""
        self._belote_team, self._belote_cards = None, ()
        king, queen = f"K{self.order.trump}", f"Q{self.order.trump}"
        for seat, hand in enumerate(dealt):
            if king in hand and queen in hand:
                self._belote_team, self._belote_cards = seat % 2, (king, queen)

    def _announcements(self, seat: int, card: str) -> Events:
        if card not in self._belote_cards:
            return ()
        holds_other = any(other in self.hands[seat] for other in self._belote_cards)
        return (announced(seat, "belote" if holds_other else "rebelote"),)

    def _playable(self, hand: list[str]) -> list[str]:
        if not self.trick:
            return hand[:]
        led, trump = self.trick[0][1][-1], self.order.trump
        winner, best = self._winning
        if led != trump:
            if followers := of_suit(hand, led):
                return followers
            if winner == partner_of(self.turn):
                return hand[:]
        trumps = of_suit(hand, trump)
        return [card for card in trumps if self.order.beats(card, best)] or trumps or hand[:]

    def _settle(self) -> Points:
        contract = self.auction.contract
        assert contract is not None
        takers = (contract.seat, partner_of(contract.seat))
        pile = self.pile(*takers)
        trick_points = int(sum(self.order.value[card] for card in pile))
        trick_points += LAST_TRICK * (self.tricks[-1].winner in takers)
        all_tricks = len(pile) == 4 * len(self.tricks)
        points, self.winning_team = score_deal(
            contract, trick_points, all_tricks, self._belote_team
        )
        return points
