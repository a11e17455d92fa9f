"""This module gets a stored tournament's standings, and the part that a reader asks for."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec

from arena.records.games import GameInfo
from arena.records.standings import HeadToHead, Ranking, Standings
from arena.store.database import Database
from arena.store.home import Home
from arena.store.results import Results
from arena.store.tournaments import Tournaments
from arena.tournament.file import NO_FILE
from arena.tournament.standings import computed_standings, keep_standings

_NO_RANKING = Ranking([], [])


class Report(NamedTuple):
    name: str
    secret_hash: str
    secret: str | None
    """The secret is None until the tournament is closed."""
    standings: Standings
    games: Mapping[str, Ranking]
    overall: Ranking
    head_to_head: Mapping[str, HeadToHead]
    played: Mapping[str, GameInfo]
    by_score: bool = False
    shows_hash: bool = True
    """Nobody publishes the hashes of a practice tournament, so its tables leave them out."""

    @property
    def titles(self) -> dict[str, str]:
        """Return the title of each table to show, by its game or `overall`."""
        titles = {game: self.played[game].heading for game in self.games}
        has_overall = len(titles) > 1 and (self.overall.rows or self.overall.unranked)
        return titles | ({"overall": "Overall"} if has_overall else {})

    def is_by_score(self, table: str) -> bool:
        return self.by_score and table != "overall"

    def ranking(self, table: str) -> Ranking:
        return self.overall if table == "overall" else self.games[table]

    @property
    def sandbox(self) -> str:
        return "off" if self.standings.matches_unconfined else "on"


def latest_standings(results: Results, home: Home) -> Standings:
    """Return current standings, or during a run the last that it stored, which are quick to get."""
    stored, are_current = results.stored_standings()
    if stored and (are_current or home.is_running(results.tournament.name)):
        return stored
    return computed_standings(results)


def refreshed_standings(
    database: Database, home: Home, name: str | None
) -> tuple[Results, Standings]:
    """Return a tournament with its `latest_standings`, and store those if the home allows it."""
    with database.reading():
        before = Tournaments(database).named(name)
        were_current, last_match = before.stored_standings()[1], before.last_match_number()
        standings = latest_standings(before, home)
    name = before.tournament.name
    if not were_current and not home.is_running(name):
        with suppress(sqlite3.OperationalError), database.writing():
            now = Tournaments(database).named(name)
            # A run may have come between, and a damaged match must be reported each time.
            is_same = (now.tournament, now.last_match_number()) == (before.tournament, last_match)
            now.repair_totals()
            counted = standings.matches_played + standings.matches_void
            if is_same and now.counting_count() == counted:
                keep_standings(now, standings)
    return before, standings


def report_of(
    results: Results,
    standings: Standings,
    only: Sequence[str] | None = None,
    by_score: bool = False,
    head_to_head: bool = False,
) -> Report:
    """Return the tables to show. `only` names games, and leaves out the overall table."""
    tournament = results.tournament
    tables = standings.games_by_score if by_score else standings.games
    games = {game: tables.get(game, _NO_RANKING) for game in only or tables}
    totals = results.totals() if head_to_head else None
    return Report(
        tournament.name,
        tournament.secret_hash,
        tournament.secret.hex() if results.is_closed() else None,
        standings,
        games,
        _NO_RANKING if only else standings.overall,
        {game: totals.head_to_head(game) for game in games} if totals else {},
        {game: tournament.game(game) for game in games},
        by_score,
        results.is_closed() or not is_practice(results),
    )


def is_practice(results: Results) -> bool:
    """Return whether a tournament has a seed, or is the one that `run` plays without a file."""
    return results.tournament.settings.seed is not None or results.file() == NO_FILE


def as_json(report: Report) -> str:
    standings = report.standings
    tables = {**report.games, "overall": report.overall}
    whole = {
        "tournament": report.name,
        "games": {game: ranking.rows for game, ranking in report.games.items()},
        "overall": report.overall.rows,
        "not_separated": {name: ranking.unsettled for name, ranking in tables.items()},
        "unranked": report.overall.unranked,
        "rate_by": standings.rate_by,
        **({"settle": standings.settlement} if standings.settlement else {}),
        "move_times": {name: standings.move_times.get(name, {}) for name in tables},
        **({"head_to_head": report.head_to_head} if report.head_to_head else {}),
        "secret_hash": report.secret_hash,
        "secret": report.secret,
        "sandbox": report.sandbox,
        **({"redone": standings.redone} if standings.redone else {}),
        **({"disqualified": standings.disqualified} if standings.disqualified else {}),
        "matches_played": standings.matches_played,
        "matches_scheduled": standings.matches_scheduled,
        "computed_at": standings.computed_at,
    }
    return json.dumps(msgspec.to_builtins(whole), indent=2)
