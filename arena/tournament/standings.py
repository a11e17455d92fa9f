"""This module computes a stored tournament's standings from its matches."""

from msgspec.structs import replace

from arena.records.standings import Standings
from arena.store.results import Results


def computed_standings(results: Results) -> Standings:
    from arena.rating.standings import standings_of  # Most commands do without numpy.

    standings = standings_of(results.tournament, results.counting, results.scheduled_count())
    return replace(standings, redone=results.redone())
