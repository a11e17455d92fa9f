"""This module chooses the standings that a page shows. No page ever stores any."""

import threading
from collections.abc import Callable

from msgspec.structs import replace

from arena.contest.terms import Contest
from arena.records.standings import Standings
from arena.store.results import Results
from arena.tournament.standings import computed_standings
from arena.web.server.jobs import Stamp, Stamped, stamp_of, standings_in_process

Job = Callable[[], None]


class StandingsCache:
    """The cache keeps a tournament's standings in memory while the stored ones are behind."""

    def __init__(self, contest: Contest, in_background: Callable[[Job], Job]) -> None:
        """`in_background` takes a job, and returns a function that starts it without waiting."""
        self._contest = contest
        self._kept: dict[str, Stamped] = {}
        self._wanted: dict[str, Stamp] = {}
        self._computing = threading.Lock()
        self._start_refresh = in_background(self.refresh)

    def latest(self, results: Results) -> Standings:
        """Return the best standings at hand, and start a refresh if they are out of date."""
        name = results.tournament.name
        stored, are_current = results.stored_standings()
        is_running = self._contest.home.is_running(name)
        if stored and (are_current or is_running):
            return stored
        kept = self._usable(results) if stored else self._usable_or_computed(results)
        stamp = stamp_of(results)
        if kept and kept[0] == stamp:
            return kept[1]
        if not is_running:
            self._wanted[name] = stamp
            self._start_refresh()
        # Computing them can take a minute, so a page makes do with the last that there are.
        return stored or self._usable_or_computed(results)[1]

    def refresh(self) -> None:
        """Compute the wanted standings in another process, unless they are already kept."""
        while self._wanted:
            name, stamp = self._wanted.popitem()
            if (kept := self._kept.get(name)) and kept[0] == stamp:
                continue
            if found := standings_in_process(replace(self._contest, tournament=name)):
                self._kept[name] = found

    def _usable(self, results: Results) -> Stamped | None:
        """Return the kept standings, unless they are of other bots than count now."""
        if kept := self._kept.get(results.tournament.name):
            (tournament, *_), standings = kept
            if (tournament, standings.disqualified) == (results.tournament, results.disqualified()):
                return kept
        return None

    def _usable_or_computed(self, results: Results) -> Stamped:
        with self._computing:  # Readers who come together then wait for one computation.
            kept = self._usable(results) or (stamp_of(results), computed_standings(results))
            self._kept[results.tournament.name] = kept
        return kept
