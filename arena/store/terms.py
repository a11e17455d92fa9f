"""This module stores what the organiser has decided about a tournament, and owners' extensions."""

from datetime import datetime

import msgspec
from msgspec.structs import replace

from arena.records.settings import Entry
from arena.store.damage import checksum, decoding, require_checksum
from arena.store.database import Database
from arena.store.owners import is_same_owner
from arena.text import quoted


class Terms(msgspec.Struct, frozen=True):
    """Terms say who may enter a tournament and see it. They are no part of its plan."""

    deadline: datetime | None = None
    bots_per_owner: int = 1
    is_published: bool = False
    frozen_at: datetime | None = None
    frozen_entries: tuple[Entry, ...] = ()
    """These are the entries that are not bundled."""
    is_final: bool = False
    """A final was frozen before its first run. No server shows it unless it is told to."""


class StoredTerms:
    """Terms are kept by a tournament's name, so they hold before its first run and on a restart."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, tournament: str) -> Terms:
        row = self._database.execute(
            "SELECT checksum, terms FROM terms WHERE tournament = ?", (tournament,)
        ).fetchone()
        if row is None:
            return Terms()
        with decoding(f"the terms of {quoted(tournament)}", "give its file another name"):
            require_checksum(*row)
            return msgspec.json.decode(row[1], type=Terms)

    def all(self) -> dict[str, Terms]:
        terms = {}
        rows = self._database.execute("SELECT tournament FROM terms ORDER BY tournament")
        for (name,) in rows.fetchall():
            with self._database.skipping_damage():
                terms[name] = self.of(name)
        return terms

    def frozen(self) -> dict[str, tuple[Entry, ...]]:
        """Return the entries of each frozen tournament."""
        return {name: each.frozen_entries for name, each in self.all().items() if each.frozen_at}

    def published(self) -> list[str]:
        return [name for name, terms in self.all().items() if terms.is_published]

    def change(self, tournament: str, **changes: object) -> None:
        """Change some of a tournament's terms. Call it while writing."""
        content = msgspec.json.encode(replace(self.of(tournament), **changes))
        self._database.execute(
            "INSERT OR REPLACE INTO terms VALUES (?, ?, ?)",
            (tournament, content, checksum(content)),
        )


class Extensions:
    """An extension gives one owner a later deadline, in whichever tournament is served."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[str, datetime]:
        rows = self._database.execute("SELECT owner, deadline FROM extensions ORDER BY owner")
        return {owner: datetime.fromisoformat(deadline) for owner, deadline in rows}

    def of(self, owner: str) -> datetime | None:
        return next((at for other, at in self.all().items() if is_same_owner(other, owner)), None)

    def set(self, owner: str, deadline: datetime | None) -> None:
        """Replace the owner's extension, or with None remove it. Call it while writing."""
        same = [(other,) for other in self.all() if is_same_owner(other, owner)]
        self._database.executemany("DELETE FROM extensions WHERE owner = ?", same)
        if deadline:
            self._database.execute(
                "INSERT INTO extensions VALUES (?, ?)", (owner, deadline.isoformat())
            )
