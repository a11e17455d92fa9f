"""This module stores which bots are disqualified. That holds in every tournament of the home."""

from datetime import UTC, datetime

from arena.records.settings import Disqualified, Entry, Tournament
from arena.store.database import Database
from arena.store.owners import is_same_owner
from arena.text import fold


class Disqualifications:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> tuple[Disqualified, ...]:
        rows = self._database.execute(
            "SELECT bot, owner, reason, decided_at FROM disqualifications ORDER BY bot"
        )
        return tuple(Disqualified(*row) for row in rows)

    def find(self, entry: Entry) -> Disqualified | None:
        return next((each for each in self.all() if _is_about(each, entry)), None)

    def of_owner(self, owner: str) -> Disqualified | None:
        return next((each for each in self.all() if is_same_owner(each.owner, owner)), None)

    def in_tournament(self, tournament: Tournament) -> tuple[Disqualified, ...]:
        """Return those of its entries, and of the bots that it left out for that reason."""
        return tuple(
            each
            for each in self.all()
            if each.bot in tournament.pins.left_out
            or any(_is_about(each, entry) for entry in tournament.entries)
        )

    def add(self, entry: Entry, reason: str) -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        self._database.execute(
            "INSERT OR REPLACE INTO disqualifications VALUES (?, ?, ?, ?, ?)",
            (fold(entry.name), entry.name, entry.owner, reason, now),
        )

    def remove(self, entry: Entry) -> None:
        self._database.execute("DELETE FROM disqualifications WHERE key = ?", (fold(entry.name),))


def _is_about(disqualified: Disqualified, entry: Entry) -> bool:
    # A bot given by path may bear a submitted bot's name, but has no owner.
    return disqualified.bot == entry.name and is_same_owner(disqualified.owner, entry.owner)
