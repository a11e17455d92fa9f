"""This module stores which bots are disqualified. That holds in every tournament of the home."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime

import msgspec

from arena.records.settings import Disqualified, Entry, Tournament
from arena.store.damage import decoding
from arena.store.database import Database
from arena.store.owners import is_same_owner
from arena.text import fold, quoted


class Disqualifications:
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
        """Return those of its entries, and of the bots that it left out for that reason."""
        left_out = (each for each in self.all() if each.bot in tournament.pins.left_out)
        found = {*left_out, *filter(None, map(self._finder(), tournament.entries))}
        return tuple(sorted(found, key=lambda each: each.bot))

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

    def _finder(self) -> Callable[[Entry], Disqualified | None]:
        """Return a function that gives an entry's disqualification, under the entry's own name."""
        by_entry: dict[tuple[str, str | None], Disqualified] = {}
        for bot, *ruling, variants in self._database.execute(
            "SELECT bot, owner, reason, decided_at, variants FROM disqualifications"
        ).fetchall():
            by_entry[bot, None] = Disqualified(bot, *ruling)
            with decoding(f"the disqualification of {quoted(bot)}", "disqualify it again"):
                for name, version in msgspec.json.decode(variants, type=list[tuple[str, str]]):
                    by_entry[name, version] = Disqualified(name, *ruling)

        def find(entry: Entry) -> Disqualified | None:
            found = (by_entry.get((entry.name, version)) for version in (None, entry.version))
            # A bot given by path may bear a submitted bot's name, but has no owner.
            return next((f for f in found if f and is_same_owner(f.owner, entry.owner)), None)

        return find
