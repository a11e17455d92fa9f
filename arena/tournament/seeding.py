"""A knockout's `seeding`: the order that it takes from another tournament."""

from collections.abc import Iterable, Sequence

from arena.errors import InputError, Warn
from arena.records.settings import Conditions, Entry, Tournament
from arena.store.database import Database
from arena.store.tournaments import Tournaments
from arena.text import about, listed
from arena.tournament.file import TournamentFile
from arena.tournament.keeper import current_standings


def seeded_entries(
    file: TournamentFile, earlier: Tournament | None, database: Database, warn: Warn
) -> dict[Entry, bool]:
    """Return the seeding's ranked bots, best first, each with whether it is a bundled one.

    Those of a knockout under way stay.
    """
    with about(f"{file.label}: seeding"):
        results = Tournaments(database).named(file.settings.seeding)
        source, standings = results.tournament, current_standings(results)
        if source.name == file.name:
            raise InputError('that is this knockout. Name another, as in: seeding = "final"')
        ranked = [row.bot for row in standings.overall.rows if not row.baseline]
        if len(ranked) < 2:
            raise InputError(f"{source.name} has ranked fewer than two bots. Run it first.")
    if earlier is None:
        if (
            standings.matches_played < standings.matches_scheduled
            and standings.timed_rounds is None
        ):
            warn(f"{source.name} is unfinished, and the knockout keeps its order as it is now.")
        ours, theirs = Conditions.of(file.settings), Conditions.of(source.settings)
        if others := [
            key for key in ("games", "limits") if getattr(ours, key) != getattr(theirs, key)
        ]:
            warn(
                f"{file.label} sets different {' and '.join(others)} from {source.name}, so the "
                "seeding may not suit it."
            )
    entries = {
        entry.name: entry for entry in (*source.entries, *(earlier.entries if earlier else ()))
    }
    order = list(earlier.settings.seeds if earlier else ())
    own = Tournaments(database).named(file.name) if earlier else None
    played = {bot for fixture in own.played_fixtures() for bot in fixture.bots} if own else set()
    for place, bot in enumerate(ranked):
        if bot not in order:  # One that was left out for a while gets its seed back.
            order.insert(place if bot in played else len(order), bot)
    unbundled = {*source.unbundled_entries(), *(earlier.unbundled_entries() if earlier else ())}
    return {entries[bot]: entries[bot] not in unbundled for bot in order}


def best_of(entries: Sequence[Entry], seeded: Iterable[Entry], top: int, warn: Warn) -> list[Entry]:
    """Return the entries in the order of the seeding, and only the `top` ones if that is given."""
    places = {entry.name: place for place, entry in enumerate(seeded)}
    best = sorted(entries, key=lambda each: (places.get(each.name, len(places)), each.name))
    if len(best) < top:
        warn(f"`top` is {top:,}, and only {len(best):,} bots can enter. Baselines do not.")
    best = best[: top or None]
    if unranked := [entry.name for entry in best if entry.name not in places]:
        warn(f"the seeding has no rank for these, so they are seeded last: {listed(unranked)}.")
    return best
