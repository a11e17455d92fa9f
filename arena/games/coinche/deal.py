"""A deal of Coinche: the auction, the duties to follow and trump, and belote."""

from collections.abc import Mapping, Sequence

from arena.engine import Deal, Declaration, ScoreLine
from arena.engine.cards import Points, of_suit
from arena.engine.game import DealContext
from arena.engine.scoring import ends_after, points_of, side_ahead, win_or_lose
from arena.games.coinche.auction import Auction, Contract, partner_of
from arena.games.coinche.scoring import DEAL_TOTAL, LAST_TRICK, score_deal

MOST_DEALS = 100

_NEAR_MISSES = range(-24, 25, 8)
_DOUBLINGS = {1: "", 2: ", coinched", 4: ", surcoinched"}


class CoincheDeal(Deal):
    winning_team: int | None = None
    _belote_team: int | None = None

    def __init__(self, context: DealContext) -> None:
        super().__init__(context)
        self.auction = Auction(self.eldest)
        self._belote_cards: tuple[str, ...] = ()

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

    def after_card(self) -> None:
        if self.trick[-1][1] in self._belote_cards:
            holds_other = any(card in self.hands[self.turn] for card in self._belote_cards)
            self.announce(self.turn, "belote" if holds_other else "rebelote")

    def score(self) -> list[ScoreLine]:
        contract = self.auction.contract
        if contract is None:
            return [ScoreLine("All passed, so the deal is thrown in")]
        lines, made = score_deal(contract, *self._taken(contract), self._belote_team)
        self.winning_team = contract.seat % 2 if made else 1 - contract.seat % 2
        return lines

    def running_count(self) -> Points:
        last = self.game.side_of(self.tricks[-1].winner) if not any(self.hands) else ()
        counts = enumerate(super().running_count())
        return tuple(count + LAST_TRICK * (seat in last) for seat, count in counts)

    def smoothed_points(self) -> Points:
        if (contract := self.auction.contract) is None:
            return super().smoothed_points()
        taken, tricks = self._taken(contract)
        near = (min(max(taken + shift, 0), DEAL_TOTAL) for shift in _NEAR_MISSES)
        rows = [points_of(score_deal(contract, n, tricks, self._belote_team)[0], 4) for n in near]
        return tuple(sum(column) / len(rows) for column in zip(*rows, strict=True))

    def board_score_lines(self, totals: Points) -> list[ScoreLine] | None:
        fixed_deals, target = self.options["deals"], self.options["target"]
        is_reached = fixed_deals is None and max(totals) >= target
        if is_reached:
            why = ScoreLine(f"The board ends because a team has reached the target of {target}")
        elif self.number + 1 < (fixed_deals or MOST_DEALS):
            return None
        elif fixed_deals:
            why = ends_after(fixed_deals)
        else:
            why = ScoreLine(f"The board ends because {MOST_DEALS} deals is the most that it lasts")
        winner, high, low = side_ahead(totals[0], totals[1]), max(totals), min(totals)
        if winner is not None:
            how = f"The higher total wins, {high:g} against {low:g}"
        elif is_reached:
            winner, how = self.winning_team, f"Both have {high:g}, so the last deal's winners win"
        else:
            how = f"Both have {high:g}, which is a draw"
        return [why, ScoreLine(how, win_or_lose(self.game.sides, winner))]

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
        self._belote_team, self._belote_cards = None, ()
        king, queen = f"K{self.order.trump}", f"Q{self.order.trump}"
        for seat, hand in enumerate(dealt):
            if king in hand and queen in hand:
                self._belote_team, self._belote_cards = seat % 2, (king, queen)

    def _taken(self, contract: Contract) -> tuple[int, int]:
        """Return the takers' trick points, and their number of tricks."""
        takers = (contract.seat, partner_of(contract.seat))
        pile = self.pile(*takers)
        trick_points = int(sum(map(self.order.value.__getitem__, pile)))
        return trick_points + LAST_TRICK * (self.tricks[-1].winner in takers), len(pile) // 4
