"""The starter bots, which `arena new` writes and the site hands out."""

from collections.abc import Sequence
from pathlib import Path

from arena.bots.manifest import games_line
from arena.bundled import ANY_GAME_BOTS, bundled_bots, starters_folder
from arena.errors import InputError
from arena.games import DEFAULT_GAMES
from arena.languages import languages
from arena.languages.language import Language

STARTERS = {language.name: language for language in languages() if language.starter}
"""The languages that have one: a single source file that plays any game, and needs no package."""


def files_of_starter(language: Language, games: Sequence[str] = ()) -> dict[str, bytes]:
    """Return each file's content by its name, with a first line that names any games."""
    source = starters_folder() / language.name / language.starter
    return {language.starter: _naming(games, source)}


def files_of_bundled(bot: str, games: Sequence[str]) -> dict[str, bytes]:
    """Return a bundled bot's files by name, with a first line in bot.py that names any games."""
    if bot not in ANY_GAME_BOTS and (others := [g for g in games if g not in DEFAULT_GAMES]):
        raise InputError(
            f"{bot} does not play {others[0]}. These play every game: {', '.join(ANY_GAME_BOTS)}."
        )
    sources = sorted(bundled_bots()[bot].glob("*.py"))
    return {file.name: _naming(games if file.stem == "bot" else (), file) for file in sources}


def _naming(games: Sequence[str], source: Path) -> bytes:
    comment = f"{'#' if source.suffix == '.py' else '//'} {games_line(games)}\n" if games else ""
    return comment.encode() + source.read_bytes()
