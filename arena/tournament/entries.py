"""This module decides which bots a tournament file enters, and which games they can play."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from arena.bundled import ANY_GAME_BOTS, bundled_bots
from arena.errors import Advice, InputError, Remedy, Warn
from arena.execution.runtime import Runtime
from arena.games import DEFAULT_GAMES
from arena.records.settings import HOUSE, Entry
from arena.store.disqualifications import Disqualifications
from arena.store.roster import Roster
from arena.store.terms import StoredTerms, Terms
from arena.submission.lookup import Found, bundled_bot, default_name, find_bot
from arena.text import about, fold, quoted
from arena.tournament.file import MAX_BOTS, TournamentFile


class Entries(NamedTuple):
    entries: tuple[Entry, ...]
    """These are sorted by name, so that the order in the file changes nothing."""
    bundled: dict[str, Entry]
    baselines: tuple[str, ...]
    disqualified: tuple[str, ...]
    """These are left out."""


def entries_of(
    file: TournamentFile, runtime: Runtime, pinned: Mapping[str, Entry], warn: Warn
) -> Entries:
    """Return the entries, baselines included. A bundled bot that is `pinned` keeps that version."""
    terms = StoredTerms(runtime.database).of(file.name)
    found, baselines = (
        _frozen(file, terms, runtime, warn) if terms.frozen_at else _named(file, runtime)
    )
    disqualifications, disqualified = Disqualifications(runtime.database), []
    entries, bundled = [], {}
    for entry, is_bundled, is_withdrawn, _ in found:
        if is_bundled:
            bundled[entry.name] = pinned.get(entry.name, entry)
            if bundled[entry.name].version != entry.version:
                warn(
                    Advice(
                        f"{entry.name} has changed since this tournament began, which keeps the "
                        "version that it began with.",
                        Remedy.RESTART_FOR_NEW_VERSION,
                    )
                )
            entry = bundled[entry.name]
            if entry.name in ANY_GAME_BOTS:  # So that what else is installed changes no plan.
                games = tuple(dict.fromkeys((*DEFAULT_GAMES, *file.settings.games)))
                entry = bundled[entry.name] = replace(entry, games=games)
        if disqualifications.find(entry):
            warn(f"{entry.name} is disqualified, and is left out.")
            disqualified.append(entry.name)
        elif is_withdrawn:
            warn(f"{entry.name} was withdrawn, and is left out. Submit it again to bring it back.")
        elif set(entry.games).isdisjoint(file.settings.games):
            warn(f"{entry.name} plays none of this tournament's games, and is left out.")
        else:
            if not is_bundled:
                runtime.require_trust()
            entries.append(entry)
    entries.sort(key=lambda entry: entry.name)
    marked = {bot.entry.name for bot in baselines}.intersection(entry.name for entry in entries)
    return Entries(tuple(entries), bundled, tuple(sorted(marked)), tuple(disqualified))


def _named(file: TournamentFile, runtime: Runtime) -> tuple[list[Found], list[Found]]:
    """Return the bots that the file enters, at their latest versions, and its baselines."""
    names = file.bots
    if names is None:
        # A withdrawal must not hide a disqualification from the export.
        is_disqualified = Disqualifications(runtime.database).find
        bots = Roster(runtime.database).all()
        names = [bot.entry.name for bot in bots if not bot.withdrawn or is_disqualified(bot.entry)]
    with about(f"{file.label}: baselines"):
        if len(file.baselines) > MAX_BOTS:
            raise InputError(f"there are more than the limit of {MAX_BOTS:,}.")
        baselines = [find_bot(name, file.path.parent, runtime) for name in file.baselines]
    with about(f"{file.label}: bots"):
        if len(names) > MAX_BOTS:
            raise InputError(f"there are more than the limit of {MAX_BOTS:,}.")
        found = [find_bot(name, file.path.parent, runtime) for name in (*names, *file.also)]
        found += [bot for bot in dict.fromkeys(baselines) if bot not in found]
        if baselines and len(found) > MAX_BOTS:
            raise InputError(f"with the baselines, there are more than the limit of {MAX_BOTS:,}.")
        _require_distinct([bot.entry.name for bot in found])
    return found, baselines


def _frozen(
    file: TournamentFile, terms: Terms, runtime: Runtime, warn: Warn
) -> tuple[list[Found], list[Found]]:
    """Return the frozen entries with the file's bundled bots, and its baselines among them."""
    found = {fold(entry.name): Found(entry) for entry in terms.frozen_entries}

    def key_of(given: str) -> str:
        is_name = fold(given) in found or fold(given) in bundled_bots()
        return fold(given if is_name else default_name(file.path.parent / given))

    for given in (*(file.bots or ()), *file.also, *file.baselines):
        if fold(given) in bundled_bots():
            found.setdefault(fold(given), bundled_bot(fold(given), runtime))
        elif key_of(given) not in found:
            warn(f"{quoted(given)} was no entry when {file.name} was frozen, and is left out.")
    baselines = [found[key] for key in map(key_of, file.baselines) if key in found]
    return list(found.values()), baselines


def playable_games(file: TournamentFile, entries: Sequence[Entry], warn: Warn) -> tuple[str, ...]:
    players = {
        game: [entry.name for entry in entries if game in entry.games]
        for game in file.settings.games
    }
    short = [game for game, names in players.items() if len(names) < 2]
    if short and (file.names_games or len(short) == len(players)):
        has = f"only {players[short[0]][0]}" if players[short[0]] else "none"
        cure = 'Submit more, or list bundled ones, as in: bots = ["random", "passive"]'
        if file.settings.ladder:  # A list of `bots` would shut the uploads out.
            cure = 'Wait for uploads, or add: baselines = ["random", "heuristic"]'
        raise InputError(
            f"{file.label}: bots: too few. {short[0]} needs at least two, and has {has}. {cure}"
        )
    for game in short:
        warn(f"{game} is left out, since fewer than two of the bots play it.")
    return tuple(game for game in players if game not in short)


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
