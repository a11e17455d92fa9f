"""This module chooses the standings that a page shows. The server never stores any."""

from collections.abc import Callable

from arena.records.standings import Standings
from arena.store.results import Results
from arena.tournament.standings import computed_standings
from arena.web.server.contest import Contest
from arena.web.server.jobs import Stamp, Stamped, stamp_of, standings_in_process

Job = Callable[[], None]


class StandingsCache:
    """The cache keeps standings in memory when an interrupted run left the stored ones behind."""

    def __init__(self, contest: Contest, in_background: Callable[[Job], Job]) -> None:
        """`in_background` takes a job, and returns a function that starts it without waiting."""
        self._contest = contest
        self._kept: Stamped | None = None
        self._wanted: Stamp | None = None
        self._start_refresh = in_background(self.refresh)

    def latest(self, results: Results) -> Standings:
        """Return the best standings at hand, and start a refresh if they are out of date."""
        stored, are_current = results.stored_standings()
        if not are_current and not self._contest.home.is_running(results.tournament.name):
            stamp, kept = stamp_of(results), self._kept
            if kept and kept[0] == stamp:
                return kept[1]
            self._wanted = stamp
            self._start_refresh()
        # Computing them can take a minute, so a page makes do with the last that were stored.
        return stored or computed_standings(results)

    def refresh(self) -> None:
        """Compute the standings in another process, unless the last refresh gave those wanted."""
        if self._kept is None or self._kept[0] != self._wanted:
            self._kept = standings_in_process(self._contest)
