"""This module recovers the scores to which a table was played, before a forfeit replaced one."""

from collections.abc import Sequence

from msgspec.structs import replace

from arena.records.games import GameInfo
from arena.records.match import MatchResult, Number, TableResult


def played_out(result: MatchResult, game: GameInfo) -> MatchResult:
    """Return the match with no forfeits, unless it has two sides, where a forfeit is a loss."""
    if len(game.sides) == 2:
        return result
    tables = tuple(_table(table, game) if any(table.faults) else table for table in result.tables)
    return replace(result, tables=tables)


def _table(table: TableResult, game: GameInfo) -> TableResult:
    faulted = [seat for side in game.sides if any(table.faults[s] for s in side) for seat in side]

    def board(number: int, scores: Sequence[Number]) -> tuple[Number, ...]:
        """Give the forfeited seats what is missing from the sum, in equal parts."""
        forfeited = [seat for seat in faulted if scores[seat] == game.forfeit_score]
        excess = sum(scores) - table.sums_before_forfeits.get(number, 0)
        return tuple(
            score - excess / len(forfeited) if seat in forfeited else score
            for seat, score in enumerate(scores)
        )

    return replace(table, scores=[board(*each) for each in enumerate(table.scores)])
