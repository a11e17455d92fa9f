"""This module holds `report` and `serve`, which load arena.web only when used."""

import logging
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import click

from arena.cli.common import note, warn, warn_of_unavailable_games
from arena.cli.remedies import RemedyFormatter
from arena.errors import InputError
from arena.results.rankings import latest_standings
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.roster import Roster
from arena.store.tournaments import Tournaments
from arena.text import about, counted, printable
from arena.tournament.deadline import deadline_in
from arena.tournament.file import MAX_BOTS, find_tournament

MAX_REPLAYS = 1000


@click.command()
@click.argument("tournament", required=False)
@click.option(
    "--out",
    "folder",
    required=True,
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="A new or empty folder, or an earlier report.",
)
@click.option(
    "--replays",
    type=click.IntRange(0, MAX_REPLAYS),
    default=10,
    help="How many boards of each game to include, each at all of its tables. Default: 10.",
)
@click.pass_obj
def report(home: Home, tournament: str | None, folder: Path, replays: int) -> None:
    """Write a static site: the leaderboard, each bot's page, the rules and some replays.

    TOURNAMENT is a name. Default: the one run last.
    """
    from arena.web.report.writing import write_report

    with open_database(home, create=False) as database, database.reading():
        results = Tournaments(database).named(tournament)
        warn_of_unavailable_games(results, "Its replays show only what is stored.")
        standings = latest_standings(results, home)
        boards = write_report(results, Roster(database), standings, folder, replays)
    note(f"{results.tournament.name}: written, with replays of {counted(boards, 'board')}.")
    click.echo(printable(str(folder / "index.html")))


@click.command()
@click.argument("tournament", required=False)
@click.option("--host", default="127.0.0.1", help="Default: 127.0.0.1, for this machine alone.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, help="0 for any. Default: 8000."
)
@click.option(
    "--deadline",
    metavar="TIME",
    help="Take no upload after this, as in 2031-05-30T18:00+02:00. With no offset: local time.",
)
@click.option(
    "--bots-per-owner",
    type=click.IntRange(1, MAX_BOTS),
    help="Default: the file's, or else 1, since an owner's bots could throw boards to each other.",
)
@click.pass_obj
def serve(
    home: Home,
    tournament: str | None,
    host: str,
    port: int,
    deadline: str | None,
    bots_per_owner: int | None,
) -> None:
    """Serve the pages live, and take uploads from invited owners.

    TOURNAMENT is a name, or the file of one that may not have been run yet. Default: whichever
    was run last.
    """
    if not all(map(find_spec, ("flask", "waitress"))):
        raise InputError(
            'serve needs Flask and waitress. In a clone of Trick Arena, run: pip install ".[web]"'
        )
    from arena.web.pages.rendering import moment
    from arena.web.server import listening
    from arena.web.server.contest import Contest

    with about("--deadline"):
        ends = None if deadline is None else deadline_in(deadline)
    contest = Contest(str(home.path), *_name_and_file(home, tournament), ends, bots_per_owner)
    if ends:
        note(f"The deadline is {moment(ends)}.")
    errors = logging.StreamHandler()
    errors.setFormatter(RemedyFormatter())
    logging.getLogger("arena.web").handlers = [errors]
    listening.serve(contest, host, port, click.echo, warn)
    raise KeyboardInterrupt("Uploads in the queue are kept for the next `arena serve`.")


def _name_and_file(home: Home, given: str | None) -> tuple[str | None, str | None]:
    if given is None:
        with open_database(home, create=False) as database:
            return next(iter(Tournaments(database).names()), None), None
    if not Path(given).is_file():
        with open_database(home, create=False) as database, suppress(InputError):
            return Tournaments(database).named(given).tournament.name, None
    file = find_tournament(given)
    return file.name, str(file.path.resolve()) if file.path.is_file() else None
