"""A stored tournament's standings."""

from arena.rating.standings import standings_of
from arena.records.standings import Standings
from arena.store.home import Home
from arena.store.results import Results


def computed_standings(results: Results) -> Standings:
    return standings_of(results.tournament, results.counting, results.scheduled_count())


def latest_standings(results: Results, home: Home) -> Standings:
    """For a reader. Beside a run these are the last that it stored, which cost nothing to get."""
    stored, are_current = results.stored_standings()
    if stored and (are_current or home.is_running(results.tournament.name)):
        return stored
    return computed_standings(results)
