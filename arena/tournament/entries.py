"""This module decides which bots a tournament file enters, and which games they can play."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from arena.bundled import ANY_GAME_BOTS, bundled_bots
from arena.errors import Advice, InputError, Remedy, Warn
from arena.execution.runtime import Runtime
from arena.games import DEFAULT_GAMES
from arena.records.settings import Entry, Tournament
from arena.store.disqualifications import Disqualifications
from arena.store.terms import StoredTerms, Terms
from arena.store.versions import LOCAL, split_version, with_version
from arena.submission.lookup import Found, bundled_bot, default_name
from arena.text import fold, quoted
from arena.tournament.file import TournamentFile
from arena.tournament.listed_bots import Listed, listed_bots


class Entries(NamedTuple):
    entries: tuple[Entry, ...]
    """These are sorted by name, so that the order in the file changes nothing."""
    bundled: dict[str, Entry]
    baselines: tuple[str, ...]
    disqualified: tuple[str, ...]
    """These are left out."""


def entries_of(
    file: TournamentFile, runtime: Runtime, earlier: Tournament | None, warn: Warn
) -> Entries:
    """Return the entries, baselines included. A bundled bot keeps its `earlier` version."""
    bundled: dict[str, Entry] = {}

    def pin(bot: Found) -> Found:
        if bot.is_bundled and bot.entry.name not in bundled:
            bundled[bot.entry.name] = _as_pinned(bot.entry, file, earlier, warn)
            runtime.bot_store.trusted.add(bundled[bot.entry.name].version)
        return bot._replace(entry=bundled[bot.entry.name]) if bot.is_bundled else bot

    terms = StoredTerms(runtime.database).of(file.name)
    if terms.frozen_at:
        listed = _frozen(file, terms, runtime, pin, warn)
    else:
        listed = listed_bots(file, runtime, pin, set(earlier.entries if earlier else ()))
    disqualifications, disqualified = Disqualifications(runtime.database), []
    entries, baselines = [], []
    for entry, found, is_baseline in listed:
        if disqualifications.find(found.entry):
            warn(f"{entry.name} is disqualified, and is left out.")
            disqualified.append(found.entry.name)
        elif found.is_withdrawn:
            warn(f"{entry.name} was withdrawn, and is left out. Submit it again to bring it back.")
        elif set(entry.games).isdisjoint(file.settings.games):
            warn(f"{entry.name} plays none of this tournament's games, and is left out.")
        else:
            entries.append(entry)
            baselines += [entry.name] * is_baseline
    entries.sort(key=lambda entry: entry.name)
    left_out = tuple(dict.fromkeys(disqualified))
    return Entries(tuple(entries), bundled, tuple(sorted(baselines)), left_out)


def _as_pinned(
    installed: Entry, file: TournamentFile, earlier: Tournament | None, warn: Warn
) -> Entry:
    entry = earlier.pins.bundled.get(installed.name, installed) if earlier else installed
    if entry.version != installed.version:
        warn(
            Advice(
                f"{entry.name} has changed since this tournament began, which keeps the "
                "version that it began with.",
                Remedy.RESTART_FOR_NEW_VERSION,
            )
        )
    if entry.name in ANY_GAME_BOTS:  # So that what else is installed changes no plan.
        return replace(entry, games=tuple(dict.fromkeys((*DEFAULT_GAMES, *file.settings.games))))
    return entry


def _frozen(
    file: TournamentFile, terms: Terms, runtime: Runtime, pin: Callable[[Found], Found], warn: Warn
) -> list[Listed]:
    """Return the frozen entries with the file's bundled bots."""
    found = {fold(entry.name): Found(entry) for entry in terms.frozen_entries}

    def key_of(given: str) -> str:
        if fold(given) in found or fold(given) in bundled_bots():
            return fold(given)
        name, prefix = split_version(given)
        own = fold(default_name(file.path.parent / given))
        keys = [f"{own}@{LOCAL}", own]
        if prefix:
            start = fold(with_version(name, prefix))
            keys += (*(key for key in found if key.startswith(start)), fold(name))
        return next((key for key in keys if key in found), own)

    variants = (variant.name for variant in file.variants)
    for given in (*(file.bots or ()), *variants, *file.also, *file.baselines):
        if fold(given) in bundled_bots():
            if fold(given) not in found:
                found[fold(given)] = pin(bundled_bot(fold(given), runtime))
        elif key_of(given) not in found:
            warn(f"{quoted(given)} was no entry when {file.name} was frozen, and is left out.")
    baselines = set(map(key_of, file.baselines))
    return [Listed(bot.entry, bot, key in baselines) for key, bot in found.items()]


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
