"""Made-up matches and their standings, for simulations whose truth is known."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.rating.skill import Array, skills_of
from arena.rating.totals import Tally, Totals
from arena.records.match import MatchResult, TableResult
from arena.records.settings import HOUSE, Entry, Fixture, Limits, Settings, Tournament
from arena.records.standings import Standings
from arena.tournament.formats import standings_of

_TEAMS = ((0, 1, 0, 1), (1, 0, 1, 0))
_ENDLESS = 1e6

Boards = Sequence[Sequence[float]]


def team_match(
    bots: tuple[str, ...], boards: Boards, game: str = "coch", number: int = 0
) -> MatchResult:
    """Return a match whose boards each give the first bot's score at the two tables."""
    tables = tuple(
        TableResult(
            seating,
            [tuple(-board[table] if bot else board[table] for bot in seating) for board in boards],
            (0, 0, 0, 0),
        )
        for table, seating in enumerate(_TEAMS)
    )
    return MatchResult(Fixture("id", game, number, bots, bots), 1, tables, True)


def cego_match(bots: tuple[str, ...], boards: Boards) -> MatchResult:
    """Return a match whose boards each give the bots' scores, which are the same at every table."""
    table = TableResult((0, 1, 2, 3), [*map(tuple, boards)], (0, 0, 0, 0))
    return MatchResult(Fixture("id", "cego", 0, bots, bots), 1, (table,) * 4, True)


def standings(results: Sequence[MatchResult], **settings: Any) -> Standings:
    """Return the standings of these matches. Each bot is entered in the games that it played."""
    games: dict[str, dict[str, None]] = {}
    for result in results:
        for bot in result.fixture.bots:
            games.setdefault(bot, {})[result.fixture.game] = None
    entries = tuple(Entry(bot, "", "", (*games[bot],)) for bot in sorted(games.keys() - {HOUSE}))
    played = tuple(dict.fromkeys(result.fixture.game for result in results))
    tournament = Tournament("t", b"", Settings(played, 1, {}, None, Limits(), **settings), entries)
    return standings_of(tournament, totals_of(tournament, results), len(results))


def totals_of(tournament: Tournament, results: Sequence[MatchResult]) -> Totals:
    tally = Tally(tournament)
    for result in results:
        tally.add(result)
    return tally.totals


def true_ratings(won: Array, drawn: Array) -> Array:
    """Return the ratings of an endless even round robin, given each pair's chances."""
    others = _ENDLESS * (1 - np.eye(len(won)))
    return skills_of(others * won, others * drawn).mu
