"""How two bots are seated to be compared, and what one board says about them."""

from collections.abc import Sequence
from itertools import islice
from typing import Literal, NamedTuple

from arena.engine.cards import SEATS
from arena.engine.game import Game
from arena.games.scales import SCALES
from arena.records.match import BoardRecord, Seating

Measure = Literal["score", "points"]
A, B, HOUSE_BOT = 0, 1, 2


class Divergence(NamedTuple):
    """The first decision at which the two, in the same position, chose differently."""

    deal: int
    move: int
    seat: int
    phase: str
    hand: list[str]
    trick: list[str]
    choices: tuple[str, str]
    """A's, then B's."""
    tables: tuple[int, int]
    """Where A made its choice, and where B did."""


class Duel(NamedTuple):
    """One board at both tables."""

    game: Game
    seatings: Sequence[Seating]
    records: Sequence[BoardRecord]

    def faults(self, bot: int) -> int:
        tables = zip(self.seatings, self.records, strict=True)
        return sum(seats[fault.seat] == bot for seats, board in tables for fault in board.faults)

    def difference(self, by: Measure) -> float:
        """A's result less B's."""
        if by == "score" or not self.game.in_teams:  # A seat's score is its points, after forfeits.
            return self._lead([record.scores for record in self.records])
        # One table's board may end sooner, and only the deals that both played share their luck.
        common = min(len(record.deals) for record in self.records)
        lead = self._lead(
            [
                [sum(deal.points[seat] for deal in islice(record.deals, common)) for seat in SEATS]
                for record in self.records
            ]
        )
        worst_loss = SCALES[self.game.name].worst_loss
        if self.faults(A):
            return 0 if self.faults(B) else min(lead, -worst_loss)
        return max(lead, worst_loss) if self.faults(B) else lead

    def divergence(self) -> Divergence | None:
        """None if they played alike until the end, or until a fault."""
        faults = [(fault.deal, fault.move) for record in self.records for fault in record.faults]
        for number, deals in enumerate(zip(*(each.deals for each in self.records), strict=False)):
            deal = self.game.new_deal(deals[0].dealer, deals[0].layout)
            both = zip(deals[0].moves, deals[1].moves, strict=False)
            for move, ((seat, first), (_, second)) in enumerate(both):
                if (number, move) in faults:
                    return None
                if first != second:
                    tables = (0, 1) if self.seatings[0][seat] == A else (1, 0)
                    choices = (first, second) if tables == (0, 1) else (second, first)
                    position = deal.phase, deal.hands[seat], [card for _, card in deal.trick]
                    return Divergence(number, move, seat, *position, choices, tables)
                deal.apply(first)
        return None

    def _lead(self, results: Sequence[Sequence[float]]) -> float:
        def mean(bot: int) -> float:
            tables = zip(self.seatings, results, strict=True)
            own = [result[seat] for seats, result in tables for seat in SEATS if seats[seat] == bot]
            return sum(own) / len(own)

        return mean(A) - mean(B)


def duel_seatings(game: Game, match: int) -> tuple[Seating, ...]:
    """Teams swap sides. Otherwise the two take turns in one seat, which moves on each match."""
    if game.in_teams:
        return ((A, B, A, B), (B, A, B, A))
    return tuple(
        tuple(bot if seat == match % len(SEATS) else HOUSE_BOT for seat in SEATS) for bot in (A, B)
    )
