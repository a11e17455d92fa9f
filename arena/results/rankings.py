"""This module gets a stored tournament's standings, and the part that a reader asks for."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec

from arena.records.games import GameInfo
from arena.records.standings import HeadToHead, Ranking, Standings
from arena.store.database import Database
from arena.store.home import Home
from arena.store.results import Results
from arena.store.tournaments import Tournaments
from arena.text import counted, printable
from arena.tournament.standings import computed_standings, keep_standings

_NO_RANKING = Ranking([], [])
_MOST_NAMED = 6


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
            if is_same and now.counting_count() == standings.matches_played:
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
    return Report(
        tournament.name,
        tournament.secret_hash,
        tournament.secret.hex() if results.is_closed() else None,
        standings,
        games,
        _NO_RANKING if only else standings.overall,
        {game: standings.head_to_head.get(game, {}) for game in games if head_to_head},
        {game: tournament.game(game) for game in games},
    )


def caveats(report: Report, redo_option: str | None = None) -> Iterator[str]:
    """Yield what a reader should know beside the tables. The terminal gives its `redo_option`."""
    standings = report.standings
    played, scheduled = standings.matches_played, standings.matches_scheduled
    if standings.timed_rounds is not None:
        part = rounds_in_words(standings.timed_rounds)
        yield f"Played against the clock: {counted(played, 'match')}, or {part}."
    elif played < scheduled and standings.settlement:
        yield f"{counted(played, 'match')} played by {standings.computed_at}, partway into a round."
    elif played < scheduled:
        yield f"Unfinished: {played:,} of {scheduled:,} matches at {standings.computed_at}."
    for each in standings.disqualified:
        yield printable(
            f"Disqualified: {each.bot}, whose matches count for nobody. Reason: {each.reason}"
        )
    if standings.matches_unconfined:
        yield (
            f"The sandbox was off in {standings.matches_unconfined:,} of {played:,} matches, so "
            "bots could have cheated."
        )
    if for_faults := [each for each in standings.redone if each.bots]:
        matches = len({each.match for each in for_faults})
        bots = ", ".join(sorted({bot for each in for_faults for bot in each.bots}))
        repeats = f", {len(for_faults):,} times in all" if len(for_faults) > matches else ""
        means = f" with {redo_option}" if redo_option else ""
        yield (
            f"Redone: {counted(matches, 'match')} with faults of {bots}, played again{means} "
            f"on the same deals{repeats}."
        )
    if for_damage := {each.match for each in standings.redone if not each.bots}:
        yield f"Redone: {counted(len(for_damage), 'match')} whose record was damaged."


def verdict(standings: Standings) -> list[str]:
    """Return a heading and a line per place that `settle` asks for, or nothing without it."""
    if (settlement := standings.settlement) is None or not standings.matches_played:
        return []
    places = settlement.places
    asked = "The first place" if len(places) == 1 else f"The first {len(places)} places"
    asked += " overall" if len(standings.games) > 1 else ""
    asked += ", baselines aside," if any(row.baseline for row in standings.overall.rows) else ""
    state = "settled" if settlement.settled else "not settled"
    lines = [f"{asked} {'is' if len(places) == 1 else 'are'} {state}:"]
    for number, place in enumerate(places, start=1):
        doubts = [f"not yet separated from {_some(place.open)}"] if place.open else []
        if place.even:
            margin = f"{100 * settlement.margin:g}% of the {observation_of(standings)}s"
            doubts.append(f"even with {_some(place.even)} (within {margin})")
        lines.append(f"{number}. {place.bot}{', ' * bool(doubts)}{'; '.join(doubts)}")
    return lines


def rounds_in_words(rounds: float) -> str:
    if rounds < 1:
        return f"{100 * rounds:.3g}% of a round"
    return f"{rounds:.1f} rounds" if rounds < 10 and rounds % 1 else counted(round(rounds), "round")


def observation_of(standings: Standings) -> str:
    return "deal" if standings.rate_by == "points" else "board"


def _some(bots: Sequence[str]) -> str:
    if len(bots) > _MOST_NAMED:
        return f"{', '.join(bots[: _MOST_NAMED - 1])} and {len(bots) - _MOST_NAMED + 1} more"
    return " and ".join(filter(None, (", ".join(bots[:-1]), bots[-1])))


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
