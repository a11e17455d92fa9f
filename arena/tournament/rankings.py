"""A stored tournament's standings, and the part of them that a reader asks for."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.rating.observations import Observations
from arena.records.standings import HeadToHead, Ranking, Standings
from arena.store.home import Home
from arena.store.results import Results

_NO_RANKING = Ranking([], [])


class Report(NamedTuple):
    name: str
    secret_hash: str
    secret: str | None
    """Once the tournament is closed."""
    standings: Standings
    games: Mapping[str, Ranking]
    overall: Ranking
    head_to_head: Mapping[str, HeadToHead]


def computed_standings(results: Results) -> Standings:
    from arena.rating.standings import standings_of  # Most commands do without numpy.

    return standings_of(results.tournament, results.counting, results.scheduled_count())


def latest_standings(results: Results, home: Home) -> Standings:
    """For a reader. Beside a run these are the last that it stored, which cost nothing to get."""
    stored, are_current = results.stored_standings()
    if stored and (are_current or home.is_running(results.tournament.name)):
        return stored
    return computed_standings(results)


def report_of(
    results: Results,
    standings: Standings,
    only: Sequence[str] | None = None,
    by_score: bool = False,
    head_to_head: bool = False,
) -> Report:
    """`only` names games, and leaves out the overall table."""
    tournament = results.tournament
    tables = standings.games_by_score if by_score else standings.games
    games = {game: tables.get(game, _NO_RANKING) for game in only or tables}
    return Report(
        tournament.name,
        tournament.secret_hash,
        tournament.secret.hex() if results.is_closed() else None,
        standings,
        games,
        _NO_RANKING if only else standings.overall,
        {
            game: Observations(results.counting(game)).head_to_head()
            for game in games
            if head_to_head
        },
    )
