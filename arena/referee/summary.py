"""Sums up each bot's part in a match. The worker does it, to spare the one process that writes."""

from collections.abc import Sequence

from arena.engine.game import Game
from arena.games import GAMES
from arena.games.declarations import final_declaration
from arena.records.match import (
    BoardRecord,
    ContractTally,
    MatchResult,
    Summary,
    TableRecord,
    unpack_boards,
)


def summaries_of(result: MatchResult, records: Sequence[TableRecord]) -> dict[str, Summary]:
    game, bots = GAMES[result.fixture.game], result.fixture.bots
    summaries = {bot: Summary() for bot in bots}
    for number, (table, record) in enumerate(zip(result.tables, records, strict=True)):
        seated = [summaries[bots[bot]] for bot in table.seating]
        for summary, report in zip(seated, record.seats, strict=True):
            summary.decisions += report.decisions
            summary.seconds += report.seconds
            summary.slowest_seconds = max(summary.slowest_seconds, report.slowest_seconds)
            summary.has_log |= bool(report.log)
            if report.first_faults and not summary.first_fault:
                summary.first_fault = (number, *report.first_faults[0])
        if "auction" in game.phases or any(table.faults):
            for board in unpack_boards(record.boards):
                _count(game, board, seated)
    return summaries


def _count(game: Game, board: BoardRecord, seated: Sequence[Summary]) -> None:
    for fault in board.faults:
        kinds = seated[fault.seat].faults
        kinds[fault.kind] = kinds.get(fault.kind, 0) + 1
    if board.faults:
        return  # The referee played a seat, so the contracts say little about the bots.
    for deal in board.deals:
        if declared := final_declaration(game, deal.dealer, deal.layout, deal.moves):
            tally = seated[declared.seat].contracts.setdefault(declared.kind, ContractTally())
            tally.bid += 1
            tally.made += declared.is_made(deal.points)
            tally.points += deal.points[declared.seat]
