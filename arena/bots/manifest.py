"""A bot's bot.toml: what it says, and the line to suggest for it."""

import json
import shlex
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import NamedTuple, NoReturn

from arena.bots.names import valid_name
from arena.errors import InputError
from arena.games import DEFAULT_GAMES, GAMES
from arena.languages.toolchains import Command
from arena.text import listed, printable
from arena.toml_file import Section

FILE_NAME = "bot.toml"

_KEYS = ("name", "games", "build", "run")
_SHELL_WORDS = {"&&", "||", "|", ";", "&", ">", ">>", "<", "2>", "2>&1"}


class Manifest(NamedTuple):
    name: str | None
    games: tuple[str, ...]


class Commands(NamedTuple):
    build: Command | str | None
    run: Command | None


def read_manifest(folder: Path) -> Manifest:
    settings = _settings_in(folder)
    name = settings.text("name")
    if name is not None:
        with settings.about("name"):
            name = valid_name(name)
    games = settings.choices("games", GAMES, "game") or DEFAULT_GAMES
    return Manifest(name, games)


def read_commands(folder: Path) -> Commands:
    """Return the commands that bot.toml gives, even if one of its games is not installed here."""
    settings = _settings_in(folder)
    return Commands(_build_command(settings), _run_command(settings))


def run_line(run: Command) -> str:
    """Return the line of a bot.toml that names this command."""
    return printable(f"run = {json.dumps(shlex.join(run), ensure_ascii=False)}")


def refuse_ambiguity(candidates: Sequence[PurePath], run: Command) -> NoReturn:
    """Raise with the candidates, and the line of bot.toml that chooses the first."""
    line = run_line(run)
    raise InputError(
        f"it is not clear which file to run, of {listed(list(map(str, candidates)))}. To choose "
        f"{listed([str(candidates[0])])}, put this line in a {FILE_NAME} beside your files:\n"
        f"    {line}"
    )


def _settings_in(folder: Path) -> Section:
    files = [file for file in folder.iterdir() if file.name.lower() == FILE_NAME and file.is_file()]
    if len(files) > 1:
        raise InputError(f"it holds {FILE_NAME} in two spellings. Keep one.")
    return Section.parse(files[0].read_bytes() if files else b"", _KEYS, FILE_NAME, {})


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
