"""What a bot says of itself, in its bot.toml or in a comment, and the lines to suggest for that."""

import json
import re
import shlex
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import NamedTuple, NoReturn

from arena.bots.intake import is_code
from arena.bots.names import valid_name
from arena.errors import InputError
from arena.games import DEFAULT_GAMES, GAMES
from arena.languages.toolchains import Command
from arena.text import about, decoded, listed, one_of, printable
from arena.toml_file import Section

FILE_NAME = "bot.toml"
GAMES_COMMENT = re.compile(
    rb"^[^\w\r\n]*trick\W{0,4}arena\W{1,4}games?\W{0,4}?[:=]([^\r\n]*)",
    re.IGNORECASE | re.MULTILINE,
)

_BYTES_SEARCHED_FOR_THE_COMMENT = 16_384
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
    games = settings.choices("games", GAMES, "game") or _games_in_comments(folder)
    return Manifest(name, games or DEFAULT_GAMES)


def games_line(games: Sequence[str]) -> str:
    """Return the text of the comment by which a source file names its games."""
    return f"Trick Arena games: {', '.join(games)}"


def how_to_name(games: Sequence[str]) -> str:
    """Tell an author how to enter these games. A bot.toml that names games overrules a comment."""
    return (
        f"If it has a {FILE_NAME}, put this line there: games = {json.dumps(games)}\n"
        f"Otherwise put this comment at the top of its source: # {games_line(games)}"
    )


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


def _games_in_comments(folder: Path) -> tuple[str, ...]:
    """Return all the games that the source files name, so that a lone file needs no bot.toml."""
    games = []
    for file in sorted(each for each in folder.rglob("*") if is_code(each.name) and each.is_file()):
        with file.open("rb") as source:
            comments = GAMES_COMMENT.findall(source.read(_BYTES_SEARCHED_FOR_THE_COMMENT))
        with about(f"the games at the top of {printable(file.name)}"):
            games += [game for text in comments for game in _games_in(decoded(text, "replace"))]
    return tuple(dict.fromkeys(games))


def _games_in(text: str) -> list[str]:
    text = re.split(r"#|//", text)[0]
    for name in (name for name in GAMES if "-" in name):  # As its title may be, as in "Oh Hell".
        text = re.sub(name.replace("-", r"\s+"), name, text, flags=re.IGNORECASE)
    if not (words := [word for word in re.findall(r"\w[\w-]*", text) if word != "and"]):
        raise InputError(f"none is named. Choose from: {', '.join(GAMES)}.")
    return [one_of(word, GAMES, "game") for word in words]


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
