"""A table's tally, kept as it is played to spare the one process that writes."""

from collections.abc import Sequence

from arena.engine.board import Board
from arena.records.match import (
    BoardRecord,
    ContractTally,
    Number,
    Seating,
    SeatReport,
    Summary,
    TableResult,
)


class TableTally:
    """A table's result so far, with a summary per seat."""

    def __init__(self, seating: Seating, keeps_points: bool = False) -> None:
        self.summaries = [Summary() for _ in seating]
        self._seating = seating
        self._scores: list[tuple[Number, ...]] = []
        self._sums_before_forfeits: dict[int, Number] = {}
        self._keeps_points = keeps_points
        self._points: list[list[tuple[Number, ...]]] = []
        self._faulted: dict[int, list[int]] = {}

    def add_board(self, board: Board, record: BoardRecord) -> None:
        could_be_forfeit = len(board.game.sides) > 2 and board.game.forfeit in record.scores
        if could_be_forfeit and (total := sum(board.scores or ())):
            self._sums_before_forfeits[len(self._scores)] = total
        if self._keeps_points:
            self._points.append([deal.points for deal in record.deals])
        if record.faults:
            self._faulted[len(self._scores)] = sorted(fault.seat for fault in record.faults)
        self._scores.append(record.scores)
        for fault in record.faults:
            kinds = self.summaries[fault.seat].faults
            kinds[fault.kind] = kinds.get(fault.kind, 0) + 1
        if record.faults:
            return  # The referee played a seat, so the contracts say little about the bots.
        for deal, recorded in zip(board.finished, record.deals, strict=True):
            if declared := deal.declaration():
                contracts = self.summaries[declared.seat].contracts
                tally = contracts.setdefault(declared.kind, ContractTally())
                tally.bid += 1
                tally.made += declared.is_made
                tally.points += recorded.points[declared.seat]

    def add_reports(self, table: int, reports: Sequence[SeatReport]) -> None:
        for summary, report in zip(self.summaries, reports, strict=True):
            summary.decisions, summary.seconds = report.decisions, report.seconds
            summary.slowest_seconds, summary.has_log = report.slowest_seconds, bool(report.log)
            summary.start_seconds = report.start_seconds
            if report.first_faults:
                summary.first_fault = (table, *report.first_faults[0])

    def result(self) -> TableResult:
        faults = tuple(sum(summary.faults.values()) for summary in self.summaries)
        sums = self._sums_before_forfeits
        return TableResult(self._seating, self._scores, faults, sums, self._points, self._faulted)
