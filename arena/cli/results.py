"""rankings, logs and export. They only read, so they work beside a run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click
from msgspec.structs import replace

from arena.cli.common import note
from arena.cli.tables import FORMATS, rendered
from arena.errors import InputError
from arena.games import GAMES
from arena.records.match import SeatReport
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.results import Results
from arena.store.tournaments import Tournaments
from arena.text import one_of, printable
from arena.tournament.export import export_lines
from arena.tournament.rankings import latest_standings

_game_option = click.option("--game", metavar="GAME", help=f"Only this one: {', '.join(GAMES)}.")


@click.command()
@click.argument("tournament", required=False)
@_game_option
@click.option(
    "--format", "style", type=click.Choice(FORMATS, case_sensitive=False), default="table"
)
@click.pass_obj
def rankings(home: Home, tournament: str | None, game: str | None, style: str) -> None:
    """Print a table for each game, and one overall.

    TOURNAMENT is a name. Default: the one run last.
    """
    with _reading(home, tournament) as results:
        game = _played_game(game, results)
        standings = latest_standings(results, home)
    if game is not None:
        standings = replace(standings, games={game: standings.games.get(game, [])}, overall=[])
    click.echo(rendered(results.tournament.name, standings, style))


@click.command()
@click.argument("bot")
@click.option("--tournament", metavar="TOURNAMENT", help="Default: the one run last.")
@_game_option
@click.pass_obj
def logs(home: Home, bot: str, tournament: str | None, game: str | None) -> None:
    """Print a bot's faults and stderr, table by table."""
    is_silent = True
    with _reading(home, tournament) as results:
        bot = one_of(bot, [entry.name for entry in results.tournament.entries], "bot")
        for result in results.counting(_played_game(game, results)):
            fixture = result.fixture
            for number, table in enumerate(result.tables if bot in fixture.bots else ()):
                for seat, report in enumerate(results.seats(fixture.id, number)):
                    if fixture.bots[table.seating[seat]] == bot and (lines := _log_lines(report)):
                        place = f"match {fixture.id}, table {number}, seat {seat}"
                        click.echo("\n".join([f"== {fixture.game}, {place}", *lines]))
                        is_silent = False
    if is_silent:
        note(f"{bot} had no fault, and wrote nothing to stderr.")


@click.command()
@click.argument("tournament", required=False)
@click.pass_obj
def export(home: Home, tournament: str | None) -> None:
    """Print every board of the matches that count, as JSON lines.

    TOURNAMENT is a name. Default: the one run last.
    """
    with _reading(home, tournament) as results:
        sys.stdout.buffer.writelines(export_lines(results))
        sys.stdout.flush()


@contextmanager
def _reading(home: Home, tournament: str | None) -> Iterator[Results]:
    with open_database(home, create=False) as database, database.reading():
        yield Tournaments(database).named(tournament)


def _played_game(game: str | None, results: Results) -> str | None:
    if game is None:
        return None
    game, played = one_of(game, GAMES, "game"), results.tournament.settings.games
    if game not in played:
        raise InputError(f"{results.tournament.name} has no {game}, only {', '.join(played)}.")
    return game


def _log_lines(report: SeatReport) -> list[str]:
    faults = [
        f"{fault.kind} on board {board}, deal {fault.deal}, move {fault.move}: it {fault.detail}"
        for board, fault in report.first_faults
    ]
    # Set off, so that a bot cannot pass its own words off as the referee's.
    return [*faults, *(f"  | {printable(line.expandtabs())}" for line in report.log.splitlines())]
