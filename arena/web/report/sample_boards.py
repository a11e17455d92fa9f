"""This module chooses the boards that a static site can replay."""

import heapq
from collections.abc import Iterator
from itertools import islice

from arena.records.match import MatchResult
from arena.records.standings import Ranking
from arena.results.boards import StoredBoard
from arena.store.results import Results
from arena.web.pages.profile import in_turn


def sample_boards(results: Results, game: str, ranking: Ranking, count: int) -> list[StoredBoard]:
    """Return the boards whose tables differed most, from the best bots' matches in turn."""
    ranks = {row.bot: row.rank for row in ranking.rows}

    def standing(match: MatchResult) -> int:
        return sum(ranks.get(bot, len(ranks)) for bot in match.fixture.bots)

    barred = {each.bot for each in results.disqualified()}
    fair = (match for match in results.counting(game) if barred.isdisjoint(match.fixture.bots))
    matches = heapq.nsmallest(count, fair, key=standing)
    matches = [match for match in matches if results.is_intact(match.fixture.id)]
    return list(islice(in_turn(_by_swing(results, match) for match in matches), count))


def _by_swing(results: Results, match: MatchResult) -> Iterator[StoredBoard]:
    def swing(number: int) -> float:
        by_seat = zip(*(table.scores[number] for table in match.tables), strict=True)
        return float(max(max(scores) - min(scores) for scores in by_seat))

    for number in sorted(range(len(match.tables[0].scores)), key=swing, reverse=True):
        yield StoredBoard(results, match, 0, number)
