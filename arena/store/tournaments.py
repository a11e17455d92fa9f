"""The stored tournaments: finding, saving and renaming them."""

from collections.abc import Iterable, Sequence
from itertools import count

from msgspec.json import decode, encode
from msgspec.structs import astuple, replace

from arena.errors import InputError
from arena.records.match import MatchRecord
from arena.records.settings import Entry, Fixture, Pins, Renamed, Settings, Tournament
from arena.store.damage import checksum, decoding, require_checksum
from arena.store.database import Database
from arena.store.renamed_results import as_present
from arena.store.results import Results
from arena.store.rulings import StoredTerms
from arena.text import one_of, quoted

_SAVE = """
    INSERT INTO tournaments (name, file, checksum, secret, settings, entries, pins, run_order)
    VALUES (?, ?, ?, ?, ?, ?, ?, (SELECT coalesce(max(run_order), 0) + 1 FROM tournaments))
    ON CONFLICT (name) DO UPDATE
    SET file = excluded.file, checksum = excluded.checksum, secret = excluded.secret,
        settings = excluded.settings, entries = excluded.entries, pins = excluded.pins,
        run_order = CASE WHEN ? THEN run_order ELSE excluded.run_order END,
        standings_are_current = standings_are_current
            AND settings = excluded.settings AND entries = excluded.entries
"""
_ONE_MATCH = (
    "FROM matches WHERE match = ?2 AND tournament IN (SELECT id FROM tournaments WHERE name = ?1)"
)
_FORGET = (
    f"DELETE FROM tables WHERE match IN (SELECT id {_ONE_MATCH})",
    f"DELETE FROM summaries WHERE match IN (SELECT id {_ONE_MATCH})",
    f"DELETE {_ONE_MATCH}",
)
_HOLDING_A_VERSION = """
    SELECT EXISTS (SELECT 1 FROM tournaments WHERE instr(entries, ?1) OR instr(pins, ?1))
        OR EXISTS (SELECT 1 FROM terms WHERE instr(terms, ?1))
        OR EXISTS (SELECT 1 FROM matches WHERE instr(fixture, ?1))
"""
# No file's stem holds a slash, so no tournament's name can start like this.
_COMPARISON = "compare/"


def comparison_name(first_match: str) -> str:
    return f"{_COMPARISON}{first_match}"


def is_comparison(name: str) -> bool:
    return name.startswith(_COMPARISON)


class Tournaments:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> list[str]:
        """Return the tournaments' names, with the one run last first."""
        rows = self._database.execute(
            "SELECT name FROM tournaments WHERE run_order IS NOT NULL ORDER BY run_order DESC"
        )
        return [name for (name,) in rows]

    def comparisons(self) -> list[str]:
        """Return the comparisons' names, but for those of which only single matches were kept."""
        rows = self._database.execute(
            "SELECT name FROM tournaments WHERE run_order IS NULL "
            "AND EXISTS (SELECT 1 FROM schedule WHERE tournament = tournaments.id)"
        )
        return [name for (name,) in rows if is_comparison(name)]

    def named_or_comparison(self, name: str) -> Results:
        return (self.find(name) if is_comparison(name) else None) or self.named(name)

    def by_last_match(self, names: Iterable[str]) -> list[str]:
        """Sort tournaments and comparisons so that the one to store a match last comes first."""
        last = "SELECT max(id) FROM matches WHERE tournament = tournaments.id"
        numbers = dict(self._database.execute(f"SELECT name, ({last}) FROM tournaments"))
        return sorted(names, key=lambda name: numbers[name] or 0, reverse=True)

    def first_but_for_finals(self) -> str | None:
        """Return the name of the first tournament to begin that is no final."""
        rows = self._database.execute(
            "SELECT name FROM tournaments WHERE run_order IS NOT NULL ORDER BY id"
        ).fetchall()
        return next((name for (name,) in rows if not self.is_final(name)), None)

    def is_final(self, name: str) -> bool:
        """Return whether a tournament is a final, or was one until a restart set it aside."""
        terms = StoredTerms(self._database)
        return any(terms.of(each).is_final for each in (name, name.rpartition("@")[0]))

    def holding(self, match: str) -> list[Results]:
        rows = self._database.execute(
            "SELECT name FROM tournaments JOIN matches ON tournament = tournaments.id "
            "WHERE match = ? ORDER BY run_order DESC",
            (match,),
        )
        return [as_present(each) for (name,) in rows.fetchall() if (each := self.find(name))]

    def hold(self, version: str) -> bool:
        """Return whether a tournament has entered or frozen this version, or it has a match."""
        (is_held,) = self._database.execute(_HOLDING_A_VERSION, (version.encode(),)).fetchone()
        return bool(is_held)

    def find(self, name: str) -> Results | None:
        """Return a tournament under the names in its records, as a run needs it."""
        row = self._database.execute(
            "SELECT id, checksum, secret, settings, entries, pins FROM tournaments WHERE name = ?",
            (name,),
        ).fetchone()
        if row is None:
            return None
        number, stored_checksum, secret, settings, entries, pins = row
        with decoding(
            f"the tournament {quoted(name)}", hint="If there is none, run its file with --restart."
        ):
            require_checksum(stored_checksum, secret, settings, entries, pins)
            tournament = Tournament(
                name,
                secret,
                decode(settings, type=Settings),
                decode(entries, type=tuple[Entry, ...]),
                decode(pins, type=Pins),
            )
        return Results(self._database, number, tournament)

    def named(self, name: str | None) -> Results:
        """Return the tournament that a user names, in any case or by its file, or the latest.

        Its bots and their owners have their present names.
        """
        names = self.names()
        stem = (name or "").rpartition("/")[2].removesuffix(".toml")
        if stem not in names and StoredTerms(self._database).of(stem).frozen_at:
            raise InputError(f"{quoted(stem)} is frozen, and has not been run yet.")
        if not names:
            raise InputError("this home has no tournament yet. Start one with `arena run`.")
        if name is not None and name not in names:
            name = one_of(stem, names, "tournament")
        results = self.find(name or names[0])
        assert results is not None
        return as_present(results)

    def set_aside(self, name: str) -> str:
        """Rename a tournament, and return its new name. Call it while writing."""
        taken = set(self.names())
        free = next(each for number in count(1) if (each := f"{name}@{number}") not in taken)
        self._database.execute("UPDATE tournaments SET name = ? WHERE name = ?", (free, name))
        return free

    def save(
        self,
        tournament: Tournament,
        file: str,
        schedule: Sequence[Fixture],
        keeps_place: bool = False,
    ) -> Results:
        """Record what is about to be played, as run last unless it `keeps_place`.

        Call it while writing.
        """
        name, checked = tournament.name, _checked(tournament)
        self._database.execute(_SAVE, (name, file, checksum(*checked), *checked, keeps_place))
        results = self.find(name)
        assert results is not None
        results.replace_schedule(schedule)
        return results

    def set_rounds(self, results: Results, rounds: int) -> None:
        """Record that the clock has allowed more rounds. Call it while writing."""
        settings = replace(results.tournament.settings, rounds=rounds)
        # A team may have been renamed since the run began.
        pins = (self.find(results.tournament.name) or results).tournament.pins
        results.tournament = replace(results.tournament, settings=settings, pins=pins)
        self._update(results.tournament)

    def set_renamed(self, results: Results, renamed: dict[str, Renamed]) -> None:
        """Record the present names of a tournament's bots. Call it while writing."""
        tournament = results.recorded.tournament
        pins = replace(tournament.pins, renamed=renamed)
        if results.is_closed() and pins.renamed_at_closing is None:
            pins = replace(pins, renamed_at_closing=tournament.pins.renamed)
        self._update(replace(tournament, pins=pins))

    def keep_unlisted(self, tournament: Tournament, record: MatchRecord, position: int) -> None:
        """Store a match that no list shows. The one at position 0 starts its schedule afresh."""
        fixture = record.result.fixture
        with self._database.writing():
            for statement in _FORGET:
                self._database.execute(statement, (tournament.name, fixture.id))
            results = (position and self.find(tournament.name)) or self.save(tournament, "", [])
            results.add(record)
            self._database.execute(
                "DELETE FROM schedule WHERE position = ?2 AND tournament IN "
                "(SELECT id FROM tournaments WHERE name = ?1)",
                (tournament.name, position),
            )
            results.extend_schedule([fixture], position)
            self._database.execute(
                "UPDATE tournaments SET run_order = NULL WHERE name = ?", (tournament.name,)
            )

    def remove_unlisted(self, prefix: str) -> None:
        """Remove the unlisted tournaments whose names start so. Call it while writing."""
        its_own = "SELECT id FROM tournaments WHERE run_order IS NULL AND instr(name, ?) = 1"
        its_matches = f"SELECT id FROM matches WHERE tournament IN ({its_own})"
        for tables, column, rows in (
            (("tables", "summaries"), "match", its_matches),
            (("matches", "schedule", "totals", "totals_heads"), "tournament", its_own),
            (("tournaments",), "id", its_own),
        ):
            for table in tables:
                self._database.execute(f"DELETE FROM {table} WHERE {column} IN ({rows})", (prefix,))

    def _update(self, tournament: Tournament) -> None:
        checked = _checked(tournament)
        self._database.execute(
            "UPDATE tournaments SET checksum = ?, secret = ?, settings = ?, entries = ?, pins = ? "
            "WHERE name = ?",
            (checksum(*checked), *checked, tournament.name),
        )


def _checked(tournament: Tournament) -> tuple[bytes, ...]:
    _, secret, *records = astuple(tournament)
    return (secret, *map(encode, records))
