"""One board of a comparison, as both of its tables played it."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from arena.engine.deal import Deal, begin_deal
from arena.engine.game import Game
from arena.engine.scale import scale_of
from arena.records.match import BoardRecord, DealRecord, Seating
from arena.tournament.seatings import seating_of

Measure = Literal["score", "points"]
A, B, HOUSE_BOT = 0, 1, 2


class Divergence(NamedTuple):
    """The first decision of a deal at which the two chose differently in one position."""

    deal: int
    move: int
    seat: int
    phase: str
    hand: list[str]
    trick: list[str]
    choices: tuple[str, str]
    """A's choice, and then B's."""
    tables: tuple[int, int]
    """The table at which A made its choice, and then B's."""


class Duel(NamedTuple):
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

    def leads_by_deal(self) -> list[float]:
        """Return A's points less B's in each deal that both tables played before any fault."""
        faults = (fault.deal for record in self.records for fault in record.faults)
        pairs = [*zip(*(record.deals for record in self.records), strict=False)]
        return [self._lead([d.points for d in pair]) for pair in pairs[: min(faults, default=None)]]

    def finished_deals(self, table: int) -> Iterator[Deal]:
        """Yield the deals of `leads_by_deal`, as they ended at one table."""
        for number in range(len(self.leads_by_deal())):
            deal = self._begun(table, number)
            for _, action in self.records[table].deals[number].moves:
                deal.force(action)
            yield deal

    def divergence(self, number: int) -> Divergence | None:
        """Return a deal's first divergence, or None if it was not a choice of A's and B's."""
        deal = self._begun(0, number)
        both = zip(*(record.deals[number].moves for record in self.records), strict=False)
        for move, ((seat, first), (_, second)) in enumerate(both):
            if first != second:
                if self.seatings[0][seat] == HOUSE_BOT:
                    return None
                tables = (0, 1) if self.seatings[0][seat] == A else (1, 0)
                choices = (first, second) if tables == (0, 1) else (second, first)
                position = deal.phase, deal.hands[seat], [card for _, card in deal.trick]
                return Divergence(number, move, deal.asked_seat, *position, choices, tables)
            deal.apply(first)
        return None

    def _begun(self, table: int, number: int) -> Deal:
        *earlier, own = self.records[table].deals[: number + 1]
        return begin_deal(self.game, own.dealer, own.layout, number, _totals(earlier))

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
