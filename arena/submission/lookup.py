"""This module finds the bots that a user names: submitted, bundled, or given by path."""

import os
from pathlib import Path
from typing import NamedTuple

from arena.bots.archives import without_suffix
from arena.bots.languages import SUFFIXES
from arena.bots.names import name_from_file
from arena.bundled import ANY_GAME_BOTS, bundled_bots
from arena.engine.game import Game
from arena.errors import InputError, Warn
from arena.execution.runtime import Runtime
from arena.games import GAMES
from arena.records.settings import HOUSE, Conditions, Entry, Limits
from arena.sandbox.program import Program
from arena.store.roster import Roster
from arena.submission.setups import setup_for_play
from arena.text import about, fold, quoted, suggestion


class Found(NamedTuple):
    entry: Entry
    is_bundled: bool = False
    is_withdrawn: bool = False
    notes: tuple[str, ...] = ()
    """For a bot given by path, these say what was unpacked or left out."""


def find_bot(given: str, folder: Path, runtime: Runtime) -> Found:
    """Return the bot with this name or path. A name wins over a file, which `./name` reaches."""
    roster = Roster(runtime.database)
    if submitted := roster.find(given):
        return Found(submitted.entry, is_withdrawn=submitted.withdrawn)
    if fold(given) in bundled_bots():
        return bundled_bot(fold(given), runtime)
    path = folder / os.path.expanduser(given)
    if not given.strip() or not os.path.exists(path):
        if "/" in given or path.name.lower().endswith(SUFFIXES):
            raise InputError(f"there is no file or folder {quoted(str(path))}.")
        known = [*(bot.entry.name for bot in roster.all()), *bundled_bots()]
        raise InputError(f"unknown bot {quoted(given)}. {suggestion(given, known)}")
    with about(given):
        version, manifest, notes = runtime.bot_store.take(path)
    return Found(Entry(default_name(path), "", version, manifest.games), notes=notes)


def ready_bot(
    given: str, game: str, limits: Limits, runtime: Runtime, warn: Warn
) -> tuple[Entry, Program]:
    """Find and build a bot that is to play one game outside a tournament."""
    entry, is_bundled, *_ = find_bot(given, Path(), runtime)
    if not is_bundled:
        runtime.require_trust()
    with about(given):
        if game not in entry.games:
            cure = (
                f"{' and '.join(ANY_GAME_BOTS)} play every game."
                if is_bundled
                else f'A bot names its games in a bot.toml in its folder: games = ["{game}"]'
            )
            raise InputError(f"it does not play {game}, only {', '.join(entry.games)}. {cure}")
        setup = setup_for_play(entry, runtime, Conditions(limits, {}, (game,)), warn)
        return entry, runtime.program(entry.version, limits, setup.recipe)


def bundled_bot(name: str, runtime: Runtime) -> Found:
    version, manifest, _ = runtime.bot_store.take(bundled_bots()[name])
    games = tuple(GAMES) if name in ANY_GAME_BOTS else manifest.games
    return Found(Entry(name, "", version, games), is_bundled=True)


def house_bot(game: Game, runtime: Runtime) -> Entry:
    """Return the bot that fills a game's spare sides, which is trusted as the game is."""
    with about(f"the house bot of {game.name}, {game.house_bot}"):
        snapshot = runtime.bot_store.take(bundled_bots().get(game.house_bot, Path(game.house_bot)))
    return Entry(HOUSE, "", snapshot.version, (game.name,))


def default_name(path: Path) -> str:
    name = Path(os.path.abspath(path)).name
    return name_from_file(name if path.is_dir() else without_suffix(name))
