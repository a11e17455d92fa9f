"""A stored tournament's standings, and how a run keeps them fresh."""

import time
from datetime import datetime

from msgspec.structs import replace

from arena.records.rank_history import standings_by_bot
from arena.records.standings import Standings
from arena.store.database import Database
from arena.store.results import Results
from arena.tournament.budget import Budget

# Standings are stored for readers this often at most, and take at most a fiftieth of the time.
_REFRESH_SECONDS = 5
_REFRESH_SHARE = 50
_SECONDS_TO_STOP = 0.5
# The cost grows with the pairs that have met, and not with their matches.
_CAUTION = 2


def computed_standings(results: Results) -> Standings:
    """Return the standings from the totals, or those that the tournament was closed with."""
    closed = results.closed_standings()
    if closed and closed.games_by_score:
        return closed
    from arena.rating.standings import standings_of  # Most commands do without numpy.

    standings = standings_of(
        results.tournament, results.totals(), results.scheduled_count(), results.disqualified()
    )
    standings = replace(standings, redone=results.redone())
    return _ranked_as(closed, standings) if closed else standings


def renew_standings(results: Results, database: Database) -> Standings:
    with database.writing():
        results.repair_totals()
    with database.reading():  # Or a bot could be disqualified between two of its queries.
        standings = computed_standings(results)
    with database.writing():
        keep_standings(results, standings)
    return standings


def keep_standings(results: Results, standings: Standings) -> None:
    """Store the standings, and add them to each bot's history. Call it while writing."""
    by_bot, at = standings_by_bot(standings), datetime.fromisoformat(standings.computed_at)
    results.store_standings(standings)
    for entry in results.tournament.entries:
        results.history.add(entry.name, entry.version, at, by_bot.get(entry.name, {}))


class StandingsKeeper:
    def __init__(self, results: Results, database: Database) -> None:
        self._results, self._database = results, database
        self._next_refresh = self._cost = 0.0
        self.latest: Standings | None = None
        """The standings of the last refresh."""

    def current(self) -> Standings:
        standings, are_current = self._results.stored_standings()
        if standings is None or not are_current:
            standings = renew_standings(self._results, self._database)
        return standings

    def note_match(self) -> None:
        """Store the standings after a match, if they are due."""
        if time.monotonic() >= self._next_refresh:
            self._refresh()

    def seconds_to_play(self, budget: Budget) -> float:
        """Return how long play can go on, if the bots are to be ranked by the budget's end."""
        return max(budget.left() - _SECONDS_TO_STOP - _CAUTION * self._cost, 0)

    def _refresh(self) -> None:
        started = time.monotonic()
        self.latest = renew_standings(self._results, self._database)
        self._cost = time.monotonic() - started
        self._next_refresh = started + max(_REFRESH_SECONDS, self._cost * _REFRESH_SHARE)


def _ranked_as(closed: Standings, fresh: Standings) -> Standings:
    """Complete a table that was closed before schema 4. It has no times, and wrong Cego means."""
    games = {}
    for game, table in closed.games.items():
        rows = {row.bot: row for row in table.rows}
        for row in fresh.games[game].rows:
            rows[row.bot] = replace(rows[row.bot], mean_score=row.mean_score, interval=row.interval)
        games[game] = replace(table, rows=[*rows.values()])
    return replace(
        closed, games=games, games_by_score=fresh.games_by_score, move_times=fresh.move_times
    )
