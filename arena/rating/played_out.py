"""Recovers the scores to which a Cego table was played, before any forfeit replaced one."""

from collections.abc import Sequence

from msgspec.structs import replace

from arena.games import GAMES
from arena.records.match import MatchResult, Number


def played_out(result: MatchResult) -> MatchResult:
    """Returns the match with no forfeits. A team's forfeit is its rivals' win, so that stays."""
    game = GAMES[result.fixture.game]
    if game.in_teams:
        return result
    tables = tuple(
        replace(table, scores=[_board(b, table.faults, game.forfeit_score) for b in table.scores])
        if any(table.faults)
        else table
        for table in result.tables
    )
    return replace(result, tables=tables)


def _board(scores: Sequence[Number], faults: Sequence[int], forfeit: int) -> tuple[Number, ...]:
    """Payments sum to zero, so the forfeited seats are owed the shortfall, in equal parts."""
    forfeited = [seat for seat, score in enumerate(scores) if faults[seat] and score == forfeit]
    return tuple(
        score - sum(scores) / len(forfeited) if seat in forfeited else score
        for seat, score in enumerate(scores)
    )
