"""This module stores a file's terms, and freezes a tournament's entries."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from arena.errors import Warn
from arena.execution.runtime import Runtime
from arena.records.settings import Entry, Tournament
from arena.store.database import Database
from arena.store.disqualifications import Disqualifications
from arena.store.results import Results
from arena.store.roster import Roster
from arena.store.terms import StoredTerms
from arena.store.uploads import Uploads
from arena.tournament.entries import entries_of
from arena.tournament.file import TournamentFile


def keep_terms(file: TournamentFile, database: Database) -> None:
    """Store the file's terms, for a site that is not given the file. Call it while writing."""
    StoredTerms(database).change(
        file.name, deadline=file.deadline, bots_per_owner=file.bots_per_owner
    )


def latest_entries(file: TournamentFile, runtime: Runtime, warn: Warn) -> tuple[Entry, ...]:
    """Return the bots that a run of the file would enter now, apart from the bundled ones.

    Disqualified bots are among them, so that undoing that brings them back.
    """
    found = entries_of(file, runtime, None, warn)
    entries = [entry for entry in found.entries if found.bundled.get(entry.name) != entry]
    return (*entries, *(each.entry for each in found.disqualified))


def played_entries(tournament: Tournament, database: Database) -> tuple[Entry, ...]:
    """Return the bots of a tournament's last run, as `latest_entries` does for its next."""
    entries = [e for e in tournament.entries if tournament.pins.bundled.get(e.name) != e]
    left_out = set(tournament.pins.left_out).difference(entry.name for entry in entries)
    return (*entries, *_submitted(sorted(left_out), database))


def unplayed(results: Results, file: TournamentFile | None, database: Database) -> dict[str, str]:
    """Return what was handed in for a tournament after its last run: each label with its owner."""
    tournament, is_disqualified = results.tournament, Disqualifications(database).find
    names = {entry.name for entry in tournament.entries}
    played = {(entry.owner, entry.version) for entry in tournament.entries}
    takes_all = file is None or file.bots is None
    games = set((file or tournament).settings.games)
    latest = (bot.entry for bot in Roster(database).all() if not bot.withdrawn)
    found = {
        entry.name: entry.owner
        for entry in latest
        if (entry.name in names or (takes_all and not games.isdisjoint(entry.games)))
        and (entry.owner, entry.version) not in played
        and not is_disqualified(entry)
    }
    return found | {
        f"{each.owner} (still queued)": each.owner for each in Uploads(database).queued()
    }


def freeze(tournament: str, entries: Sequence[Entry], database: Database) -> None:
    """Fix a tournament's entries. Call it while writing."""
    now = datetime.now(UTC).replace(microsecond=0)
    StoredTerms(database).change(tournament, frozen_at=now, frozen_entries=tuple(entries))


def _submitted(names: Sequence[str], database: Database) -> Iterator[Entry]:
    return (bot.entry for name in names if (bot := Roster(database).find(name)))
