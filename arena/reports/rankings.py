"""The part of a tournament's standings that a reader asks for."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec

from arena.records.games import GameInfo
from arena.records.standings import Bracket, HeadToHead, Ranking, Standings
from arena.store.results import Results
from arena.tournament.file import NO_FILE
from arena.tournament.formats import format_of

_NO_RANKING = Ranking([], [])


class Report(NamedTuple):
    name: str
    secret_hash: str
    secret: str | None
    """None until the tournament is closed."""
    standings: Standings
    games: Mapping[str, Ranking]
    overall: Ranking
    head_to_head: Mapping[str, HeadToHead]
    played: Mapping[str, GameInfo]
    by_score: bool = False
    shows_hash: bool = True
    """False for a practice tournament, whose hashes nobody publishes."""
    notice: str = ""
    """What its format has to say first, while it is open."""

    @property
    def bracket(self) -> Bracket | None:
        """Return a knockout's bracket, unless only some of the games were asked for."""
        return None if self.overall is _NO_RANKING else self.standings.bracket

    @property
    def titles(self) -> dict[str, str]:
        """Return the title of each table to show, by its game or `overall`."""
        if self.bracket:
            return {"overall": "Places"}
        titles = {game: self.played[game].heading for game in self.games}
        has_overall = len(titles) > 1 and (self.overall.rows or self.overall.unranked)
        return titles | ({"overall": "Overall"} if has_overall else {})

    @property
    def rankings(self) -> dict[str, Ranking]:
        return {**self.games, "overall": self.overall}

    def is_by_score(self, table: str) -> bool:
        return self.by_score and table != "overall"

    def ranking(self, table: str) -> Ranking:
        return self.overall if table == "overall" else self.games[table]

    @property
    def sandbox(self) -> str:
        return "off" if self.standings.matches_unconfined else "on"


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
        "" if results.is_closed() else format_of(tournament.settings).notice,
    )


def is_practice(results: Results) -> bool:
    """Return whether a tournament has a seed, or is the one that `run` plays without a file."""
    return results.tournament.settings.seed is not None or results.file() == NO_FILE


def as_json(report: Report) -> str:
    standings, tables = report.standings, report.rankings
    whole = {
        "tournament": report.name,
        "games": {game: ranking.rows for game, ranking in report.games.items()},
        "overall": report.overall.rows,
        "not_separated": {name: ranking.unsettled for name, ranking in tables.items()},
        "unranked": report.overall.unranked,
        "rate_by": standings.rate_by,
        **({"settle": standings.settlement} if standings.settlement else {}),
        **({"undecided": report.overall.undecided} if report.overall.undecided else {}),
        **({"bracket": report.bracket} if report.bracket else {}),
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
