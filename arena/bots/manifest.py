"""This module reads what a bot's folder says about it, in bot.toml or by the names of its files."""

import shlex
from pathlib import Path
from typing import NamedTuple

from arena.bots.languages import RECIPES, Command
from arena.bots.names import valid_name
from arena.errors import InputError
from arena.games import DEFAULT_GAMES, GAMES
from arena.records.settings import Recipe
from arena.text import quoted
from arena.toml_file import Section

FILE_NAME = "bot.toml"

_KEYS = ("name", "games", "build", "run")
_ENTRY_NAMES = (("bot", "main"), ("index", "__main__"))
_SHELL_WORDS = {"&&", "||", "|", ";", "&", ">", ">>", "<", "2>", "2>&1"}


class Manifest(NamedTuple):
    name: str | None
    games: tuple[str, ...]
    recipe: Recipe


def read_manifest(folder: Path) -> Manifest:
    settings = _settings_in(folder)
    name = settings.text("name")
    if name is not None:
        with settings.about("name"):
            name = valid_name(name)
    games = settings.choices("games", GAMES, "game") or DEFAULT_GAMES
    return Manifest(name, games, _recipe(settings, folder))


def read_recipe(folder: Path) -> Recipe:
    """Return how to build and start a bot, even if one of its games is not installed here."""
    return _recipe(_settings_in(folder), folder)


def _settings_in(folder: Path) -> Section:
    files = [file for file in folder.iterdir() if file.name.lower() == FILE_NAME and file.is_file()]
    if len(files) > 1:
        raise InputError(f"it holds {FILE_NAME} in two spellings. Keep one.")
    return Section.parse(files[0].read_bytes() if files else b"", _KEYS, FILE_NAME, {})


def _recipe(settings: Section, folder: Path) -> Recipe:
    build, run = _build_command(settings), _run_command(settings)
    if run is None:
        entry = _entry_file(folder)
        usual = RECIPES[entry.suffix.lower()](entry, folder)
        build, run = build or usual.build, usual.run
    return Recipe(build, run)


def _build_command(settings: Section) -> Command | str | None:
    words = settings.texts("build")
    if words is None:
        return None
    return words[0] if isinstance(settings.get("build"), str) else tuple(words)


def _run_command(settings: Section) -> Command | None:
    words = settings.texts("run")
    if words is None:
        return None
    if isinstance(settings.get("run"), str):
        try:
            words = shlex.split(words[0])
        except ValueError:
            settings.refuse("run", "a command whose quotes are closed")
        if _SHELL_WORDS.intersection(words):
            settings.refuse("run", "one program and its arguments (other steps go in `build`)")
    if not words or not words[0]:
        settings.refuse("run", "a command")
    return tuple(words)


def _entry_file(folder: Path) -> Path:
    sources = [f for f in sorted(folder.rglob("*")) if f.suffix.lower() in RECIPES and f.is_file()]
    at_top = [file for file in sources if file.parent == folder]
    for files in (at_top, sources):
        named = ([file for file in files if file.stem.lower() in stems] for stems in _ENTRY_NAMES)
        candidates = next(filter(None, named), files)
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            names = quoted(", ".join(str(file.relative_to(folder)) for file in candidates))
            raise InputError(
                f"it is not clear which file to run, of {names}. Call just one of them bot or "
                f"main, or add a {FILE_NAME} whose `run` is the command that starts the bot."
            )
    raise InputError(
        f"it holds no file ending in {', '.join(RECIPES)}. For any other program, add a "
        f'{FILE_NAME} with a line such as: run = "./bot"'
    )
