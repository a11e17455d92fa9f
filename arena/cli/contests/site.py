"""The commands `report` and `serve`."""

import logging
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import click
from click.core import ParameterSource

from arena.cli import epilogs
from arena.cli.common import out_option, warn_of_unavailable_games, workers_option
from arena.cli.terminal import HintFormatter, note, warn
from arena.errors import InputError
from arena.store.database import Database, open_database, read_database
from arena.store.home import Home
from arena.store.renamed_results import as_ranked
from arena.store.roster import Roster
from arena.store.rulings import StoredTerms
from arena.store.tournaments import Tournaments
from arena.text import counted, listed, printable
from arena.tournament.deadline import time_in_words
from arena.tournament.file import TournamentFile, find_tournament
from arena.tournament.finding import file_of
from arena.tournament.keeper import StandingsKeeper
from arena.tournament.live import require_secret_deals

_MAX_REPLAYS = 1000


@click.command()
@click.argument("tournament", required=False)
@out_option("A new or empty folder, or an earlier report.")
@click.option(
    "--replays",
    type=click.IntRange(0, _MAX_REPLAYS),
    default=10,
    help="How many boards of each game to include, each at all of its tables. Default: 10.",
)
@click.pass_obj
def report(home: Home, tournament: str | None, folder: Path, replays: int) -> None:
    """Write a static site: the leaderboard, each bot's page, the rules and some replays.

    TOURNAMENT is a tournament's name. Default: the most recently run.
    """
    from arena.web.static_site import write_report

    with read_database(home) as database:
        results = as_ranked(Tournaments(database).named(tournament))
        warn_of_unavailable_games(results, "Its replays show only what is stored.")
        standings = StandingsKeeper(home).latest(results)
        boards = write_report(results, Roster(database), standings, folder, replays)
    note(f"{results.tournament.name}: written, with replays of {counted(boards, 'board')}.")
    click.echo(printable(str(folder / "index.html")))


@click.command(epilog=epilogs.SERVE)
@click.argument("tournament", required=False)
@click.option(
    "--play",
    "plays",
    is_flag=True,
    help="Also play the tournament as a ladder: new uploads first, then the bots whose places "
    "are least certain.",
)
@workers_option
@click.option(
    "--host",
    default="127.0.0.1",
    help="The address to listen on. Default: 127.0.0.1, which only this machine can reach.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    help="The port, or 0 for any free one. Default: 8000.",
)
@click.pass_obj
def serve(
    home: Home, tournament: str | None, plays: bool, workers: int, host: str, port: int
) -> None:
    """Serve the live site, and take uploads from invited owners.

    TOURNAMENT is a tournament's file or name. Give the file, and the server follows your edits to
    it, such as a new `deadline`.

    Default: the most recently run tournament. If that could make a final public by mistake, you
    must name the tournament to serve.
    """
    if not all(map(find_spec, ("flask", "waitress"))):
        raise InputError(
            'serve needs Flask and waitress. In a clone of Trick Arena, run: pip install ".[web]"'
        )
    from arena.contest.terms import Contest
    from arena.web.server import listening

    is_default = (
        click.get_current_context().get_parameter_source("workers") == ParameterSource.DEFAULT
    )
    if not plays and not is_default:
        raise InputError("--workers is for the ladder. Add --play, or leave it out.")
    name, file = _to_play(home, tournament) if plays else _to_show(home, tournament)
    location = str(file.path.absolute()) if file and file.path.is_file() else None
    contest = Contest(str(home.path), name, location, plays)
    with open_database(home, create=False) as database:
        if ends := contest.terms(database).deadline:
            note(f"The deadline is {time_in_words(ends)}.")
    errors = logging.StreamHandler()
    errors.setFormatter(HintFormatter())
    logging.getLogger("arena.web").handlers = [errors]
    listening.serve(contest, host, port, workers, click.echo, warn)
    raise KeyboardInterrupt("Uploads in the queue are kept for the next `arena serve`.")


def _to_show(home: Home, given: str | None) -> tuple[str | None, TournamentFile | None]:
    if given is None or not Path(given).is_file():
        with open_database(home, create=False) as database:
            if given is None:
                _refuse_to_guess(database)
            with suppress(InputError):
                return Tournaments(database).named(given).tournament.name, None
    file = None if given is None else find_tournament(given)
    return (file.name if file else None), file


def _refuse_to_guess(database: Database) -> None:
    """Refuse to guess where the tournament run last is a private final, or may be one."""
    tournaments, terms = Tournaments(database), StoredTerms(database)
    if not (names := tournaments.names()):
        return
    has_owners = any(Roster(database).owners())
    may_be_final = has_owners and (len(names) > 1 or terms.of(names[0]).frozen_at)
    if may_be_final or tournaments.is_final(names[0]):
        known = dict.fromkeys((*names, *terms.all()))
        labels = [f"{name} (a final)" if tournaments.is_final(name) else name for name in known]
        raise InputError(
            "name the tournament to serve, since its pages will be public. This home has "
            f"{listed(labels)}. Give the file of the open contest, as in: arena serve contest.toml"
        )


def _to_play(home: Home, given: str | None) -> tuple[str, TournamentFile]:
    if given is None:
        raise InputError("--play needs a tournament's file, as in: arena serve contest.toml --play")
    with open_database(home, create=False) as database:
        file = file_of(given, database)
    require_secret_deals(file)
    return file.name, file
