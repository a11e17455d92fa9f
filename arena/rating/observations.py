"""This module tells TrueSkill, from one game's matches, who outscored whom on the same cards."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, groupby, permutations
from operator import eq, gt
from typing import NamedTuple

from arena.rating.played_out import played_out
from arena.records.games import GameInfo
from arena.records.match import MatchResult
from arena.records.settings import HOUSE
from arena.records.standings import HeadToHead, Meeting

Observation = tuple[tuple[str, float], ...]
"""An observation is one board of one match: each rated bot, and its mean over the tables."""


class _Match(NamedTuple):
    round: int
    bots: tuple[str, ...]
    scores: list[tuple[float, ...]]
    """The scores are by board, and then by bot."""
    played_out: list[tuple[float, ...]]
    """These are the same scores before forfeits."""


class Observations:
    """Matches are interleaved, since the last would weigh far too much if they came in turn."""

    def __init__(self, results: Iterable[MatchResult], game: GameInfo) -> None:
        self._matches = sorted(_match(result, game) for result in results)

    def __iter__(self) -> Iterator[Observation]:
        for round_number, group in groupby(self._matches, key=lambda match: match.round):
            matches = list(group)
            for board in range(len(matches[0].scores)):
                for match in matches:
                    scores = tuple(zip(match.bots, match.scores[board], strict=True))
                    if len(scores) > 2:
                        scores = _shuffled(scores, f"{round_number} {board} {' '.join(match.bots)}")
                    yield scores

    def by_group(
        self, before_forfeits: bool = False
    ) -> dict[tuple[str, ...], list[tuple[float, ...]]]:
        """Return the scores of each group of bots that met, over all of its matches."""
        groups: dict[tuple[str, ...], list[tuple[float, ...]]] = defaultdict(list)
        for match in self._matches:
            groups[match.bots] += match.played_out if before_forfeits else match.scores
        return groups

    def share_of_ties(self) -> float:
        pairs = ties = 0
        for match in self._matches:
            for one, other in combinations(zip(*match.scores, strict=True), 2):
                pairs += len(one)
                ties += sum(map(eq, one, other))
        return ties / max(pairs, 1)

    def head_to_head(self) -> HeadToHead:
        meetings: HeadToHead = defaultdict(dict)
        for match in self._matches:
            columns = zip(match.bots, zip(*match.scores, strict=True), strict=True)
            for (bot, own), (other, theirs) in permutations(columns, 2):
                meeting = meetings[bot].setdefault(other, Meeting())
                meeting.won += sum(map(gt, own, theirs))
                meeting.drawn += sum(map(eq, own, theirs))
                meeting.lost += sum(map(gt, theirs, own))
        return dict(meetings)


def _match(result: MatchResult, game: GameInfo) -> _Match:
    fixture = result.fixture
    rated = [index for index, name in enumerate(fixture.bots) if name != HOUSE]
    scores, played = _means(result, rated), played_out(result, game)
    names = tuple(fixture.bots[bot] for bot in rated)
    before_forfeits = scores if played == result else _means(played, rated)
    return _Match(fixture.round, names, scores, before_forfeits)


def _means(result: MatchResult, rated: Iterable[int]) -> list[tuple[float, ...]]:
    columns = []
    for bot in rated:
        # One seat stands for its side, so that a larger side does not weigh more.
        places = ((table, table.seating.index(bot)) for table in result.tables)
        seats = [[scores[seat] for scores in table.scores] for table, seat in places]
        columns.append([sum(scores) / len(scores) for scores in zip(*seats, strict=True)])
    return list(zip(*columns, strict=True))


def _shuffled(scores: Iterable[tuple[str, float]], label: str) -> Observation:
    """Shuffle the bots, since TrueSkill favours the first listed in a tie of three or more."""
    return tuple(
        sorted(scores, key=lambda score: hashlib.sha256(f"{label} {score[0]}".encode()).digest())
    )
