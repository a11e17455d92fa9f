"""This module tells TrueSkill, from one game's matches, who did better on the same cards."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, groupby, permutations
from operator import eq, gt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from arena.rating.estimates import Array, Groups
from arena.rating.played_out import played_out
from arena.records.games import GameInfo
from arena.records.match import MatchResult
from arena.records.settings import HOUSE
from arena.records.standings import HeadToHead, Meeting

Observation = tuple[tuple[str, float], ...]
"""An observation is one board or deal of a match: each rated bot, and its mean over the tables."""

_POINTS_PER_FAULT = -1e100


class Outcome(NamedTuple):
    """An outcome is a match's result for its rated bots."""

    round: int
    bots: tuple[str, ...]
    scores: list[tuple[float, ...]]
    """The scores are by board, and then by bot."""
    played_out: list[tuple[float, ...]]
    """These are the same scores before forfeits."""
    observed: list[tuple[float, ...]]
    """These are the scores again, or in rating by points, the points of each deal."""
    deals: Sequence[int] = ()
    """In rating by points, each board has this many observations."""

    def pair_results(self) -> Array:
        """Return, by board, bot and opponent, +1 for doing better throughout and -1 for worse."""
        observed = np.array(self.observed)
        signs = np.sign(observed[:, :, None] - observed[:, None, :])
        if not self.deals:
            return np.asarray(signs)
        deals = np.array(self.deals)
        return np.asarray(np.add.reduceat(signs, deals.cumsum() - deals) / deals[:, None, None])

    def shares(self) -> Array:
        """Return, by board and bot, what the rating measures: the mean over its tablemates."""
        return np.asarray(self.pair_results().sum(axis=2) / (len(self.bots) - 1))


class Observations:
    """Matches are interleaved, since the last would weigh far too much if they came in turn."""

    def __init__(self, results: Iterable[MatchResult], game: GameInfo) -> None:
        self.outcomes = sorted(outcome_of(result, game) for result in results)

    def __iter__(self) -> Iterator[Observation]:
        for round_number, group in groupby(self.outcomes, key=lambda match: match.round):
            matches = list(group)
            for number in range(max(len(match.observed) for match in matches)):
                for match in matches:
                    if number < len(match.observed):
                        both = tuple(zip(match.bots, match.observed[number], strict=True))
                        if len(both) > 2:
                            both = _shuffled(
                                both, f"{round_number} {number} {' '.join(match.bots)}"
                            )
                        yield both

    def by_group(self, rows_of: Callable[[Outcome], ArrayLike]) -> Groups:
        """Return the rows of each group of bots that met, over all of its matches."""
        groups: dict[tuple[str, ...], list[ArrayLike]] = defaultdict(list)
        for match in self.outcomes:
            groups[match.bots].append(rows_of(match))
        return {bots: np.concatenate(rows) for bots, rows in groups.items()}

    def share_of_ties(self) -> float:
        pairs = ties = 0
        for match in self.outcomes:
            for one, other in combinations(zip(*match.observed, strict=True), 2):
                pairs += len(one)
                ties += sum(map(eq, one, other))
        return ties / max(pairs, 1)

    def head_to_head(self) -> HeadToHead:
        meetings: HeadToHead = defaultdict(dict)
        for match in self.outcomes:
            columns = zip(match.bots, zip(*match.observed, strict=True), strict=True)
            for (bot, own), (other, theirs) in permutations(columns, 2):
                meeting = meetings[bot].setdefault(other, Meeting())
                meeting.won += sum(map(gt, own, theirs))
                meeting.drawn += sum(map(eq, own, theirs))
                meeting.lost += sum(map(gt, theirs, own))
        return dict(meetings)


def outcome_of(result: MatchResult, game: GameInfo) -> Outcome:
    fixture = result.fixture
    rated = [index for index, name in enumerate(fixture.bots) if name != HOUSE]
    scores, played = _means(result, rated), played_out(result, game)
    names = tuple(fixture.bots[bot] for bot in rated)
    before_forfeits = scores if played == result else _means(played, rated)
    if not result.tables[0].points:
        return Outcome(fixture.round, names, scores, before_forfeits, scores)
    boards = [_points(result, rated, board) for board in range(len(scores))]
    deals = [deal for board in boards for deal in board]
    return Outcome(fixture.round, names, scores, before_forfeits, deals, [*map(len, boards)])


def _means(result: MatchResult, rated: Iterable[int]) -> list[tuple[float, ...]]:
    columns = []
    for bot in rated:
        # One seat stands for its side, so that a larger side does not weigh more.
        places = ((table, table.seating.index(bot)) for table in result.tables)
        seats = [[scores[seat] for scores in table.scores] for table, seat in places]
        columns.append([sum(scores) / len(scores) for scores in zip(*seats, strict=True)])
    return list(zip(*columns, strict=True))


def _points(result: MatchResult, rated: Sequence[int], board: int) -> list[tuple[float, ...]]:
    """Return each bot's points over the tables, for each deal of a board that all of them played.

    A bot that faulted on the board is behind on each deal, and further if at more tables.
    """
    tables = result.tables
    faulted = [{table.seating[seat] for seat in table.faulted.get(board, ())} for table in tables]
    columns: list[list[float]] = []
    for bot in rated:
        seats = ((table.points[board], table.seating.index(bot)) for table in tables)
        own = [[points[seat] for points in deals] for deals, seat in seats]
        columns.append([*map(sum, zip(*own, strict=False))])
        if faults := sum(bot in bots for bots in faulted):
            columns[-1] = [faults * _POINTS_PER_FAULT] * len(columns[-1])
    if any(column[0] <= _POINTS_PER_FAULT for column in columns):
        # Or a bot that was losing could end the board sooner, and lose fewer deals.
        longest = max(len(table.points[board]) for table in tables)
        for column in columns:
            column += [column[0] if column[0] <= _POINTS_PER_FAULT else 0] * (longest - len(column))
    return list(zip(*columns, strict=True))


def _shuffled(scores: Iterable[tuple[str, float]], label: str) -> Observation:
    """Shuffle the bots, since TrueSkill favours the first listed in a tie of three or more."""
    return tuple(
        sorted(scores, key=lambda score: hashlib.sha256(f"{label} {score[0]}".encode()).digest())
    )
