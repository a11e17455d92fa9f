"""Finds the bots that a user names: submitted, bundled, or given by path."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.languages import RECIPES
from arena.bots.names import name_from_file
from arena.bundled import bundled_bots
from arena.errors import CheckError, InputError
from arena.records.settings import HOUSE, Entry, Limits
from arena.sandbox.program import Program
from arena.store.roster import Roster
from arena.text import fold, printable, quoted, suggestion
from arena.tournament.file import TournamentFile
from arena.tournament.workshop import Workshop

MAX_BOTS = 1000

Warn = Callable[[str], None]


class Found(NamedTuple):
    entry: Entry
    is_bundled: bool = False
    is_withdrawn: bool = False


def find_bot(given: str, folder: Path, workshop: Workshop) -> Found:
    """A name wins over a file of that name, which `./name` still reaches."""
    roster = Roster(workshop.database)
    if submitted := roster.find(given):
        return Found(submitted.entry, is_withdrawn=submitted.withdrawn)
    if fold(given) in bundled_bots():
        return bundled_bot(fold(given), workshop)
    path = folder / os.path.expanduser(given)
    if not given.strip() or not os.path.exists(path):
        if "/" in given or path.suffix.lower() in (*RECIPES, ".zip"):
            raise InputError(f"there is no file or folder {quoted(str(path))}.")
        known = [*(bot.entry.name for bot in roster.all()), *bundled_bots()]
        raise InputError(f"unknown bot {quoted(given)}. {suggestion(given, known)}")
    with about(given):
        version, manifest = workshop.shelf.take(path)
    return Found(Entry(default_name(path), "", version, manifest.games))


def ready_bot(given: str, game: str, limits: Limits, workshop: Workshop) -> tuple[Entry, Program]:
    """A bot that is to play one game outside a tournament, built."""
    entry, is_bundled, _ = find_bot(given, Path(), workshop)
    if not is_bundled:
        workshop.require_trust()
    with about(given):
        if game not in entry.games:
            raise InputError(f"it does not play {game}, only {', '.join(entry.games)}.")
        return entry, workshop.program(entry.version, limits)


def bundled_bot(name: str, workshop: Workshop) -> Found:
    version, manifest = workshop.shelf.take(bundled_bots()[name])
    return Found(Entry(name, "", version, manifest.games), is_bundled=True)


def house_bot(workshop: Workshop) -> Entry:
    return replace(bundled_bot("heuristic", workshop).entry, name=HOUSE)


def default_name(path: Path) -> str:
    return name_from_file(Path(os.path.abspath(path)).name if path.is_dir() else path.stem)


def entries_of(
    file: TournamentFile, workshop: Workshop, pinned: Mapping[str, Entry], warn: Warn
) -> tuple[tuple[Entry, ...], dict[str, Entry]]:
    """Return the entries, and the bundled ones among them by name.

    A bundled bot that is `pinned` keeps that version. The entries are sorted by name, so that the
    order in the file changes nothing.
    """
    names = file.bots
    if names is None:
        names = [bot.entry.name for bot in Roster(workshop.database).all() if not bot.withdrawn]
    with about(f"{file.label}: bots"):
        if len(names) > MAX_BOTS:
            raise InputError(f"there are more than the limit of {MAX_BOTS:,}.")
        found = [find_bot(name, file.path.parent, workshop) for name in (*names, *file.also)]
        _require_distinct([bot.entry.name for bot in found])
    entries, bundled = [], {}
    for entry, is_bundled, is_withdrawn in found:
        if is_bundled:
            bundled[entry.name] = pinned.get(entry.name, entry)
            if bundled[entry.name] != entry:
                warn(
                    f"{entry.name} has changed since this tournament began, which keeps the "
                    "version that it began with. With --restart, the new one plays."
                )
            entry = bundled[entry.name]
        if is_withdrawn:
            warn(f"{entry.name} was withdrawn, and is left out. Submit it again to bring it back.")
        elif set(entry.games).isdisjoint(file.settings.games):
            warn(f"{entry.name} plays none of this tournament's games, and is left out.")
        else:
            if not is_bundled:
                workshop.require_trust()
            entries.append(entry)
    return tuple(sorted(entries, key=lambda entry: entry.name)), bundled


def playable_games(file: TournamentFile, entries: Sequence[Entry], warn: Warn) -> tuple[str, ...]:
    players = {
        game: [entry.name for entry in entries if game in entry.games]
        for game in file.settings.games
    }
    short = [game for game, names in players.items() if len(names) < 2]
    if short and (file.names_games or len(short) == len(players)):
        has = f"only {players[short[0]][0]}" if players[short[0]] else "none"
        raise InputError(
            f"{file.label}: bots: too few. {short[0]} needs at least two, and has {has}. Submit "
            'more, or list bundled ones, as in: bots = ["random", "heuristic"]'
        )
    for game in short:
        warn(f"{game} is left out, since fewer than two of the bots play it.")
    return tuple(game for game in players if game not in short)


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Say which bot or key a failure concerns."""
    try:
        yield
    except (InputError, CheckError) as error:
        raise type(error)(f"{printable(subject)}: {error}") from None


def _require_distinct(names: Sequence[str]) -> None:
    seen = set()
    for name in names:
        if fold(name) == HOUSE:
            raise InputError(f"the name {HOUSE} is reserved. Rename that bot's file or folder.")
        if fold(name) in seen:
            raise InputError(
                f"two bots are named {quoted(name)}. A bot given by path is named after its file "
                "or folder: rename one, or list it once."
            )
        seen.add(fold(name))
