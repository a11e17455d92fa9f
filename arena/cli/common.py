"""The options and notices that several commands share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import click

from arena.analysis.boards import unavailable_games
from arena.cli.terminal import note, warn
from arena.engine.options import spelled_rules
from arena.errors import InputError
from arena.execution.pool import MAX_WORKERS
from arena.execution.runtime import Runtime
from arena.games import GAMES
from arena.records.settings import Conditions
from arena.sandbox.cores import usable_cores
from arena.sandbox.program import Sandbox, SandboxConfig
from arena.store.database import Database, read_database
from arena.store.home import Home
from arena.store.results import Results
from arena.store.rulings import StoredTerms
from arena.store.tournaments import Tournaments, is_comparison
from arena.text import listed, one_of, quoted
from arena.tournament.finding import contest_conditions

SEED = click.IntRange(-(2**63), 2**63 - 1)

_Command = TypeVar("_Command", bound=Callable[..., None])


def default_workers() -> int:
    return min(usable_cores(), MAX_WORKERS)


game_option = click.option("--game", metavar="GAME", help="Only this game.")
required_game_option = click.option(
    "--game", required=True, metavar="GAME", help="The game. `arena games` lists them."
)
contest_option = click.option(
    "--tournament",
    metavar="TOURNAMENT",
    help="Use this tournament's limits and house rules. Default: the most recently run "
    "tournament's.",
)
sandbox_option = click.option(
    "--sandbox",
    type=click.Choice(["on", "off"], case_sensitive=False),
    default="on",
    callback=lambda context, option, value: Sandbox.OFF if value == "off" else Sandbox.ON,
    help="With off, bots run with all of your rights, so use it only for code that you trust.",
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(1, MAX_WORKERS),
    default=default_workers,
    help="How many matches to play at once. Default: one per core, within any CPU quota.",
)


def format_option(*styles: str, help: str | None = None) -> Callable[[_Command], _Command]:
    """Return the option --format, whose default is the first of the styles."""
    choice = click.Choice(styles, case_sensitive=False)
    return click.option("--format", "style", type=choice, default=styles[0], help=help)


def out_option(help: str = "A new or empty folder.") -> Callable[[_Command], _Command]:
    folder = click.Path(path_type=Path)
    return click.option("--out", "folder", required=True, metavar="DIR", type=folder, help=help)


@contextmanager
def reading(home: Home, tournament: str | None) -> Iterator[Results]:
    with read_database(home) as database:
        yield Tournaments(database).named(tournament)


def played_games(results: Results, only: str | None) -> tuple[str, ...]:
    played = results.tournament.settings.games
    if only is None:
        return played
    if (game := one_of(only, dict.fromkeys((*played, *GAMES)), "game")) not in played:
        raise InputError(f"{results.tournament.name} has no {game}, only {', '.join(played)}.")
    return (game,)


def warn_if_unconfined(sandbox_config: SandboxConfig) -> None:
    if not sandbox_config.confined:
        warn(f"running with no sandbox: {sandbox_config.obstacle or 'you turned it off'}.")


def warn_of_unavailable_games(results: Results, consequence: str) -> None:
    for cause in unavailable_games(results.tournament).values():
        warn(f"{cause} {consequence}")


def warn_of_frozen(database: Database) -> None:
    if frozen := StoredTerms(database).frozen():
        warn(
            f"no new bot or version can enter a frozen tournament: {listed(list(frozen))}. To let "
            "them in, run `arena freeze` on it with --undo, and then with --latest."
        )


def announced_conditions(tournament: str | None, runtime: Runtime, *games: str) -> Conditions:
    """Say first whose rules and limits apply: in these games, or else in all of its own."""
    conditions, source = contest_conditions(tournament, runtime)
    if source is None:
        return conditions
    limits, shown = conditions.limits, games or conditions.games
    average = f"{limits.average_seconds:g} s on average, " if limits.average_seconds else ""
    rules = [
        f"{game} has {', '.join(spelled_rules(conditions.rules[game]))}"
        for game in shown
        if conditions.rules.get(game)
    ]
    lines = [
        f"Using the rules and limits of the tournament {quoted(source)}"
        + (":" if tournament else ", which ran last (--tournament open has the defaults):"),
        f"  {limits.move_seconds:g} s per move, {average}{limits.start_seconds:g} s to start, "
        f"{limits.memory_mb} MB.",
        f"  House rules: {'; '.join(rules) or 'none'}."
        + ("" if games else f" Games: {', '.join(shown)}."),
    ]
    note("\n".join(lines))
    return conditions


def announce_source(results: Results, database: Database) -> None:
    """Say where a bot was found, unless that is the tournament run last."""
    name = results.tournament.name
    if is_comparison(name):
        first, second, *_ = results.tournament.entries
        note(f"This is from the comparison of {first.name} with {second.name}.")
    elif name not in Tournaments(database).names()[:1]:
        note(f"This is from the tournament {name}.")
