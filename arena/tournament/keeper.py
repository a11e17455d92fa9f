"""A stored tournament's standings: computing them, and keeping the stored ones fresh."""

import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from msgspec.structs import replace

from arena.records.rank_history import standings_by_bot
from arena.records.standings import Standings
from arena.store.database import Database
from arena.store.home import Home
from arena.store.renamed_results import as_ranked
from arena.store.results import Results
from arena.store.tournaments import Tournaments
from arena.tournament.formats import standings_of


class StandingsKeeper:
    """The one that decides when standings are computed and stored, for runs, commands and pages."""

    def __init__(self, home: Home, clock: Callable[[], float] = time.monotonic) -> None:
        self._home, self._clock = home, clock
        self._computed: dict[str, tuple[object, Standings]] = {}
        self._computing = threading.Lock()
        self.cost = 0.0
        """The seconds that the last renewal took."""
        self.renewed_at = float("-inf")

    def latest(self, results: Results) -> Standings:
        """Return the standings, or during a run the last that it stored. Nothing is stored."""
        name, names, results = results.tournament.name, results.names, results.recorded
        stored, are_current = results.stored_standings()
        if stored and (are_current or self._home.is_running(name)):
            return names.standings(stored)
        with self._computing:  # Readers who come together wait for one computation.
            stamp = _stamp_of(results)
            if name not in self._computed or self._computed[name][0] != stamp:
                self._computed[name] = stamp, computed_standings(results)
            return names.standings(self._computed[name][1])

    def refreshed(self, database: Database, name: str | None) -> tuple[Results, Standings]:
        """Return a tournament with its `latest` standings, and store those if the home allows.

        Both have the names of its table.
        """
        with database.reading():
            before = Tournaments(database).named(name).recorded
            were_current, stamp = before.stored_standings()[1], _stamp_of(before)
            standings = self.latest(before)
        name = before.tournament.name
        if not were_current and not self._home.is_running(name):
            with suppress(sqlite3.OperationalError), database.writing():
                now = Tournaments(database).named(name).recorded
                now.repair_totals()
                counted = standings.matches_played + standings.matches_void
                # A run may have come between, and a damaged match must be reported each time.
                if _stamp_of(now) == stamp and now.counting_count() == counted:
                    _store(now, standings)
        ranked = as_ranked(before)
        return ranked, ranked.names.standings(standings)

    def current(self, results: Results, database: Database) -> Standings:
        """Return the standings of every stored match, for the holder of the tournament's lock."""
        stored, are_current = results.stored_standings()
        return stored if stored and are_current else self.renew(results, database)

    def renew(self, results: Results, database: Database) -> Standings:
        """Compute and store the standings, for the holder of the tournament's lock."""
        started, names, results = self._clock(), results.names, results.recorded
        with database.writing():
            results.repair_totals()
        with database.reading():  # Or a bot could be disqualified between two of its queries.
            standings = computed_standings(results)
        with database.writing():
            _store(results, standings)
        self.renewed_at = self._clock()
        self.cost = self.renewed_at - started
        return names.standings(standings)


def current_standings(results: Results) -> Standings:
    """Return the standings of every match that a reader sees, even during a run."""
    stored, are_current = results.stored_standings()
    return stored if stored and are_current else computed_standings(results)


def computed_standings(results: Results) -> Standings:
    """Return the standings from the totals, or those that the tournament was closed with."""
    if results is not results.recorded:  # Names can break a tie, so only the recorded ones may.
        return results.names.standings(computed_standings(results.recorded))
    closed = results.closed_standings()
    if closed and closed.games_by_score:
        return closed
    standings = standings_of(
        results.tournament, results.totals(), results.scheduled_count(), results.disqualified()
    )
    standings = replace(standings, redone=results.redone())
    return _ranked_as(closed, standings) if closed else standings


def _stamp_of(results: Results) -> object:
    """Return a value that changes whenever the standings may have."""
    counts = results.last_match_number(), results.counting_count(), results.scheduled_count()
    return results.tournament, counts, results.disqualified()


def _store(results: Results, standings: Standings) -> None:
    """Store the standings, and add them to each bot's history. Call it while writing."""
    by_bot, at = standings_by_bot(standings), datetime.fromisoformat(standings.computed_at)
    results.store_standings(standings)
    for entry in results.tournament.entries:
        results.history.add(entry.name, entry.version, at, by_bot.get(entry.name, {}))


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
