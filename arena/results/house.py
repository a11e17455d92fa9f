"""This module finds the house bot in a stored tournament, whose entries do not list it."""

from arena.records.settings import HOUSE, Entry
from arena.store.results import Results


def house_entries(results: Results) -> list[Entry]:
    """Return an entry for each version of the house bot that played in a match that counts."""
    played = results.played_ids()
    games: dict[str, set[str]] = {}
    for fixture in results.schedule():
        if fixture.id in played and HOUSE in fixture.bots:
            version = fixture.versions[fixture.bots.index(HOUSE)]
            games.setdefault(version, set()).add(fixture.game)
    return [Entry(HOUSE, "", version, tuple(sorted(its))) for version, its in games.items()]
