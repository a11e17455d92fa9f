"""The versions and packages that a home's database refers to."""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec.json import decode

from arena.errors import DamageError
from arena.records.packages import Package
from arena.records.settings import Entry, Recipe, Setup
from arena.store.damage import decoding
from arena.store.database import Database
from arena.store.roster import Roster
from arena.store.rulings import StoredTerms
from arena.store.tournaments import Tournaments
from arena.store.versions import Setups

_QUEUED_SNAPSHOTS = """
    SELECT snapshot FROM upload_queue JOIN uploads ON upload = id WHERE snapshot IS NOT NULL
"""


class References(NamedTuple):
    versions: set[str]
    """Those that were entered or have played, whose snapshots are kept for good."""
    archives: set[str]
    """The hashes of those versions' packages."""
    current: set[str]
    """The versions that a run or an audit may start."""
    current_locks: set[tuple[Package, ...]]
    damage: list[DamageError]
    """Damaged records, which may refer to more than is listed here."""


def references_of(database: Database) -> References:
    """Return what the database refers to. Call it while reading."""
    damage = []
    versions: set[str] = set()
    recipes: list[tuple[str, Recipe]] = []
    current = {bot.entry.version for bot in Roster(database).all() if not bot.withdrawn}

    def read_setup(version: str) -> None:
        versions.add(version)
        if setup := Setups(database).find(version, lambda: Setup(Recipe(None, ()))):
            recipes.append((version, setup.recipe))

    def read_submission(entry: bytes) -> None:
        with decoding("a bot", "submit that bot again"):
            versions.add(decode(entry, type=Entry).version)

    def read_terms(name: str) -> None:
        current.update(entry.version for entry in StoredTerms(database).of(name).frozen_entries)

    def read_tournament(name: str) -> None:
        if results := Tournaments(database).find(name):
            pins = results.tournament.pins
            playing = {e.version for e in (*results.tournament.entries, *pins.bundled.values())}
            (current if name in listed else versions).update(playing)
            versions.update(pins.recipes)
            played = (each for match in results.played_fixtures() for each in match.versions)
            versions.update(filter(None, played))  # A person has no version.
            recipes.extend(pins.recipes.items())

    listed = Tournaments(database).names()
    readers: dict[str, Callable[[Any], None]] = {
        "SELECT version FROM setups": read_setup,
        "SELECT entry FROM submissions": read_submission,
        _QUEUED_SNAPSHOTS: versions.add,
        "SELECT tournament FROM terms": read_terms,
        "SELECT name FROM tournaments": read_tournament,
    }
    for query, read in readers.items():
        for (value,) in database.execute(query).fetchall():
            try:
                read(value)
            except DamageError as error:
                damage.append(error)
    return References(
        versions | current,
        {package.sha256 for _, recipe in recipes for package in recipe.packages},
        current,
        {recipe.packages for version, recipe in recipes if version in current},
        damage,
    )
