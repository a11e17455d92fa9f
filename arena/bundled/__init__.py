"""The repository's `agents/` and `tournaments/`, which are installed below this package."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

ANY_GAME_BOTS = ("passive", "random", "search")
"""The bundled bots that need to know nothing of a game, and so play every installed one."""

# An organiser may add to these folders what entrants must not see, such as a final's seed.
_SHIPPED = {
    "agents": (
        "__init__.py",
        "starters/*/*",
        *(f"{bot}/*.py" for bot in ("greedy", "heuristic", "passive", "random", "search")),
    ),
    "tournaments": ("__init__.py", "championship.toml", "demo.toml", "one-night.toml"),
}


def shipped_files() -> Iterator[tuple[str, Path]]:
    """Yield the files that come with Trick Arena, each with its path below this package."""
    for name, patterns in _SHIPPED.items():
        for file in (file for pattern in patterns for file in _folder(name).glob(pattern)):
            if file.is_file():
                yield f"{name}/{file.relative_to(_folder(name)).as_posix()}", file


def bundled_bots() -> dict[str, Path]:
    return {entry.parent.name: entry.parent for entry in sorted(_folder("agents").glob("*/bot.py"))}


def bundled_tournaments() -> dict[str, Path]:
    return {file.stem: file for file in sorted(_folder("tournaments").glob("*.toml"))}


def starters_folder() -> Path:
    return _folder("agents") / "starters"


def _folder(name: str) -> Path:
    return Path(str(files(f"{__name__}.{name}")))
