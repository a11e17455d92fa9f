"""The repository's `agents/` and `tournaments/`, which are installed below this package."""

from importlib.resources import files
from pathlib import Path

ANY_GAME_BOTS = ("passive", "random")
"""The bundled bots that need to know nothing of a game, and so play every installed one."""


def bundled_bots() -> dict[str, Path]:
    return {entry.parent.name: entry.parent for entry in sorted(_folder("agents").glob("*/bot.py"))}


def bundled_tournaments() -> dict[str, Path]:
    return {file.stem: file for file in sorted(_folder("tournaments").glob("*.toml"))}


def starters_folder() -> Path:
    return _folder("agents") / "starters"


def _folder(name: str) -> Path:
    return Path(str(files(f"{__name__}.{name}")))
