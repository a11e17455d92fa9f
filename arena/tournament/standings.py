"""This module computes a stored tournament's standings, and keeps them fresh during a run."""

import time
from collections import defaultdict
from datetime import datetime

from msgspec.structs import replace

from arena.records.history import Standing
from arena.records.match import Times
from arena.records.standings import MoveTime, Standings
from arena.store.database import Database
from arena.store.results import Results
from arena.tournament.budget import Budget

# Standings are stored for readers this often at most, and take at most a fiftieth of the time.
_REFRESH_SECONDS = 5
_REFRESH_SHARE = 50
_SECONDS_TO_STOP = 0.5
_CAUTION = 1.5


def computed_standings(results: Results) -> Standings:
    from arena.rating.exclusion import standings_without  # Most commands do without numpy.

    standings = standings_without(
        results.disqualified(), results.tournament, results.counting, results.scheduled_count()
    )
    return replace(standings, redone=results.redone(), move_times=_move_times(results))


def renew_standings(results: Results, database: Database) -> Standings:
    standings = computed_standings(results)
    with database.writing():
        keep_standings(results, standings)
    return standings


def keep_standings(results: Results, standings: Standings) -> None:
    """Store the standings, and add them to each bot's history. Call it while writing."""
    by_bot: dict[str, dict[str, Standing]] = defaultdict(dict)
    for key, ranking in {**standings.games, "overall": standings.overall}.items():
        for row in ranking.rows:
            if row.boards:
                by_bot[row.bot][key] = Standing(
                    rank=row.rank,
                    bots=len(ranking.rows),
                    rating=round(row.rating, 2),
                    boards=row.boards,
                    won=row.won,
                    drawn=row.drawn,
                    lost=row.lost,
                    faults=row.faults,
                    provisional=row.provisional,
                )
    at = datetime.fromisoformat(standings.computed_at)
    results.store_standings(standings)
    for entry in results.tournament.entries:
        if entry.name in by_bot:
            results.history.add(entry.name, entry.version, at, by_bot[entry.name])


class StandingsKeeper:
    def __init__(self, results: Results, database: Database) -> None:
        self._results, self._database = results, database
        self._next_refresh = self._cost = 0.0
        self._matches_rated = self._matches_since = 0

    def current(self) -> Standings:
        standings, are_current = self._results.stored_standings()
        if standings is None or not are_current:
            standings = renew_standings(self._results, self._database)
        return standings

    def note_match(self) -> None:
        """Count a match that was just stored, and store the standings if they are due."""
        self._matches_since += 1
        if time.monotonic() >= self._next_refresh:
            self._refresh()

    def seconds_to_play(self, budget: Budget) -> float:
        """Return how long play can go on, if the bots are to be ranked by the budget's end."""
        # Much of the cost does not grow with the matches, so measure it again before stopping.
        if self._matches_since and self._seconds_to_finish() >= budget.left():
            self._refresh()
        reserve = self._seconds_to_finish()
        return max(budget.left() - reserve, 0)

    def _refresh(self) -> None:
        started = time.monotonic()
        standings = renew_standings(self._results, self._database)
        self._matches_rated, self._matches_since = standings.matches_played, 0
        self._cost = time.monotonic() - started
        self._next_refresh = started + max(_REFRESH_SECONDS, self._cost * _REFRESH_SHARE)

    def _seconds_to_finish(self) -> float:
        growth = 1 + self._matches_since / max(self._matches_rated, 1)
        return _SECONDS_TO_STOP + _CAUTION * self._cost * growth


def _move_times(results: Results) -> dict[str, dict[str, MoveTime]]:
    totals: dict[str, dict[str, Times]] = defaultdict(lambda: defaultdict(Times))
    for (game, bot), times in results.summaries.times().items():
        if times.decisions:
            totals[game][bot] += times
            totals["overall"][bot] += times
    return {
        table: {
            bot: MoveTime(times.seconds / times.decisions, times.slowest_seconds)
            for bot, times in sorted(bots.items())
        }
        for table, bots in totals.items()
    }
