"""This module decides which bots a tournament file enters, and which games they can play."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from arena.bundled import ANY_GAME_BOTS
from arena.errors import InputError, Warn
from arena.execution.runtime import Runtime
from arena.games import DEFAULT_GAMES
from arena.records.settings import Entry, Tournament
from arena.store.disqualifications import Disqualifications
from arena.store.terms import StoredTerms
from arena.submission.lookup import Found
from arena.tournament.file import TournamentFile
from arena.tournament.frozen_bots import frozen_bots
from arena.tournament.listed_bots import Listed, listed_bots


class Entries(NamedTuple):
    entries: tuple[Entry, ...]
    """These are sorted by name, so that the order in the file changes nothing."""
    bundled: dict[str, Entry]
    baselines: tuple[str, ...]
    disqualified: list[Listed]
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
        listed = frozen_bots(file, terms.frozen_entries, runtime, pin, warn)
    else:
        listed = listed_bots(file, runtime, pin, set(earlier.entries if earlier else ()))
    disqualifications, disqualified = Disqualifications(runtime.database), []
    entries, baselines = [], []
    for each in listed:
        entry, found, is_baseline = each
        if disqualifications.find(found.entry):
            warn(f"{entry.name} is disqualified, and is left out.")
            disqualified.append(each)
        elif found.is_withdrawn:
            warn(f"{entry.name} was withdrawn, and is left out. Submit it again to bring it back.")
        elif set(entry.games).isdisjoint(file.settings.games):
            warn(f"{entry.name} plays none of this tournament's games, and is left out.")
        else:
            entries.append(entry)
            baselines += [entry.name] * is_baseline
    entries.sort(key=lambda entry: entry.name)
    return Entries(tuple(entries), bundled, tuple(sorted(baselines)), disqualified)


def _as_pinned(
    installed: Entry, file: TournamentFile, earlier: Tournament | None, warn: Warn
) -> Entry:
    entry = earlier.pins.bundled.get(installed.name, installed) if earlier else installed
    if entry.version != installed.version:
        warn(
            InputError(
                f"{entry.name} has changed since this tournament began, which keeps the "
                "version that it began with.",
                hint="With --restart, the new one plays.",
            )
        )
    if entry.name in ANY_GAME_BOTS:  # So that what else is installed changes no plan.
        return replace(entry, games=tuple(dict.fromkeys((*DEFAULT_GAMES, *file.settings.games))))
    return entry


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
