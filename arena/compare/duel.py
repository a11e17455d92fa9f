"""This module seats two bots to be compared, and reads what one board says about them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from arena.engine.deal import begin_deal
from arena.engine.game import Game
from arena.engine.scale import scale_of
from arena.records.match import BoardRecord, DealRecord, Seating
from arena.tournament.seatings import seating_of

Measure = Literal["score", "points"]
A, B, HOUSE_BOT = 0, 1, 2


class Divergence(NamedTuple):
    """A divergence is the first decision at which the two chose differently in one position."""

    deal: int
    move: int
    seat: int
    phase: str
    hand: list[str]
    trick: list[str]
    choices: tuple[str, str]
    """A's choice comes first, then B's."""
    tables: tuple[int, int]
    """A made its choice at the first of these, and B at the second."""


class Duel(NamedTuple):
    """A duel is one board at both tables."""

    game: Game
    seatings: Sequence[Seating]
    records: Sequence[BoardRecord]

    def faults(self, bot: int) -> int:
        tables = zip(self.seatings, self.records, strict=True)
        return sum(seats[fault.seat] == bot for seats, board in tables for fault in board.faults)

    def difference(self, by: Measure) -> float:
        """Return A's result less B's."""
        if by == "score" or self._are_scores_the_totals():
            return self._lead([record.scores for record in self.records])
        # One table's board may end sooner, and only the deals that both played share their luck.
        common = min(len(record.deals) for record in self.records)
        lead = self._lead([_totals(record.deals[:common]) for record in self.records])
        worst_loss = scale_of(self.game).worst_loss
        if self.faults(A):
            return 0 if self.faults(B) else min(lead, -worst_loss)
        return max(lead, worst_loss) if self.faults(B) else lead

    def divergence(self) -> Divergence | None:
        """Return the first divergence, or None if there is none before a fault or the end."""
        faults = [(fault.deal, fault.move) for record in self.records for fault in record.faults]
        for number, deals in enumerate(zip(*(each.deals for each in self.records), strict=False)):
            totals = _totals(self.records[0].deals[:number])
            deal = begin_deal(self.game, deals[0].dealer, deals[0].layout, number, totals)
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

    def _are_scores_the_totals(self) -> bool:
        """Return whether the scores are the points, and so already hold any forfeit as points."""
        return len(self.game.sides) > 2 and all(
            score == total or any(fault.seat in self.game.side_of(seat) for fault in record.faults)
            for record in self.records
            for seat, (score, total) in enumerate(
                zip(record.scores, _totals(record.deals), strict=True)
            )
        )

    def _lead(self, results: Sequence[Sequence[float]]) -> float:
        def mean(bot: int) -> float:
            tables = zip(self.seatings, results, strict=True)
            own = [result[seats.index(bot)] for seats, result in tables if bot in seats]
            return sum(own) / len(own)

        return mean(A) - mean(B)


def duel_seatings(game: Game, match: int) -> tuple[Seating, ...]:
    """Return two seatings. Two sides swap, or else A and B take turns in a side that moves on."""
    sides = range(len(game.sides))
    if len(sides) == 2:
        return seating_of(game.sides, (A, B)), seating_of(game.sides, (B, A))
    return tuple(
        seating_of(game.sides, [bot if side == match % len(sides) else HOUSE_BOT for side in sides])
        for bot in (A, B)
    )


def _totals(deals: Sequence[DealRecord]) -> tuple[float, ...]:
    return tuple(map(sum, zip(*(deal.points for deal in deals), strict=True)))
