"""The command `new`."""

import os
import shlex
from pathlib import Path

import click

from arena.bots.names import valid_name
from arena.bots.starters import STARTERS, files_of_bundled, files_of_starter
from arena.bundled import bundled_bots
from arena.cli.terminal import warn
from arena.errors import InputError
from arena.games import DEFAULT_GAMES, GAMES
from arena.languages import missing_tool
from arena.records.settings import HOUSE
from arena.store.home import Home
from arena.text import fold, one_of, printable, quoted


@click.command()
@click.argument("folder", metavar="DIR")
@click.option(
    "--language",
    type=click.Choice(list(STARTERS), case_sensitive=False),
    default="python",
    help="Default: python.",
)
@click.option(
    "--game",
    "games",
    multiple=True,
    metavar="GAME",
    help="A game for it to play, from `arena games`. May be repeated. Default: Cöch, Coinche "
    "and Cego.",
)
@click.option(
    "--from",
    "origin",
    metavar="BOT",
    help="Start from a copy of this bundled bot, such as heuristic. They are in Python.",
)
@click.pass_obj
def new(home: Home, folder: str, language: str, games: tuple[str, ...], origin: str | None) -> None:
    """Write a starter: a small bot that already plays.

    DIR is a new or empty folder, and the bot is named after it.
    """
    if not folder.strip():
        raise InputError("name a folder for the bot, as in: arena new mybot")
    path = Path(os.path.expanduser(folder))
    name = _bot_name(path)
    chosen = list(dict.fromkeys(one_of(game, GAMES, "game") for game in games))
    if origin is None:
        _write(files_of_starter(STARTERS[language], chosen), path)
    elif language == "python":
        _write(files_of_bundled(one_of(origin, bundled_bots(), "bundled bot"), chosen), path)
    else:
        raise InputError("the bundled bots are in Python. Leave out --language, or --from.")

    if missing := missing_tool(STARTERS[language]):
        warn(f"{name} needs {quoted(missing.name)}, which this host does not have. {missing.cure}.")
    source = printable(str(path / STARTERS[language].starter))
    start = "Improve `choose`" if origin is None else "Start reading"
    click.echo(f"{name}: written. {start} in {source}. Next:")
    for command in _next_commands(path, home, chosen):
        click.echo(f"  {printable(shlex.join(command))}")


def _bot_name(folder: Path) -> str:
    """Return the name under which `submit` will enter the bot in this folder."""
    name = valid_name("-".join(Path(os.path.abspath(folder)).name.split()))
    if fold(name) in (*bundled_bots(), HOUSE):
        raise InputError(f"the name {quoted(name)} is reserved. Give the folder another name.")
    return name


def _write(files: dict[str, bytes], folder: Path) -> None:
    shown = quoted(str(folder))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Names that start with a dot, such as .git, are no part of a bot.
        if any(not entry.name.startswith(".") for entry in folder.iterdir()):
            raise InputError(f"{shown} is not empty. Name a new or empty folder.")
        for name, content in files.items():
            with (folder / name).open("xb") as copy:
                copy.write(content)
    except (FileExistsError, NotADirectoryError):
        raise InputError(f"a file is in the way of {shown}. Name a new or empty folder.") from None
    except PermissionError:
        raise InputError(f"cannot write to {shown}: permission denied. Name another.") from None


def _next_commands(folder: Path, home: Home, games: list[str]) -> list[list[str]]:
    is_usual_home = home.path == Path(".arena").resolve()
    arena = ["arena"] if is_usual_home else ["arena", "--home", str(home.path)]
    # Once it is submitted, a bare name would mean that snapshot and not the folder.
    bot = os.path.join(".", folder) if folder.parts else "."
    # With no file, `run` plays only the default games.
    is_default = not games or games[0] in DEFAULT_GAMES
    last = ["run"] if is_default else ["compare", bot, "random", "--game", games[0]]
    return [[*arena, "check", bot], [*arena, "submit", bot], [*arena, *last]]
