"""The starter bots, which `arena new` writes and the site hands out."""

import json
from collections.abc import Sequence

from arena.bots.manifest import FILE_NAME
from arena.bundled import ANY_GAME_BOTS, bundled_bots, starters_folder
from arena.errors import InputError
from arena.games import DEFAULT_GAMES
from arena.languages import languages
from arena.languages.language import Language

STARTERS = {language.name: language for language in languages() if language.starter}
"""The languages that have one: a single source file that plays any game, and needs no package."""


def files_of_starter(language: Language, games: Sequence[str] = ()) -> dict[str, bytes]:
    """Return each file's content by its name, with a bot.toml if any games are given."""
    source = starters_folder() / language.name / language.starter
    return {language.starter: source.read_bytes()} | _manifest(games)


def files_of_bundled(bot: str, games: Sequence[str]) -> dict[str, bytes]:
    """Return a bundled bot's files by name, with a bot.toml if any games are given."""
    if bot not in ANY_GAME_BOTS and (others := [g for g in games if g not in DEFAULT_GAMES]):
        raise InputError(
            f"{bot} does not play {others[0]}. {' and '.join(ANY_GAME_BOTS)} play every game."
        )
    sources = sorted(bundled_bots()[bot].glob("*.py"))
    return {file.name: file.read_bytes() for file in sources} | _manifest(games)


def _manifest(games: Sequence[str]) -> dict[str, bytes]:
    return {FILE_NAME: f"games = {json.dumps(games)}\n".encode()} if games else {}
