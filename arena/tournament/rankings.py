"""A stored tournament's standings, and the part of them that a reader asks for."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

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

    @property
    def sandbox(self) -> str:
        return "off" if self.standings.matches_unconfined else "on"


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
        {game: standings.head_to_head.get(game, {}) for game in games if head_to_head},
    )


def caveats(report: Report) -> Iterator[str]:
    standings = report.standings
    played, scheduled = standings.matches_played, standings.matches_scheduled
    if played < scheduled:
        yield f"Unfinished: {played:,} of {scheduled:,} matches at {standings.computed_at}."
    if standings.matches_unconfined:
        yield (
            f"The sandbox was off in {standings.matches_unconfined:,} of {played:,} matches, so "
            "bots could have cheated."
        )


def as_json(report: Report) -> str:
    standings = report.standings
    tables = {**report.games, "overall": report.overall}
    whole = {
        "tournament": report.name,
        "games": {game: ranking.rows for game, ranking in report.games.items()},
        "overall": report.overall.rows,
        "not_separated": {name: ranking.unsettled for name, ranking in tables.items()},
        **({"head_to_head": report.head_to_head} if report.head_to_head else {}),
        "secret_hash": report.secret_hash,
        "secret": report.secret,
        "sandbox": report.sandbox,
        "matches_played": standings.matches_played,
        "matches_scheduled": standings.matches_scheduled,
        "computed_at": standings.computed_at,
    }
    return json.dumps(msgspec.to_builtins(whole), indent=2)
