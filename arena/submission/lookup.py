"""This module finds the bots that a user names: submitted, bundled, by version or by path."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.archives import without_suffix
from arena.bots.languages import SUFFIXES
from arena.bots.names import name_from_file
from arena.bots.variants import without_arguments
from arena.bundled import ANY_GAME_BOTS, bundled_bots
from arena.engine.game import Game
from arena.errors import InputError
from arena.execution.runtime import Runtime
from arena.games import GAMES
from arena.records.settings import HOUSE, Entry
from arena.store.database import Database
from arena.store.home import Home
from arena.store.owners import is_same_owner
from arena.store.roster import Roster
from arena.store.versions import KnownVersion, known_versions, split_version, version_meant
from arena.submission.setups import keep_setup, stored_setup
from arena.text import about, fold, quoted, suggestion


class Found(NamedTuple):
    entry: Entry
    is_bundled: bool = False
    is_withdrawn: bool = False
    notes: tuple[str, ...] = ()
    """For a bot given by path, these say what was unpacked or left out."""
    is_path: bool = False
    names_version: bool = False


class UnknownBotError(InputError):
    """No bot has this name or path."""


def find_bot(given: str, folder: Path, runtime: Runtime) -> Found:
    """Return the bot with this name or path. A name wins over a file, which `./name` reaches."""
    roster = Roster(runtime.database)
    if submitted := roster.find(given):
        return Found(submitted.entry, is_withdrawn=submitted.withdrawn)
    if fold(given) in bundled_bots():
        return bundled_bot(fold(given), runtime)
    path = folder / os.path.expanduser(given)
    if given.strip() and os.path.exists(path):
        with about(given):
            version, manifest, notes = runtime.bot_store.take(path)
        entry = Entry(default_name(path), "", version, manifest.games)
        return Found(entry, notes=notes, is_path=True)
    if looks_like_path(given):
        raise UnknownBotError(f"there is no file or folder {quoted(str(path))}.")
    name, prefix = split_version(given)
    if prefix is not None and (versions := versions_of(name, runtime)):
        entries = {each.entry.version: each.entry for each in versions}
        entry = entries[version_meant(versions[0].entry.name, prefix, entries)]
        is_withdrawn = bool((submitted := roster.find(name)) and submitted.withdrawn)
        return Found(entry, is_withdrawn=is_withdrawn, names_version=True)
    known = [*(bot.entry.name for bot in roster.all()), *bundled_bots()]
    raise UnknownBotError(f"unknown bot {quoted(name)}. {suggestion(name, known)}")


def versions_of(name: str, runtime: Runtime) -> list[KnownVersion]:
    """Return the versions that `NAME@VERSION` can mean, the latest first."""
    known = known_versions(runtime.database, name)
    if fold(name) not in bundled_bots():
        return known
    installed = bundled_bot(fold(name), runtime).entry
    earlier = (each for each in known if each.entry.version != installed.version)
    return [KnownVersion(installed, None, None), *earlier]


def with_arguments(found: Found, arguments: Sequence[str], runtime: Runtime) -> Found:
    """Return the variant that starts with these arguments, and with the bot's own recipe."""
    if not arguments:
        return found
    version = runtime.bot_store.with_arguments(found.entry.version, arguments)
    if setup := stored_setup(found.entry.version, runtime):
        keep_setup(version, setup, runtime)
    return found._replace(entry=replace(found.entry, version=version))


def origin_of(entry: Entry, home: Home, database: Database) -> Entry:
    """Return the submitted bot of which a tournament's entry is a version or a variant, if any.

    Otherwise return the entry.
    """
    roster = Roster(database)
    if (namesake := roster.find(entry.name)) and is_same_owner(namesake.entry.owner, entry.owner):
        return namesake.entry
    return next(iter(sources_of(entry, home, database)), entry)


def sources_of(entry: Entry, home: Home, database: Database) -> list[Entry]:
    """Return the submitted bots of which a version has the entry's files, arguments aside."""
    versions = {entry.version, without_arguments(home.snapshots / entry.version)}
    return [bot.entry for bot in Roster(database).bots_with(entry.owner, versions)]


def bundled_bot(name: str, runtime: Runtime) -> Found:
    version, manifest, _ = runtime.bot_store.take(bundled_bots()[name])
    runtime.bot_store.trusted.add(version)
    games = tuple(GAMES) if name in ANY_GAME_BOTS else manifest.games
    return Found(Entry(name, "", version, games), is_bundled=True)


def house_bot(game: Game, runtime: Runtime) -> Entry:
    """Return the bot that fills a game's spare sides, which is trusted as the game is."""
    with about(f"the house bot of {game.name}, {game.house_bot}"):
        snapshot = runtime.bot_store.take(bundled_bots().get(game.house_bot, Path(game.house_bot)))
    runtime.bot_store.trusted.add(snapshot.version)
    return Entry(HOUSE, "", snapshot.version, (game.name,))


def looks_like_path(given: str) -> bool:
    return "/" in given or given.lower().endswith(SUFFIXES)


def default_name(path: Path) -> str:
    name = Path(os.path.abspath(path)).name
    return name_from_file(name if path.is_dir() else without_suffix(name))
