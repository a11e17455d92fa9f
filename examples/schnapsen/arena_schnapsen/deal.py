from arena.engine import Deal, DealContext, ScoreLine
from arena_schnapsen.cards import PACK, SUITS, VALUES

TO_WIN = 66
TO_SAVE_A_POINT = 33
MOST_GAME_POINTS = 3
MARRIAGE = 20
TRUMP_MARRIAGE = 40


class SchnapsenDeal(Deal):
    def __init__(self, context: DealContext) -> None:
        super().__init__(context)
        # Tuples, so that a copy of the deal shares nothing that changes.
        self.card_points: tuple[int, ...] = (0, 0)
        self.marriage_points: tuple[int, ...] = (0, 0)
        """Points for marriages, which count only once their seat next wins a trick."""
        bottom = self.stock[-1]
        self.set_trump(bottom[-1])
        self.shown = (bottom,)
        self.announce(self.dealer, f"trump {bottom}")

    def legal_actions(self, hand: list[str]) -> list[str]:
        trump = self.order.trump
        if not self.trick:
            marriages = [f"marriage {s}" for s in SUITS if f"K{s}" in hand and f"Q{s}" in hand]
            may_exchange = self.stock and f"J{trump}" in hand
            return [*hand, *marriages, *(["exchange"] if may_exchange else [])]
        if self.stock:
            return hand[:]
        led = self.trick[0][1]
        followers = [card for card in hand if card[-1] == led[-1]]
        winners = [card for card in followers or hand if self.order.beats(card, led)]
        return winners or followers or hand[:]

    def act(self, action: str) -> None:
        seat, trump = self.turn, self.order.trump
        if action == "exchange":
            jack, bottom = f"J{trump}", self.stock[-1]
            self.hands[seat].remove(jack)
            self.stock = (*self.stock[:-1], jack)
            self.pick_up(seat, [bottom])
            self._show(jack)
            return
        suit = action[-1]
        worth = TRUMP_MARRIAGE if suit == trump else MARRIAGE
        self.marriage_points = _plus(self.marriage_points, seat, worth)
        self._show(f"Q{suit}")
        self.play_card(f"K{suit}")

    def after_trick(self) -> None:
        winner = self.turn
        marriages = self.marriage_points[winner]
        won = sum(VALUES[card] for _, card in self.tricks[-1].plays)
        self.card_points = _plus(self.card_points, winner, won + marriages)
        self.marriage_points = _plus(self.marriage_points, winner, -marriages)
        if self.card_points[winner] >= TO_WIN:
            self.finish()
        elif self.stock:
            self.draw(winner)
            self.draw(1 - winner)

    def score(self) -> list[ScoreLine]:
        winner = self.tricks[-1].winner
        own, other = self.card_points[winner], self.card_points[1 - winner]
        if own < TO_WIN:
            reason, won = f"Neither has {TO_WIN}, and {{{winner}}} won the last trick", 1
        else:
            reason = f"{{{winner}}} has {own} against {other}"
            won = MOST_GAME_POINTS if other == 0 else 2 if other < TO_SAVE_A_POINT else 1
        return [ScoreLine(reason, _plus((0, 0), winner, won))]

    def board_score_lines(self, totals: tuple[float, ...]) -> list[ScoreLine] | None:
        target, lead = self.options["target"], totals[0] - totals[1]
        if max(totals) < target:
            return None
        return [
            ScoreLine(f"The board ends because a seat has reached the target of {target}"),
            ScoreLine("The score is the difference in game points", (lead, -lead)),
        ]

    def move_notes(self, seat: int, action: str) -> list[str]:
        if action == "exchange":
            return [f"{{{seat}}} gives the jack of trumps for the face-up card"]
        if action.startswith("marriage"):
            return [f"{{{seat}}} shows the king and queen, and leads the king"]
        return []

    def face_up(self) -> dict[str, object]:
        return {"card_points": self.card_points, "marriage_points": self.marriage_points}

    def _show(self, card: str) -> None:
        self.shown = tuple(PACK.sort({*self.shown, card}))


def _plus(points: tuple[int, ...], seat: int, more: int) -> tuple[int, ...]:
    return tuple(each + more * (number == seat) for number, each in enumerate(points))
