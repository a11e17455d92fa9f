"""Euchre, which shows a card that changes its suit, and a seat that sits out."""

from pathlib import Path

from arena.engine import CardOrder, Deal, DealContext, Declaration, Game, Option, Pack, ScoreLine

SUITS = "CDSH"
RANKS = ("9", "10", "J", "Q", "K", "A")
STRENGTH = {rank + suit: place for suit in SUITS for place, rank in enumerate(RANKS, 1)}
VALUE = dict.fromkeys(STRENGTH, 0)
SAME_COLOUR = {"C": "S", "S": "C", "D": "H", "H": "D"}


def order_under(trump: str | None) -> CardOrder:
    if trump is None:
        return CardOrder(None, STRENGTH, VALUE)
    right, left = f"J{trump}", f"J{SAME_COLOUR[trump]}"
    return CardOrder(trump, STRENGTH | {right: 8, left: 7}, VALUE, suits={left: trump})


class EuchreDeal(Deal):
    def __init__(self, context: DealContext) -> None:
        super().__init__(context)
        self.upcard = self.stock[0]
        self.shown = (self.upcard,)
        self.announce(self.dealer, f"turns up {self.upcard}")
        self.passes = 0
        self.maker = self.dealer
        self.is_alone = False

    def legal_actions(self, hand: list[str]) -> list[str]:
        if self.phase == "play":
            return list(super().legal_actions(hand))
        if self.phase == "discard":
            return [f"discard {card}" for card in hand if card != self.upcard]
        if self.order.trump:
            return ["partner", "alone"]
        if self.passes < 4:
            return ["pass", "order"]
        calls = [f"call {suit}" for suit in SUITS if suit != self.upcard[-1]]
        return calls if self.passes == 7 else ["pass", *calls]

    def public_action(self, action: str) -> str:
        return "discard" if self.phase == "discard" else action

    def act(self, action: str) -> None:
        match action.split():
            case ["pass"]:
                self.passes += 1
                self.turn = (self.turn + 1) % 4
            case ["order"]:
                self.set_trump(self.upcard[-1])
                self.draw(self.dealer)
                self.maker, self.phase, self.turn = self.turn, "discard", self.dealer
            case ["call", suit]:
                self.set_trump(suit)
                self.maker = self.turn
            case ["discard", card]:
                self.hands[self.dealer].remove(card)
                self.phase, self.turn = "auction", self.maker
            case _:
                self.is_alone = action == "alone"
                if self.is_alone:
                    self.sit_out((self.maker + 2) % 4)
                self.phase, self.turn = "play", self.eldest

    def face_up(self) -> dict[str, object]:
        contract = {"seat": self.maker, "trump": self.order.trump, "alone": self.is_alone}
        return {"contract": contract if self.order.trump else None, "upcard": self.upcard}

    def makers_tricks(self) -> int:
        return sum(trick.winner % 2 == self.maker % 2 for trick in self.tricks)

    def declaration(self) -> Declaration | None:
        if not self.order.trump:
            return None
        kind = "alone" if self.is_alone else "ordered" if self.passes < 4 else "called"
        words = f"{self.order.trump} as trump" + ", alone" * self.is_alone
        return Declaration(self.maker, kind, words, is_made=self.makers_tricks() >= 3)

    def score(self) -> list[ScoreLine]:
        tricks = self.makers_tricks()
        won = -2 if tricks < 3 else 1 if tricks < 5 else 4 if self.is_alone else 2
        points = [won if seat % 2 == self.maker % 2 else -won for seat in range(4)]
        return [ScoreLine(f"The makers take {tricks} of the 5 tricks", points)]

    def board_scores(self, totals: tuple[float, ...]) -> tuple[float, ...] | None:
        return totals if self.number + 1 == self.options["deals"] else None


GAME = Game(
    name="euchre",
    title="Euchre",
    rules=1,
    rule_sheet=Path(__file__).with_suffix(".md").read_text("utf-8"),
    sides=((0, 2), (1, 3)),
    pack=Pack(STRENGTH),
    hand_size=5,
    card_order=order_under,
    new_deal=EuchreDeal,
    forfeit_score=lambda options: -4 * options["deals"],
    phases=("auction", "discard", "play"),
    options={"deals": Option("the number of deals per board", range(1, 17), default=4)},
    stock_name="kitty",
    is_clockwise=True,
)
