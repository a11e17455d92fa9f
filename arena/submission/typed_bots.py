"""This module finds and labels a bot that a user types as one word of a command.

Unlike a tournament file, a command may add arguments, or use a name that only a tournament gave.
"""

import os
import shlex
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.variants import words_of
from arena.bundled import ANY_GAME_BOTS, bundled_bots
from arena.errors import InputError, Warn
from arena.execution.runtime import Runtime
from arena.records.settings import Conditions, Entry, Limits
from arena.sandbox.program import Program
from arena.store.database import Database
from arena.store.roster import Roster
from arena.store.versions import known_versions, with_version
from arena.submission.lookup import Found, UnknownBotError, find_bot, with_arguments
from arena.submission.setups import setup_for_play
from arena.text import about, fold, printable


class TypedBot(NamedTuple):
    found: Found
    label: str
    """The output calls it by this, which is never the name of another submitted or bundled bot."""


def typed_bot(given: str, runtime: Runtime) -> TypedBot:
    """Return the bot that this text names, as in `mine`, `mine@1a2b` or `mine.py --depth 3`."""
    try:
        return _without_arguments(given, runtime)
    except InputError as error:
        first, *arguments = words_of(given) if len(given.split()) > 1 else [given]
        if not arguments:
            raise
        try:
            found, label = _without_arguments(first, runtime)
        except UnknownBotError:
            if arguments[0].startswith("-"):
                raise
            raise error from None  # It is more likely one path with a space in it.
    with about(first):
        variant = with_arguments(found, arguments, runtime)
    return TypedBot(variant, f"{label} {printable(shlex.join(arguments))}")


def ready_bot(
    given: str, game: str, limits: Limits, runtime: Runtime, warn: Warn
) -> tuple[Entry, Program]:
    """Find and build a bot that is to play one game outside a tournament, under its label."""
    found, label = typed_bot(given, runtime)
    entry = found.entry
    with about(given):
        if game not in entry.games:
            cure = (
                f"{' and '.join(ANY_GAME_BOTS)} play every game."
                if found.is_bundled
                else f'A bot names its games in a bot.toml in its folder: games = ["{game}"]'
            )
            raise InputError(f"it does not play {game}, only {', '.join(entry.games)}. {cure}")
        setup = setup_for_play(entry, runtime, Conditions(limits, {}, (game,)), warn)
        return replace(entry, name=label), runtime.program(entry.version, limits, setup.recipe)


def is_name_taken(name: str, database: Database) -> bool:
    return fold(name) in bundled_bots() or Roster(database).find(name) is not None


def _without_arguments(given: str, runtime: Runtime) -> TypedBot:
    try:
        found = find_bot(given, Path(), runtime)
    except InputError:
        # A file that is refused must not give way to an earlier snapshot of it.
        if os.path.exists(given) or not (entered := known_versions(runtime.database, given)):
            raise
        return TypedBot(Found(entered[0].entry), entered[0].entry.name)
    label = found.entry.name
    if found.names_version:
        label = with_version(label, found.entry.version)
    elif found.is_path and is_name_taken(label, runtime.database):
        label = printable(given)
    return TypedBot(found, label)
