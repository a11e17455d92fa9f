"""This module plays a deal of Coinche: the auction, the duties to follow and trump, and belote."""

from collections.abc import Mapping, Sequence

from arena.engine import Deal, Declaration, ScoreLine
from arena.engine.cards import Points, of_suit
from arena.engine.game import DealContext
from arena.engine.scoring import side_ahead, win_or_lose
from arena.games.coinche.auction import Auction, partner_of
from arena.games.coinche.scoring import LAST_TRICK, score_deal

MOST_DEALS = 100

_DOUBLINGS = {1: "", 2: ", coinched", 4: ", surcoinched"}


class CoincheDeal(Deal):
    winning_team: int | None = None
    _belote_team: int | None = None

    def __init__(self, context: DealContext) -> None:
        super().__init__(context)
        self.auction = Auction(self.eldest)

    def legal_actions(self, hand: list[str]) -> Sequence[str]:
        if not self.trick:
            return hand[:] if self.phase == "play" else self.auction.legal()
        led, trump = self.trick[0][1][-1], self.order.trump
        winner, best = self._winning
        if led != trump:
            if followers := of_suit(hand, led):
                return followers
            if winner == partner_of(self.turn):
                return hand[:]
        trumps = of_suit(hand, trump)
        return [card for card in trumps if self.order.beats(card, best)] or trumps or hand[:]

    def act(self, action: str) -> None:
        self.auction = auction = self.auction.after(action)
        if auction.stage != "over":
            self.turn = auction.turn
        elif auction.contract is None:
            self.finish()
        else:
            self.set_trump(auction.contract.trump)
            self.find_belote(self.hands)
            self.phase, self.turn = "play", self.eldest

    def score(self) -> list[ScoreLine]:
        contract = self.auction.contract
        if contract is None:
            return [ScoreLine("All passed, so the deal is thrown in")]
        takers = (contract.seat, partner_of(contract.seat))
        pile = self.pile(*takers)
        trick_points = int(sum(map(self.order.value.__getitem__, pile)))
        trick_points += LAST_TRICK * (self.tricks[-1].winner in takers)
        lines, made = score_deal(contract, trick_points, len(pile) // 4, self._belote_team)
        self.winning_team = contract.seat % 2 if made else 1 - contract.seat % 2
        return lines

    def board_scores(self, totals: Points) -> Points | None:
        fixed_deals, ahead = self.options["deals"], side_ahead(totals[0], totals[1])
        if fixed_deals is None and max(totals) >= self.options["target"]:
            return win_or_lose(self.game.sides, self.winning_team if ahead is None else ahead)
        is_last = self.number + 1 >= (fixed_deals or MOST_DEALS)
        return win_or_lose(self.game.sides, ahead) if is_last else None

    def declaration(self) -> Declaration | None:
        if (contract := self.auction.contract) is None:
            return None
        words = f"{contract.bid} {contract.trump}{_DOUBLINGS[contract.multiplier]}"
        is_made = self.winning_team == contract.seat % 2
        return Declaration(contract.seat, str(contract.bid), words, is_made)

    def public_state(self) -> Mapping[str, object]:
        contract = self.auction.contract
        return {"contract": contract and contract._asdict()}

    def find_belote(self, dealt: Sequence[Sequence[str]]) -> None:
        """Note who was dealt the king and queen of trumps, if trumps are known."""
        self._belote_team, self._announced_cards = None, ()
        king, queen = f"K{self.order.trump}", f"Q{self.order.trump}"
        for seat, hand in enumerate(dealt):
            if king in hand and queen in hand:
                self._belote_team, self._announced_cards = seat % 2, (king, queen)

    def _announce_card(self, card: str) -> None:
        holds_both = all(each in self.hands[self.turn] for each in self._announced_cards)
        self.announce(self.turn, "belote" if holds_both else "rebelote")
