"""Freezing a tournament's entries, and how those that it played lag behind the latest."""

from collections.abc import Sequence
from datetime import UTC, datetime

from arena.bots.snapshots import without_arguments
from arena.errors import Warn
from arena.execution.runtime import Runtime
from arena.records.settings import Entry, Tournament
from arena.store.database import Database
from arena.store.home import Home
from arena.store.results import Results
from arena.store.roster import Roster
from arena.store.rulings import Disqualifications, StoredTerms
from arena.store.tournaments import Tournaments
from arena.store.uploads import Uploads
from arena.submission.lookup import origin_of
from arena.text import fold
from arena.tournament.entries import entries_of
from arena.tournament.file import TournamentFile
from arena.tournament.renames import with_present_names


def latest_entries(file: TournamentFile, runtime: Runtime, warn: Warn) -> tuple[Entry, ...]:
    """Return the bots that a run of the file would enter now, apart from the bundled ones.

    Disqualified bots are among them, so that undoing that brings them back.
    """
    found = entries_of(file, runtime, None, warn)
    entries = [entry for entry in found.entries if found.bundled.get(entry.name) != entry]
    return (*entries, *(each.entry for each in found.disqualified))


def played_entries(tournament: Tournament, database: Database) -> tuple[Entry, ...]:
    """Return the bots of a tournament's last run, as `latest_entries` does for its next."""
    entries = tournament.unbundled_entries()
    left_out = set(tournament.pins.left_out).difference(entry.name for entry in entries)
    submitted = filter(None, map(Roster(database).find, sorted(left_out)))
    return (*entries, *(bot.entry for bot in submitted))


def unplayed(
    results: Results, file: TournamentFile | None, home: Home, database: Database
) -> dict[str, str]:
    """Return what was handed in or frozen since the last run: each label with its owner."""
    tournament, stored = results.tournament, results.terms()
    played = {(entry.owner, entry.version) for entry in tournament.entries}
    if stored.frozen_at:
        due, queued = list(stored.frozen_entries), []
    else:
        due, queued = _latest_wanted(file, database), Uploads(database).queued()
        played |= {(owner, without_arguments(home.snapshots / each)) for owner, each in played}
    games = set((file or tournament).settings.games)
    found = {
        entry.name: entry.owner
        for entry in due
        if (entry.owner, entry.version) not in played
        and not games.isdisjoint(entry.games)
        and not Disqualifications(database).find(origin_of(entry, home, database))
    }
    return found | {f"{each.owner} (still queued)": each.owner for each in queued}


def dropped(results: Results, home: Home, database: Database) -> list[str]:
    """Return the bots that are still ranked, though a withdrawal or a freeze left them out."""
    tournament, stored = results.tournament, results.terms()
    frozen = {entry.name for entry in stored.frozen_entries}
    withdrawn = {bot.entry for bot in Roster(database).all() if bot.withdrawn}
    origins = {e.name: origin_of(e, home, database) for e in tournament.unbundled_entries()}
    return [
        name
        for name, origin in origins.items()
        if (name not in frozen if stored.frozen_at else origin in withdrawn)
        and not Disqualifications(database).find(origin)
    ]


def changed_since(frozen: Sequence[Entry], besides: Entry, database: Database) -> list[str]:
    """Return the other submitted bots whose latest versions are not among the frozen entries."""
    known = {(entry.name, entry.version) for entry in (*frozen, besides)}
    latest = _latest_wanted(None, database)
    return [entry.name for entry in latest if (entry.name, entry.version) not in known]


def _latest_wanted(file: TournamentFile | None, database: Database) -> list[Entry]:
    """Return the submitted bots that a file takes at their latest version, or with no file all."""
    latest = [bot.entry for bot in Roster(database).all() if not bot.withdrawn]
    if file is None or file.bots is None:
        return [] if file and file.settings.seeding else latest
    file = with_present_names(file, Roster(database))
    named = {fold(ref.text) for ref in (*(file.bots or ()), *file.baselines, *file.variants)}
    return [entry for entry in latest if fold(entry.name) in named]


def freeze(tournament: str, entries: Sequence[Entry], database: Database) -> None:
    """Fix a tournament's entries. Call it while writing."""
    now = datetime.now(UTC).replace(microsecond=0)
    StoredTerms(database).change(tournament, frozen_at=now, frozen_entries=tuple(entries))
    if tournament not in Tournaments(database).names():
        StoredTerms(database).change(tournament, is_final=True)
