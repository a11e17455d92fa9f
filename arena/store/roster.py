"""The submitted bots and their versions."""

from collections.abc import Callable, Collection
from datetime import UTC, datetime
from typing import NamedTuple, TypeVar

import msgspec
from msgspec.structs import astuple

from arena.errors import BotNameError
from arena.records.settings import Entry
from arena.store.damage import decoding
from arena.store.database import Database
from arena.store.owners import Invitations, is_same_owner
from arena.text import fold, quoted

_LATEST = """
    SELECT key, entry, source, submitted_at, withdrawn, count(*), max(id)
    FROM bots JOIN submissions USING (key) WHERE ?1 IS NULL OR key = ?1
    GROUP BY key ORDER BY key
"""
_RENAMED = """
    SELECT key, entry FROM submissions
    WHERE instr(entry, CAST('"earlier_names":["' AS BLOB)) ORDER BY id
"""

_Entry = TypeVar("_Entry", bound=Entry)


class Submitted(NamedTuple):
    entry: Entry
    source: str
    submitted_at: str
    withdrawn: bool
    versions: int


class _Stored(Entry, frozen=True):
    """An entry as a rename stores it. A reader that takes it for an `Entry` skips the addition."""

    earlier_names: tuple[str, ...] = ()


class Roster:
    """The submitted bots, whose names ignore case, accents, and `-` against `_`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Submitted]:
        return self._latest(None)

    def find(self, name: str) -> Submitted | None:
        return next(iter(self._latest(fold(name))), None)

    def bots_of(self, owner: str) -> list[str]:
        """Return the names of the owner's bots that are not withdrawn."""
        entries = (bot.entry for bot in self.all() if not bot.withdrawn)
        return [entry.name for entry in entries if is_same_owner(entry.owner, owner)]

    def bots_with(self, owner: str, versions: Collection[str]) -> list[Submitted]:
        """Return the owner's bots, withdrawn or not, that have ever had one of these versions."""
        return [
            bot
            for bot in self.all()
            if is_same_owner(bot.entry.owner, owner)
            and any(entry.version in versions for entry, _ in self.history(bot.entry.name))
        ]

    def owners(self) -> list[str]:
        """Return the owner of each bot, and then each invited owner."""
        return [*(bot.entry.owner for bot in self.all()), *Invitations(self._database).owners()]

    def spelling_of(self, owner: str) -> str:
        """Return the owner as this home already spells it. An earlier release kept several."""
        alike = [other for other in self.owners() if is_same_owner(other, owner)]
        return alike[0] if alike and owner not in alike else owner

    def require_free(self, name: str, owner: str) -> None:
        known = self.find(name)
        if known is not None and not is_same_owner(known.entry.owner, owner):
            holder = known.entry.owner
            raise BotNameError(
                f"the name {quoted(known.entry.name)} belongs to another owner.",
                hint="Choose another with --name; or, if this is a new version of that bot, "
                + (f"give --owner {quoted(holder)}." if holder else "leave out --owner."),
            )

    def history(self, name: str) -> list[tuple[Entry, str]]:
        """Return each version of a bot with the time of its submission, the latest first."""
        rows = self._database.execute(
            "SELECT entry, submitted_at FROM submissions WHERE key = ? ORDER BY id DESC",
            (fold(name),),
        )
        history = []
        for entry, at in rows:
            with self._database.skipping_damage():
                history.append((_entry_in(fold(name), entry, Entry), at))
        return history

    def add(self, entry: Entry, source: str, admit: Callable[[], None], note: str = "") -> bool:
        """Enter the bot, even if it was withdrawn, and return whether the version is new to it.

        `admit` is called inside the transaction, and may refuse the bot by raising.
        """
        key = fold(entry.name)
        with self._database.writing():
            admit()
            self.require_free(entry.name, entry.owner)
            known = self.find(entry.name)
            self._database.execute(
                "INSERT INTO bots VALUES (?, 0) ON CONFLICT (key) DO UPDATE SET withdrawn = 0",
                (key,),
            )
            if is_new := known is None or known.entry.version != entry.version:
                now = datetime.now(UTC).isoformat(timespec="seconds")
                self._database.execute(
                    "INSERT INTO submissions (key, entry, source, submitted_at) "
                    "VALUES (?, ?, ?, ?)",
                    (key, msgspec.json.encode(entry), source, now),
                )
            if note:
                self.set_note(entry, note)
        return is_new

    def notes(self, name: str) -> dict[str, str]:
        """Return what a bot's owner has noted, by version."""
        rows = self._database.execute(
            "SELECT entry, note FROM submissions WHERE key = ? AND note != ''", (fold(name),)
        )
        notes = {}
        for entry, note in rows:
            with self._database.skipping_damage():
                notes[_entry_in(fold(name), entry, Entry).version] = note
        return notes

    def set_note(self, entry: Entry, note: str) -> None:
        self._database.execute(
            "UPDATE submissions SET note = ? WHERE key = ? AND instr(entry, ?)",
            (note, fold(entry.name), entry.version.encode()),
        )

    def withdraw(self, name: str) -> None:
        self._database.execute("UPDATE bots SET withdrawn = 1 WHERE key = ?", (fold(name),))

    def remove(self, name: str) -> None:
        """Remove a bot that is in no tournament. Call it while writing."""
        for table in ("submissions", "bots"):
            self._database.execute(f"DELETE FROM {table} WHERE key = ?", (fold(name),))

    def rename(self, renamed: Callable[[Entry], Entry]) -> None:
        """Give every version of each bot its new name and owner. Call it while writing."""
        execute = self._database.execute
        execute("PRAGMA defer_foreign_keys = ON")
        for old in (bot.entry for bot in self.all() if renamed(bot.entry) != bot.entry):
            key, new = fold(old.name), renamed(old)
            rows = execute("SELECT id, entry FROM submissions WHERE key = ?", (key,))
            for number, content in rows.fetchall():
                with self._database.skipping_damage():
                    *_, version, games, earlier = astuple(_entry_in(key, content, _Stored))
                    earlier += (old.name,) * (old.name not in (new.name, *earlier))
                    stored = msgspec.json.encode(
                        _Stored(new.name, new.owner, version, games, earlier)
                    )
                    execute("UPDATE submissions SET entry = ? WHERE id = ?", (stored, number))
            for table in ("submissions", "bots"):
                execute(f"UPDATE {table} SET key = ? WHERE key = ?", (fold(new.name), key))

    def earlier_names(self) -> dict[str, str]:
        """Return each renamed bot's name under those that it had, folded, unless a bot has one."""
        names: dict[str, str] = {}
        for key, content in self._database.execute(_RENAMED).fetchall():
            with self._database.skipping_damage():
                stored = _entry_in(key, content, _Stored)
                names |= dict.fromkeys(map(fold, stored.earlier_names), stored.name)
        return {earlier: name for earlier, name in names.items() if not self.find(earlier)}

    def present_name(self, name: str, owner: str) -> str:
        """Return the name of the owner's bot that once had this one, or else this one."""
        bot = self.find(self.earlier_names().get(fold(name), ""))
        return bot.entry.name if bot and owner and is_same_owner(bot.entry.owner, owner) else name

    def names(self) -> set[tuple[str, str]]:
        """Return each bot's name with its owner's. Only a rename or a removal takes one away."""
        return {(bot.entry.name, bot.entry.owner) for bot in self.all()}

    def _latest(self, key: str | None) -> list[Submitted]:
        latest = []
        rows = self._database.execute(_LATEST, (key,))
        for name, entry, source, at, withdrawn, versions, _ in rows:
            with self._database.skipping_damage():
                latest.append(
                    Submitted(_entry_in(name, entry, Entry), source, at, bool(withdrawn), versions)
                )
        return latest


def _entry_in(key: str, content: bytes, kind: type[_Entry]) -> _Entry:
    with decoding(f"the bot {quoted(key)}", "submit that bot again"):
        return msgspec.json.decode(content, type=kind)
