"""This module lists the versions that a home knows by a name, and reads `NAME@VERSION`."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from arena.errors import DamageError, InputError
from arena.records.settings import Entry
from arena.store.database import Database
from arena.store.roster import Roster
from arena.store.tournaments import Tournaments
from arena.text import about, fold, listed, one_of, printable, quoted

SHOWN_DIGITS = 8
LOCAL = "local"
"""`NAME@local` is a tournament's name for a path, where NAME alone is a submitted bot."""


class KnownVersion(NamedTuple):
    entry: Entry
    submitted_at: str | None
    tournament: str | None
    """A version that was never submitted has played in this tournament."""


def split_version(given: str) -> tuple[str, str | None]:
    """Return the name, and what follows its `@` if it has one."""
    name, at, prefix = given.strip().partition("@")
    return name, prefix.strip().lower() if at else None


def with_version(name: str, version: str) -> str:
    return f"{name}@{version[:SHOWN_DIGITS]}"


def known_versions(database: Database, name: str) -> list[KnownVersion]:
    """Return a submitted bot's versions, or else those that tournaments entered under this name.

    The latest comes first.
    """
    history = Roster(database).history(name)
    found = [KnownVersion(entry, at, None) for entry, at in history] or _entered(database, name)
    distinct: dict[str, KnownVersion] = {}
    for each in found:
        distinct.setdefault(each.entry.version, each)
    return list(distinct.values())


def version_meant(name: str, prefix: str, versions: Collection[str]) -> str:
    """Return the one version that starts with this prefix, or else list them in an error."""
    matching = [version for version in versions if prefix and version.startswith(prefix)]
    if len(matching) == 1:
        return matching[0]
    cause = (
        f"{quoted(prefix)} starts {len(matching)} versions of {printable(name)}"
        if matching
        else f"{printable(name)} has no version that starts with {quoted(prefix)}"
    )
    choices = [with_version(name, version) for version in matching or versions]
    raise InputError(f"{cause}. Choose from: {listed(choices)}.")


def entry_meant(given: str, entries: Collection[Entry], others: Collection[str]) -> str:
    """Return the name of the entry that a user means. Any version must be the one entered."""
    names = [*(entry.name for entry in entries), *others]
    name, prefix = split_version(given)
    own = {e.version: e.name for e in entries if fold(split_version(e.name)[0]) == fold(name)}
    if prefix is None or not own or fold(given) in map(fold, names):
        return one_of(given, names, "bot")
    with about("among the tournament's entries"):
        spelled, _ = split_version(next(iter(own.values())))
        return own[version_meant(spelled, prefix, own)]


def _entered(database: Database, name: str) -> Iterator[KnownVersion]:
    tournaments = Tournaments(database)
    for tournament in tournaments.names():
        with suppress(DamageError):
            results = tournaments.named(tournament)
            for entry in results.tournament.entries:
                if fold(entry.name) == fold(name):
                    for version in (entry.version, *results.versions_of(entry.name)):
                        yield KnownVersion(replace(entry, version=version), None, tournament)
