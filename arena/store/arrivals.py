"""This module says when a version arrived, and what came of each owner's last upload."""

from arena.records.settings import Entry
from arena.store.database import Database
from arena.store.owners import is_same_owner, owner_key
from arena.store.roster import Roster
from arena.store.uploads import State


def arrival_of(database: Database, entry: Entry) -> str | None:
    """Return when this version of the bot was first uploaded or submitted, if it ever was."""
    uploads = database.execute(
        "SELECT owner, received_at FROM uploads WHERE entered_as = ? AND version = ?",
        (entry.name, entry.version),
    ).fetchall()
    history = Roster(database).history(entry.name)
    submissions = [(each.owner, at) for each, at in history if each.version == entry.version]
    times = (at for owner, at in (*uploads, *submissions) if is_same_owner(owner, entry.owner))
    return min(times, default=None)


def last_upload_states(database: Database) -> dict[str, State]:
    """Return the state of each owner's last upload, under their `owner_key`."""
    rows = database.execute("SELECT owner, state, max(id) FROM uploads GROUP BY owner ORDER BY 3")
    return {owner_key(owner): state for owner, state, _ in rows}
