"""This module holds the command `run`."""

import shlex
import sys
import time
from contextlib import ExitStack, suppress
from importlib.util import find_spec

import click
from click.core import ParameterSource

from arena.cli.common import (
    reading,
    sandbox_option,
    warn,
    warn_if_unconfined,
    warn_of_unavailable_games,
    workers_option,
)
from arena.cli.forecast import forecast
from arena.cli.formats import print_rankings, wide_option
from arena.cli.progress import play_with_progress
from arena.errors import InputError
from arena.execution.executor import Executor
from arena.execution.pool import Pool
from arena.execution.runtime import open_runtime
from arena.results.rankings import report_of
from arena.sandbox.program import Sandbox
from arena.store.home import Home
from arena.text import about, printable
from arena.tournament.budget import Budget, seconds_in
from arena.tournament.file import OPEN, TournamentFile, find_tournament
from arena.tournament.pace import Pace
from arena.tournament.plan import plan_of
from arena.tournament.runner import begin_run


@click.command()
@click.argument("tournament", required=False)
@workers_option
@click.option(
    "--for",
    "duration",
    metavar="TIME",
    help="Play for this long, such as 90s, 10m or 8h, and end with a fair table.",
)
@click.option("--dry-run", is_flag=True, help="Play nothing: estimate the work, time and disk.")
@click.option("--restart", is_flag=True, help="Set the results so far aside, and start afresh.")
@click.option(
    "--redo",
    multiple=True,
    metavar="BOT",
    help="Play the matches in which this bot had a fault again, on the same deals. The old "
    "records are kept, and the rankings say so.",
)
@sandbox_option
@click.option("--scheduler", metavar="ADDRESS", help="Play on this dask.distributed cluster.")
@wide_option
@click.pass_obj
def run(
    home: Home,
    tournament: str | None,
    workers: int,
    duration: str | None,
    dry_run: bool,
    restart: bool,
    redo: tuple[str, ...],
    sandbox: Sandbox,
    scheduler: str | None,
    wide: bool,
) -> None:
    """Play a tournament's missing matches, and print its rankings.

    TOURNAMENT is a file's path, or a bundled name such as demo. Without it, the tournament
    `open` enters every submitted bot, random and heuristic, in Cöch, Coinche and Cego.
    """
    budget = None if duration is None else _budget(duration)
    file = _file_of(tournament, home)
    if redo and restart:
        raise InputError("--restart plays every match afresh, so leave out --redo.")
    if scheduler is not None:
        _check_cluster_options()
    with ExitStack() as stack:
        here = Sandbox.NO_PROGRAMS if dry_run else sandbox
        runtime = stack.enter_context(open_runtime(home, here))
        executor: Executor = Pool(runtime, workers)
        if scheduler is not None:
            from arena.execution.cluster import open_cluster

            executor = stack.enter_context(open_cluster(scheduler, runtime, sandbox, warn))
        if dry_run:
            plan = plan_of(file, runtime, restart, redo, warn, bool(budget), is_dry_run=True)
            pace = Pace.stored(plan.tournament, runtime.database)
            click.echo("\n".join(forecast(plan, pace, executor.workers, budget, warn)))
            return
        begun = stack.enter_context(begin_run(file, runtime, executor, restart, redo, warn, budget))
        warn_if_unconfined(executor.sandbox_config)
        try:
            play_with_progress(begun)
            report = report_of(begun.results, begun.standings())
        except KeyboardInterrupt:
            # With --restart once more, the finished matches would be set aside too.
            again = ["arena", *(word for word in sys.argv[1:] if word != "--restart")]
            raise KeyboardInterrupt(
                f"Finished matches are stored. To go on: {printable(shlex.join(again))}"
            ) from None
    print_rankings(report, "table", wide)


def _budget(duration: str) -> Budget:
    with about("--for"):
        seconds = seconds_in(duration)
    # The time that Python took to get here counts too.
    return Budget(duration.strip(), seconds, time.monotonic() - time.process_time() + seconds)


def _file_of(tournament: str | None, home: Home) -> TournamentFile:
    try:
        return find_tournament(tournament)
    except InputError:
        # If the cause is a game that is no longer installed, the stored results know its package.
        with suppress(InputError), reading(home, tournament or OPEN) as results:
            warn_of_unavailable_games(results, "No more of it can be played without that.")
        raise


def _check_cluster_options() -> None:
    if click.get_current_context().get_parameter_source("workers") != ParameterSource.DEFAULT:
        raise InputError("--workers is for this machine. With --scheduler, leave it out.")
    if not find_spec("distributed"):
        raise InputError(
            '--scheduler needs the cluster extra. In a clone: pip install ".[cluster]"'
        )
