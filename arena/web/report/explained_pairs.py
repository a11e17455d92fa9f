"""The pairs of bots whose order a static site explains."""

from collections.abc import Iterator
from itertools import islice

from arena.records.standings import Standings

MAX_PAIRS = 2000


def explained_pairs(standings: Standings) -> set[tuple[str, str]]:
    """Return every pair of names, sorted, or in a large field those nearest in rank."""
    tables = (standings.overall, *standings.games.values())
    bots = [*dict.fromkeys(row.bot for table in tables for row in table.rows)]

    def nearest_first() -> Iterator[tuple[str, str]]:
        for distance in range(1, len(bots)):
            for upper, lower in zip(bots, bots[distance:], strict=False):
                yield min(upper, lower), max(upper, lower)

    return set(islice(nearest_first(), MAX_PAIRS))
