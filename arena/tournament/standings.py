"""This module computes a stored tournament's standings, and keeps them fresh during a run."""

import time
from collections import defaultdict
from importlib import import_module

from msgspec.structs import replace

from arena.records.match import Times
from arena.records.standings import MoveTime, Standings
from arena.store.results import Results

# Standings are stored for readers this often at most, and take at most a fiftieth of the time.
_REFRESH_SECONDS = 5
_REFRESH_SHARE = 50
_SECONDS_TO_STOP = 0.5
_CAUTION = 1.5
# With fewer matches, most of the cost of ranking does not grow with their number.
_FEWEST_MATCHES_TO_GO_BY = 20


def computed_standings(results: Results) -> Standings:
    from arena.rating.standings import standings_of  # Most commands do without numpy.

    standings = standings_of(results.tournament, results.counting, results.scheduled_count())
    return replace(standings, redone=results.redone(), move_times=_move_times(results))


class StandingsKeeper:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._next_refresh = self._cost = 0.0
        self._matches_rated = self._matches_since = 0

    def current(self) -> Standings:
        standings, are_current = self._results.stored_standings()
        if standings is None or not are_current:
            standings = computed_standings(self._results)
            self._results.store_standings(standings)
        return standings

    def note_match(self) -> None:
        """Count a match that was just stored, and store the standings if they are due."""
        self._matches_since += 1
        if time.monotonic() >= self._next_refresh:
            import_module("arena.rating.standings")  # The cost that grows leaves this out.
            started = time.monotonic()
            self._matches_rated, self._matches_since = self.current().matches_played, 0
            self._cost = time.monotonic() - started
            self._next_refresh = started + max(_REFRESH_SECONDS, self._cost * _REFRESH_SHARE)

    def seconds_to_finish(self) -> float:
        """Return about how long it would take to end the run now, and rank the bots."""
        growth = 1 + self._matches_since / max(self._matches_rated, _FEWEST_MATCHES_TO_GO_BY)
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
