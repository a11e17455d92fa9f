"""Hearts, which shows how to pass cards face down."""

from pathlib import Path

from arena.engine import CardOrder, Deal, DealContext, Game, Option, Pack, ScoreLine

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
STRENGTH = {rank + suit: place for suit in "CDSH" for place, rank in enumerate(RANKS, 1)}
PENALTY = {card: 13 if card == "QS" else int(card[-1] == "H") for card in STRENGTH}
ORDER = CardOrder(None, STRENGTH, PENALTY)
ALL_PENALTIES = 26
PASSES = (("left", 1), ("right", 3), ("across", 2), ("none", 0))


class HeartsDeal(Deal):
    def __init__(self, context: DealContext) -> None:
        super().__init__(context)
        self.direction, self.step = PASSES[self.number % 4]
        self.gifts: tuple[str, ...] = ()
        self.is_broken = False
        if not self.step:
            self.begin_play()

    def legal_actions(self, hand: list[str]) -> list[str]:
        if self.phase == "passing":
            return [f"give {card}" for card in hand]
        if self.trick:
            cards = list(super().legal_actions(hand))
            return cards if self.tricks else [card for card in cards if not PENALTY[card]] or cards
        if not self.tricks:
            return ["2C"]
        return [card for card in hand if self.is_broken or card[-1] != "H"] or hand[:]

    def public_action(self, action: str) -> str:
        return "give"

    def act(self, action: str) -> None:
        card = action.split()[1]
        self.hands[self.turn].remove(card)
        self.gifts += (card,)
        self.turn = (self.eldest + len(self.gifts) // 3) % 4
        if len(self.gifts) == 12:
            for giver in range(4):
                cards = self.game.pack.sort(self.gifts[3 * giver : 3 * giver + 3])
                self.pick_up((self.eldest + giver + self.step) % 4, cards)
            self.begin_play()

    def begin_play(self) -> None:
        self.phase = "play"
        self.turn = next(seat for seat, hand in enumerate(self.hands) if "2C" in hand)

    def after_card(self) -> None:
        if PENALTY[self.trick[-1][1]]:
            self.is_broken = True

    def face_up(self) -> dict[str, object]:
        return {"pass": self.direction, "hearts_broken": self.is_broken}

    def score(self) -> list[ScoreLine]:
        taken = [sum(PENALTY[card] for card in self.pile(seat)) for seat in range(4)]
        if ALL_PENALTIES in taken:
            return [ScoreLine(f"{{{taken.index(ALL_PENALTIES)}}} shoots the moon", taken)]
        penalties = ", ".join(f"{{{seat}}} {count}" for seat, count in enumerate(taken))
        return [
            ScoreLine(f"Penalties taken: {penalties}"),
            ScoreLine("26 less the penalties", [ALL_PENALTIES - count for count in taken]),
        ]

    def board_scores(self, totals: tuple[float, ...]) -> tuple[float, ...] | None:
        return totals if self.number + 1 == self.options["deals"] else None


GAME = Game(
    name="hearts",
    title="Hearts",
    rules=1,
    rule_sheet=Path(__file__).with_suffix(".md").read_text("utf-8"),
    sides=((0,), (1,), (2,), (3,)),
    pack=Pack(STRENGTH),
    hand_size=13,
    card_order=lambda trump: ORDER,
    new_deal=HeartsDeal,
    forfeit_score=0,
    phases=("passing", "play"),
    options={"deals": Option("the number of deals per board", range(1, 17), default=4)},
    default_boards=10,
    is_clockwise=True,
)
