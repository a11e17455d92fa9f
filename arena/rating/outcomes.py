"""Who did better than whom on each board of a match, with the same cards."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from arena.records.games import GameInfo
from arena.records.match import MatchResult, Number, TableResult
from arena.records.settings import HOUSE

_POINTS_PER_FAULT = -1e100

Figures = tuple[float, ...]
"""A figure for each rated bot of a match."""


class Outcome(NamedTuple):
    """One board's result, over all of its tables."""

    scores: Figures
    played_out: Figures
    """The scores before forfeits."""
    observations: Sequence[Figures]
    """What is compared: the scores, or in rating by points, the points of each deal."""
    faulted: Sequence[bool]


def outcomes_of(result: MatchResult, game: GameInfo) -> list[Outcome]:
    """Return each board's outcome for the match's bots, without the house bots that follow them."""
    rated = [index for index, name in enumerate(result.fixture.bots) if name != HOUSE]
    tables, outcomes = result.tables, []
    scores = before_forfeits = _means(tables, rated)
    if len(game.sides) > 2 and any(any(table.faults) for table in tables):
        before_forfeits = _means([played_out(table, game) for table in tables], rated)
    for board, (real, played) in enumerate(zip(scores, before_forfeits, strict=True)):
        faulted = [{table.seating[s] for s in table.faulted.get(board, ())} for table in tables]
        faults = [sum(bot in bots for bots in faulted) for bot in rated]
        compared = _points(tables, faults, board) if tables[0].points else [real]
        outcomes.append(Outcome(real, played, compared, [*map(bool, faults)]))
    return outcomes


def played_out(table: TableResult, game: GameInfo) -> TableResult:
    """Return a table of more than two sides with the scores that its forfeits replaced."""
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


def _means(tables: Sequence[TableResult], rated: Iterable[int]) -> list[Figures]:
    columns = []
    for bot in rated:
        # One seat stands for its side, so that a larger side does not weigh more.
        places = ((table, table.seating.index(bot)) for table in tables)
        seats = [[scores[seat] for scores in table.scores] for table, seat in places]
        columns.append([sum(scores) / len(scores) for scores in zip(*seats, strict=True)])
    return list(zip(*columns, strict=True))


def _points(tables: Sequence[TableResult], faults: Sequence[int], board: int) -> list[Figures]:
    """Return each bot's points over the tables, for each deal of a board that all of them played.

    A bot that faulted on the board is behind on each deal, and further if at more tables.
    """
    columns: list[list[float]] = []
    for bot, tables_with_faults in enumerate(faults):
        seats = ((table.points[board], table.seating.index(bot)) for table in tables)
        own = [[points[seat] for points in deals] for deals, seat in seats]
        columns.append([*map(sum, zip(*own, strict=False))])
        if tables_with_faults:
            columns[-1] = [tables_with_faults * _POINTS_PER_FAULT] * len(columns[-1])
    if any(faults):
        # Or a bot that was losing could end the board sooner, and lose fewer deals.
        longest = max(len(table.points[board]) for table in tables)
        for column, has_faults in zip(columns, faults, strict=True):
            column += [column[0] if has_faults else 0] * (longest - len(column))
    return list(zip(*columns, strict=True))
