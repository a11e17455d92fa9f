"""What the organiser has decided: a tournament's terms, extensions and disqualifications."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace

from arena.records.names import Names
from arena.records.settings import Disqualified, Entry, Tournament
from arena.store.damage import checksum, decoding, require_checksum
from arena.store.database import Database
from arena.store.owners import is_same_owner
from arena.text import fold, quoted


class Terms(msgspec.Struct, frozen=True):
    """Who may enter a tournament and see it. Unlike its `Settings`, this is no part of its plan."""

    deadline: datetime | None = None
    """Like `bots_per_owner`, a copy of the file's, for a site that is not given the file."""
    bots_per_owner: int = 1
    is_published: bool = False
    frozen_at: datetime | None = None
    frozen_entries: tuple[Entry, ...] = ()
    """The entries that are not bundled."""
    is_final: bool = False
    """Whether it was frozen before its first run. No server shows a final unless told to."""


class StoredTerms:
    """Terms by a tournament's name, so that they hold before its first run and on a restart."""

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

    def rename(self, renamed: Callable[[Entry], Entry]) -> None:
        """Give the frozen entries their new names. Call it while writing."""
        for name, entries in self.frozen().items():
            self.change(name, frozen_entries=tuple(map(renamed, entries)))


class Extensions:
    """Later deadlines for single owners, in whichever tournament is served."""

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

    def rename(self, old: str, new: str) -> None:
        deadline = self.of(old)
        self.set(old, None)
        self.set(new, deadline)


class Disqualifications:
    """The disqualified bots, which are out of every tournament of the home."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> tuple[Disqualified, ...]:
        rows = self._database.execute(
            "SELECT bot, owner, reason, decided_at FROM disqualifications ORDER BY bot"
        )
        return tuple(Disqualified(*row) for row in rows)

    def find(self, entry: Entry) -> Disqualified | None:
        return self._finder()(entry)

    def of_owner(self, owner: str) -> Disqualified | None:
        return next((each for each in self.all() if is_same_owner(each.owner, owner)), None)

    def in_tournament(self, tournament: Tournament) -> tuple[Disqualified, ...]:
        """Return those of its entries, and of the bots that it left out for that reason.

        They have the names that are in its records.
        """
        names = Names(tournament.pins.renamed)
        present = names.tournament(tournament)
        left_out = (each for each in self.all() if each.bot in present.pins.left_out)
        found = {*left_out, *filter(None, map(self._finder(), present.entries))}
        return tuple(sorted(map(names.back().owned, found), key=lambda each: each.bot))

    def add(self, entry: Entry, reason: str, variants: Iterable[Entry] = ()) -> None:
        """Disqualify a submitted bot, and the entries that tournaments have made from it."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        made = msgspec.json.encode(sorted({(each.name, each.version) for each in variants}))
        self._database.execute(
            "INSERT OR REPLACE INTO disqualifications VALUES (?, ?, ?, ?, ?, ?)",
            (fold(entry.name), entry.name, entry.owner, reason, now, made),
        )

    def remove(self, entry: Entry) -> None:
        self._database.execute("DELETE FROM disqualifications WHERE key = ?", (fold(entry.name),))

    def rename(self, renamed: Callable[[Entry], Entry]) -> None:
        """Give the bots and their variants their new names. Call it while writing."""
        rows = self._database.execute("SELECT key, bot, owner, variants FROM disqualifications")
        for key, bot, owner, variants in rows.fetchall():
            entry = renamed(Entry(bot, owner, "", ()))
            made = (renamed(Entry(n, owner, v, ())) for n, v in _variants_in(bot, variants))
            variants = msgspec.json.encode(sorted((each.name, each.version) for each in made))
            self._database.execute(
                "UPDATE disqualifications SET key = ?, bot = ?, owner = ?, variants = ? "
                "WHERE key = ?",
                (fold(entry.name), entry.name, entry.owner, variants, key),
            )

    def _finder(self) -> Callable[[Entry], Disqualified | None]:
        """Return a function that gives an entry's disqualification, under the entry's own name."""
        by_entry: dict[tuple[str, str | None], Disqualified] = {}
        for bot, *ruling, variants in self._database.execute(
            "SELECT bot, owner, reason, decided_at, variants FROM disqualifications"
        ).fetchall():
            by_entry[bot, None] = Disqualified(bot, *ruling)
            for name, version in _variants_in(bot, variants):
                by_entry[name, version] = Disqualified(name, *ruling)

        def find(entry: Entry) -> Disqualified | None:
            found = (by_entry.get((entry.name, version)) for version in (None, entry.version))
            # A bot given by path may bear a submitted bot's name, but has no owner.
            return next((f for f in found if f and is_same_owner(f.owner, entry.owner)), None)

        return find


def _variants_in(bot: str, content: bytes) -> list[tuple[str, str]]:
    with decoding(f"the disqualification of {quoted(bot)}", "disqualify it again"):
        return msgspec.json.decode(content, type=list[tuple[str, str]])
