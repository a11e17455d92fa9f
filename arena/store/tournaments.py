"""The stored tournaments, by name."""

from collections.abc import Sequence
from itertools import count

import msgspec
from msgspec.json import decode, encode

from arena.errors import InputError
from arena.records.settings import Entry, Fixture, Settings, Tournament
from arena.store.database import Database
from arena.store.results import Results
from arena.text import one_of

_SAVE = """
    INSERT INTO tournaments (name, secret, settings, entries, run_order)
    VALUES (?, ?, ?, ?, (SELECT coalesce(max(run_order), 0) + 1 FROM tournaments))
    ON CONFLICT (name) DO UPDATE
    SET settings = excluded.settings, entries = excluded.entries, run_order = excluded.run_order,
        standings_are_current = standings_are_current
            AND settings = excluded.settings AND entries = excluded.entries
"""


class Tournaments:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> list[str]:
        """The one run last comes first."""
        rows = self._database.execute("SELECT name FROM tournaments ORDER BY run_order DESC")
        return [name for (name,) in rows]

    def find(self, name: str) -> Results | None:
        row = self._database.execute(
            "SELECT id, secret, settings, entries FROM tournaments WHERE name = ?", (name,)
        ).fetchone()
        if row is None:
            return None
        number, secret, settings, entries = row
        tournament = Tournament(
            name, secret, decode(settings, type=Settings), decode(entries, type=tuple[Entry, ...])
        )
        return Results(self._database, number, tournament)

    def named(self, name: str | None) -> Results:
        """As a user names it: in any case, by its file, or not at all for the latest."""
        names = self.names()
        if not names:
            raise InputError("this home has no tournament yet. Start one with `arena run`.")
        if name is not None and name not in names:
            name = one_of(name.rpartition("/")[2].removesuffix(".toml"), names, "tournament")
        results = self.find(name or names[0])
        assert results is not None
        return results

    def set_aside(self, name: str) -> str:
        """Rename a tournament, and return its new name. Call it while writing."""
        taken = set(self.names())
        free = next(each for number in count(1) if (each := f"{name}-{number}") not in taken)
        self._database.execute("UPDATE tournaments SET name = ? WHERE name = ?", (free, name))
        return free

    def save(self, tournament: Tournament, schedule: Sequence[Fixture]) -> Results:
        """Record what a run is about to play. Call it while writing."""
        name, secret, settings, entries = msgspec.structs.astuple(tournament)
        self._database.execute(_SAVE, (name, secret, encode(settings), encode(entries)))
        results = self.find(name)
        assert results is not None
        results.replace_schedule(schedule)
        return results
