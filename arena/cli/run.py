"""This module holds the command `run`."""

import shlex
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from importlib.util import find_spec

import click
from click.core import ParameterSource
from tqdm import tqdm

from arena.cli.common import (
    note,
    reading,
    sandbox_option,
    table,
    warn,
    warn_if_unconfined,
    warn_of_unavailable_games,
    workers_option,
)
from arena.cli.formats import print_rankings
from arena.errors import InputError
from arena.execution.executor import Executor
from arena.execution.pool import Pool
from arena.execution.runtime import open_runtime
from arena.results.rankings import report_of
from arena.sandbox.program import MEGABYTE
from arena.store.home import Home
from arena.text import counted, printable
from arena.tournament.file import OPEN, TournamentFile, find_tournament
from arena.tournament.plan import Plan, plan_of
from arena.tournament.runner import Run, begin_run
from arena.tournament.workload import thinking_so_far, workload_of

# For every command: the default lock is a semaphore, which a killed process would leak.
tqdm.set_lock(threading.RLock())

_BAR = "{percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} matches, {remaining} left{postfix}"


@click.command()
@click.argument("tournament", required=False)
@workers_option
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
@click.pass_obj
def run(
    home: Home,
    tournament: str | None,
    workers: int,
    dry_run: bool,
    restart: bool,
    redo: tuple[str, ...],
    sandbox: bool,
    scheduler: str | None,
) -> None:
    """Play a tournament's missing matches, and print its rankings.

    TOURNAMENT is a file's path, or a bundled name such as demo. Without it, the tournament
    `open` enters every submitted bot, random and heuristic, in Cöch, Coinche and Cego.
    """
    file = _file_of(tournament, home)
    if redo and restart:
        raise InputError("--restart plays every match afresh, so leave out --redo.")
    if scheduler is not None:
        _check_cluster_options()
    with ExitStack() as stack:
        # With a cluster no bot runs here, and each worker answers for its own sandbox.
        runs_bots = scheduler is None and not dry_run
        runtime = stack.enter_context(open_runtime(home, sandbox=sandbox and runs_bots))
        executor: Executor = Pool(runtime, workers)
        if scheduler is not None:
            from arena.execution.cluster import open_cluster

            executor = stack.enter_context(open_cluster(scheduler, runtime, sandbox, warn))
        if dry_run:
            plan = plan_of(file, runtime, restart, redo, warn)
            click.echo("\n".join(_estimate(plan, executor.workers)))
            return
        begun = stack.enter_context(begin_run(file, runtime, executor, restart, redo, warn))
        warn_if_unconfined(executor.sandbox_config, runtime.obstacle)
        try:
            _play(begun)
            report = report_of(begun.results, begun.standings())
        except KeyboardInterrupt:
            # With --restart once more, the finished matches would be set aside too.
            again = ["arena", *(word for word in sys.argv[1:] if word != "--restart")]
            raise KeyboardInterrupt(
                f"Finished matches are stored. To go on: {printable(shlex.join(again))}"
            ) from None
    print_rankings(report, "table")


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


def _play(begun: Run) -> None:
    tournament = begun.results.tournament
    heading = f"{tournament.name}: {counted(len(tournament.entries), 'bot')}"
    missing, scheduled = len(begun.plan.missing), len(begun.plan.schedule)
    stored = scheduled - missing
    if missing:
        note(
            f"{heading}, {counted(missing, 'match')} to play"
            + (f", {len(begun.plan.again):,} of them again" if begun.plan.again else "")
            + (f" ({stored:,} already stored)" if stored else "")
            + f", on {counted(begun.executor.workers, 'worker')}."
        )
        note(f"Hash of the secret: {tournament.secret_hash}")
    else:
        note(f"{heading}, and no match is missing. For more play, raise `rounds` or add --restart.")
    if begun.plan.change:
        note(f"{begun.plan.change} Publish its new hash.")
    note(f"Hash of the plan: {begun.plan.hash}")
    if not missing:
        return
    started = time.monotonic()
    faults = 0
    bar = tqdm(total=scheduled, initial=stored, bar_format=_BAR, smoothing=0, disable=None)
    with bar, closing(begun.play()) as results:
        for result in results:
            faults += sum(sum(table.faults) for table in result.tables)
            bar.set_postfix_str(counted(faults, "fault") if faults else "", refresh=False)
            bar.update()
    explained = f" `arena logs BOT` explains the {counted(faults, 'fault')}." if faults else ""
    note(f"Played in {time.monotonic() - started:.1f} s.{explained}\n")


def _estimate(plan: Plan, workers: int) -> Iterator[str]:
    tournament = plan.tournament
    counts = Counter(fixture.game for fixture in plan.missing)
    loads = {game: workload_of(game, counts[game], tournament) for game in counts}
    yield (
        f"{tournament.name}: {counted(len(tournament.entries), 'bot')}, and "
        f"{len(plan.missing):,} of {counted(len(plan.schedule), 'match')} to play."
    )
    if plan.change:
        yield f"{plan.change} A run would print its new hash."
    if not loads:
        return
    rows = {tournament.game(game).title: [*load] for game, load in loads.items()}
    rows["all"] = [sum(column) for column in zip(*loads.values(), strict=True)]
    headers = ("matches", "tables", "boards", "decisions", "disk")
    cells = (
        [title, *(f"{count:,}" for count in figures), f"{size / MEGABYTE:,.1f} MB"]
        for title, (*figures, size) in rows.items()
    )
    yield table(("game", *headers), cells, headers)
    workers = min(workers, rows["all"][0])

    def duration(seconds: float) -> str:
        for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
            if seconds / workers >= 2 * length:
                return counted(round(seconds / workers / length), unit)
        return counted(max(1, round(seconds / workers)), "second")

    at_once = sum(load.seconds() for load in loads.values())
    yield (
        f"About {duration(at_once)} on {counted(workers, 'worker')} if the bots answer at once, "
        f"and {duration(rows['all'][3] / 1000)} more for each millisecond that they think per move."
    )
    thinking = {game: plan.earlier and thinking_so_far(plan.earlier, game) for game in loads}
    if any(thinking.values()):
        seconds = sum(load.seconds(thinking[game] or 0) for game, load in loads.items())
        yield f"At the pace of the stored matches, about {duration(seconds)}."
    yield "Decisions and disk depend on how the bots bid, and their logs take more."
