"""The starter bots, which `arena new` writes and the site hands out."""

from collections.abc import Sequence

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
    return {language.starter: _naming(games, language.comment) + source.read_bytes()}


def files_of_bundled(bot: str, games: Sequence[str]) -> dict[str, bytes]:
    """Return a bundled bot's files by name, with a first line in bot.py that names any games."""
    if bot not in ANY_GAME_BOTS and (others := [g for g in games if g not in DEFAULT_GAMES]):
        raise InputError(
            f"{bot} does not play {others[0]}. These play every game: {', '.join(ANY_GAME_BOTS)}."
        )
    sources = sorted(bundled_bots()[bot].glob("*.py"))
    files = {file.name: file.read_bytes() for file in sources}
    return files | {"bot.py": _naming(games, "#") + files["bot.py"]}


def _naming(games: Sequence[str], comment: str) -> bytes:
    return f"{comment} {games_line(games)}\n".encode() if games else b""
