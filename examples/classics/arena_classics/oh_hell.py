"""Oh Hell, which shows five seats, and hands that change size from deal to deal."""

from collections.abc import Mapping
from pathlib import Path

from arena.engine import CardOrder, Deal, DealContext, Game, Option, Pack, ScoreLine

SEATS = range(5)
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
STRENGTH = {rank + suit: place for suit in "CDSH" for place, rank in enumerate(RANKS, 1)}
VALUE = dict.fromkeys(STRENGTH, 0)
BONUS = 10


def hand_size(deal_number: int, options: Mapping[str, int]) -> int:
    """Go down from the largest hand to one card, and then up again."""
    return 1 + abs(options["cards"] - 1 - deal_number)


class OhHellDeal(Deal):
    def __init__(self, context: DealContext) -> None:
        super().__init__(context)
        self.size = len(self.hands[0])
        self.bids: tuple[int | None, ...] = (None,) * len(SEATS)
        self.shown = (self.stock[0],)
        self.set_trump(self.stock[0][-1])
        self.announce(self.dealer, f"turns up {self.stock[0]}")

    def legal_actions(self, hand: list[str]) -> list[str]:
        if self.phase == "play":
            return list(super().legal_actions(hand))
        barred = self.size - sum(filter(None, self.bids)) if self.turn == self.dealer else None
        return [f"bid {tricks}" for tricks in range(self.size + 1) if tricks != barred]

    def act(self, action: str) -> None:
        seat = self.turn
        self.bids = (*self.bids[:seat], int(action.split()[1]), *self.bids[seat + 1 :])
        self.turn = (seat + 1) % len(SEATS)
        if seat == self.dealer:
            self.phase = "play"

    def face_up(self) -> dict[str, object]:
        return {"bids": self.bids}

    def score(self) -> list[ScoreLine]:
        taken = [sum(trick.winner == seat for trick in self.tricks) for seat in SEATS]
        bonus = [BONUS * (self.bids[seat] == taken[seat]) for seat in SEATS]
        return [ScoreLine("Tricks", taken), ScoreLine("Exact bids", bonus)]

    def board_scores(self, totals: tuple[float, ...]) -> tuple[float, ...] | None:
        return totals if self.number + 1 == 2 * self.options["cards"] - 1 else None


GAME = Game(
    name="oh-hell",
    title="Oh Hell",
    rules=1,
    rule_sheet=Path(__file__).with_suffix(".md").read_text("utf-8"),
    sides=tuple((seat,) for seat in SEATS),
    pack=Pack(STRENGTH),
    hand_size=hand_size,
    card_order=lambda trump: CardOrder(trump, STRENGTH, VALUE),
    new_deal=OhHellDeal,
    forfeit_score=0,
    phases=("auction", "play"),
    options={"cards": Option("the size of the first and last hands", range(1, 11), default=7)},
    default_boards=4,
    is_clockwise=True,
)
