"""Contract bridge, which shows a dummy: one seat's cards, face up, that another seat chooses."""

from collections.abc import Mapping
from pathlib import Path

from arena.engine import (
    CardOrder,
    Deal,
    DealContext,
    Declaration,
    Game,
    Option,
    Pack,
    Scale,
    ScoreLine,
)

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
STRENGTH = {rank + suit: place for suit in "CDSH" for place, rank in enumerate(RANKS, 1)}
VALUE = dict.fromkeys(STRENGTH, 0)
PER_TRICK = {"C": 20, "D": 20, "H": 30, "S": 30, "NT": 30}
BIDS = [f"bid {level} {strain}" for level in range(1, 8) for strain in PER_TRICK]
DOUBLINGS = {1: "", 2: ", doubled", 4: ", redoubled"}
WORST_SCORE = -7600


class BridgeDeal(Deal):
    def __init__(self, context: DealContext) -> None:
        super().__init__(context)
        self.turn = self.dealer
        cycle = (self.number + self.number // 4) % 4  # Nobody, seats 0 and 2, seats 1 and 3, all.
        self.vulnerable = (cycle in (1, 3), cycle in (2, 3)) * 2
        self.bids: tuple[tuple[int, str], ...] = ()
        self.declarer, self.level, self.strain, self.multiplier = 0, 0, "", 1
        self.passes = 0

    def legal_actions(self, hand: list[str]) -> list[str]:
        if self.phase == "play":
            return list(super().legal_actions(hand))
        if not self.bids:
            return ["pass", *BIDS]
        is_ours = self.turn % 2 == self.declarer % 2
        doubles = {(False, 1): ["double"], (True, 2): ["redouble"]}.get((is_ours, self.multiplier))
        return ["pass", *BIDS[BIDS.index(self.bids[-1][1]) + 1 :], *(doubles or ())]

    def act(self, action: str) -> None:
        self.passes = self.passes + 1 if action == "pass" else 0
        if action in BIDS:
            self.bids += ((self.turn, action),)
            _, level, self.strain = action.split()
            self.level, self.multiplier = int(level), 1
            namers = (seat for seat, bid in self.bids if bid.split()[2] == self.strain)
            self.declarer = next(seat for seat in namers if seat % 2 == self.turn % 2)
        elif action != "pass":
            self.multiplier *= 2
        self.turn = (self.turn + 1) % 4
        if self.passes == 4:
            self.finish()
        elif self.passes == 3 and self.bids:
            self.set_trump(None if self.strain == "NT" else self.strain)
            self.hand_over((self.declarer + 2) % 4, self.declarer)
            self.phase, self.turn = "play", (self.declarer + 1) % 4

    def after_card(self) -> None:
        if len(self.trick) == 1 and not self.tricks:
            dummy = (self.declarer + 2) % 4
            self.shown = tuple(self.hands[dummy])
            self.announce(dummy, f"lays down {' '.join(self.shown)}")

    def face_up(self) -> dict[str, object]:
        trump = None if self.strain == "NT" else self.strain
        contract = {"seat": self.declarer, "bid": self.level, "trump": trump}
        return {
            "contract": contract | {"multiplier": self.multiplier} if self.bids else None,
            "vulnerable": [seat for seat in range(4) if self.vulnerable[seat]],
        }

    def overtricks(self) -> int:
        return sum(trick.winner % 2 == self.declarer % 2 for trick in self.tricks) - self.level - 6

    def declaration(self) -> Declaration | None:
        words = f"{self.level} {self.strain}{DOUBLINGS[self.multiplier]}"
        declared = Declaration(self.declarer, f"level {self.level}", words, self.overtricks() >= 0)
        return declared if self.bids else None

    def score(self) -> list[ScoreLine]:
        if not self.bids:
            return [ScoreLine("All passed")]
        over = self.overtricks()
        parts = self.made(over) if over >= 0 else {f"Down {-over}": -self.penalty(-over)}
        signs = [1 if seat % 2 == self.declarer % 2 else -1 for seat in range(4)]
        return [ScoreLine(why, [won * sign for sign in signs]) for why, won in parts.items() if won]

    def made(self, over: int) -> dict[str, int]:
        vulnerable, times = self.vulnerable[self.declarer], self.multiplier
        contract = (self.level * PER_TRICK[self.strain] + 10 * (self.strain == "NT")) * times
        per_overtrick = PER_TRICK[self.strain] if times == 1 else (50, 100)[vulnerable] * times
        return {
            "The contract": contract,
            "Game": (300, 500)[vulnerable] * (contract >= 100),
            "A part score": 50 * (contract < 100),
            "A slam": {6: (500, 750), 7: (1000, 1500)}.get(self.level, (0, 0))[vulnerable],
            "Making it doubled or redoubled": 25 * times * (times > 1),
            "Overtricks": over * per_overtrick,
        }

    def penalty(self, down: int) -> int:
        vulnerable = self.vulnerable[self.declarer]
        if self.multiplier == 1:
            return (50, 100)[vulnerable] * down
        first_three = (200, 300, 300) if vulnerable else (100, 200, 200)
        return (sum(first_three[:down]) + 300 * max(down - 3, 0)) * self.multiplier // 2

    def board_scores(self, totals: tuple[float, ...]) -> tuple[float, ...] | None:
        return totals if self.number + 1 == self.options["deals"] else None


def scale(options: Mapping[str, int]) -> Scale:
    """Give the size of sensible results, since random bidding loses thousands on every deal."""
    deals = options["deals"]
    typical = round(300 * deals**0.5)
    return Scale(typical, typical, 2000 * deals, decisions=50 * deals, stored_bytes=450 * deals)


GAME = Game(
    name="bridge",
    title="Bridge",
    rules=1,
    rule_sheet=Path(__file__).with_suffix(".md").read_text("utf-8"),
    sides=((0, 2), (1, 3)),
    pack=Pack(STRENGTH),
    hand_size=13,
    card_order=lambda trump: CardOrder(trump, STRENGTH, VALUE),
    new_deal=BridgeDeal,
    forfeit_score=lambda options: WORST_SCORE * options["deals"],
    phases=("auction", "play"),
    options={"deals": Option("the number of deals per board", range(1, 17), default=4)},
    default_boards=20,
    scale=scale,
    is_clockwise=True,
)
