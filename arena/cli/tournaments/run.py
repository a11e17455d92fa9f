"""The command `run`: what it is about to play, how far it is, and how it ended."""

import math
import shlex
import sys
import time
from contextlib import ExitStack, closing, suppress
from importlib.util import find_spec
from typing import NoReturn

import click
from click.core import ParameterSource
from tqdm import tqdm

from arena.analysis.audit.auditor import Scope
from arena.cli.auditing import audit_unasked, tell_of_audit
from arena.cli.common import (
    reading,
    sandbox_option,
    warn_if_unconfined,
    warn_of_unavailable_games,
    workers_option,
)
from arena.cli.sheets import print_rankings, wide_option
from arena.cli.terminal import Screen, columns_in, note, progress_bar, warn
from arena.cli.tournaments.forecast import GAUNTLET, forecast, time_ahead
from arena.cli.tournaments.slow_bots import slow_bots, slow_bots_without_matches
from arena.contest.entrants import has_rival_owners
from arena.errors import InputError
from arena.execution.executor import Executor, LocalExecutor
from arena.execution.runtime import open_runtime
from arena.records.match import MatchResult
from arena.records.standings import Standings
from arena.reports.rankings import is_practice, report_of
from arena.sandbox.program import Sandbox
from arena.store.home import Home
from arena.store.tournaments import Tournaments
from arena.text import about, counted, printable
from arena.tournament.budget import Budget, boards_in_words, enough_for, least_seconds, seconds_in
from arena.tournament.file import OPEN, TournamentFile, find_tournament
from arena.tournament.pace import Pace
from arena.tournament.plan import Plan, plan_of
from arena.tournament.run import Run, begin_run

_BY_MATCHES = "{percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} matches, {remaining} left{postfix}"
_BY_TIME = "{percentage:3.0f}%|{bar}| {remaining} left{postfix}"
_OPEN_ENDED = "{elapsed}{postfix}"
_LEADERS = 5
_SHARE_FOR_AUDIT = 0.05
_LEAST_SECONDS_FOR_AUDIT, _SECONDS_TO_END_AUDIT = 1.5, 0.6


@click.command()
@click.argument("tournament", required=False)
@workers_option
@click.option(
    "--for",
    "duration",
    metavar="TIME",
    help="Play for this long, such as 90s, 10m or 8h, and end with fair rankings.",
)
@click.option("--dry-run", is_flag=True, help="Play nothing: estimate the work, time and disk.")
@click.option("--restart", is_flag=True, help="Keep the results so far as NAME@1, and start again.")
@click.option(
    "--redo",
    multiple=True,
    metavar="BOT",
    help="Replay, on the same deals, each match in which this bot had a fault. The old "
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

    TOURNAMENT is a file, or one of the bundled tournaments: demo, championship and one-night.

    Without it, every submitted bot plays, with random and heuristic, in Cöch, Coinche and Cego.
    That tournament is called `open`.

    You can stop it at any time. The same command then plays only what is missing.
    """
    started = time.monotonic()
    budget = None if duration is None else _budget(duration)
    file = _file_of(tournament, home)
    if redo and restart:
        raise InputError("--restart plays every match again, so leave out --redo.")
    if scheduler is not None:
        _check_cluster_options()
    with ExitStack() as stack:
        here = Sandbox.NO_PROGRAMS if dry_run else sandbox
        runtime = stack.enter_context(open_runtime(home, here))
        executor: Executor = LocalExecutor(runtime, workers)
        if scheduler is not None:
            from arena.execution.cluster.executor import open_cluster

            executor = stack.enter_context(open_cluster(scheduler, runtime, sandbox, warn))
        if dry_run:
            plan = plan_of(file, runtime, restart, redo, warn, bool(budget), is_dry_run=True)
            pace = Pace.stored(plan.tournament, runtime.database)
            click.echo("\n".join(forecast(plan, pace, executor.workers, budget, warn)))
            return
        beginning = begin_run(file, runtime, executor, warn, restart, redo, budget)
        plan, begun = stack.enter_context(beginning)
        warn_if_unconfined(executor.sandbox_config)
        is_audited = has_rival_owners(plan.tournament)
        if budget and is_audited:
            begun.budget = _without_audit(budget)
        try:
            _play_with_progress(plan, begun)
            standings, present = begun.standings(), Tournaments(runtime.database).named(file.name)
            report = report_of(present, present.names.standings(standings))
        except KeyboardInterrupt:
            # With --restart once more, the finished matches would be set aside too.
            again = ["arena", *(word for word in sys.argv[1:] if word != "--restart")]
            raise KeyboardInterrupt(
                f"Finished matches are stored. To continue: {printable(shlex.join(again))}"
            ) from None
    print_rankings(report, "table", wide)
    if is_audited:
        seconds = (time.monotonic() - started) * _SHARE_FOR_AUDIT / (1 - _SHARE_FOR_AUDIT)
        seconds = min(seconds, budget.left() if budget else math.inf) - _SECONDS_TO_END_AUDIT
        if seconds >= _LEAST_SECONDS_FOR_AUDIT:
            # The time that a budget has set aside is of no other use.
            scope = Scope(workers, seconds, goes_on=budget is not None)
            audit_unasked(home, report.name, sandbox, scope)
        with reading(home, report.name) as results:
            tell_of_audit(results, home)


def _without_audit(budget: Budget) -> Budget:
    """Return the part of a budget that is for play."""
    kept = _SHARE_FOR_AUDIT * budget.seconds
    if kept < _LEAST_SECONDS_FOR_AUDIT + _SECONDS_TO_END_AUDIT:
        return budget
    return budget._replace(seconds=budget.seconds - kept, end=budget.end - kept)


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
            warn_of_unavailable_games(results, "Its matches cannot be played until that is fixed.")
        raise


def _check_cluster_options() -> None:
    if click.get_current_context().get_parameter_source("workers") != ParameterSource.DEFAULT:
        raise InputError("--workers is for this machine. With --scheduler, leave it out.")
    if not find_spec("distributed"):
        raise InputError(
            '--scheduler needs the cluster extra. In a clone: pip install ".[cluster]"'
        )


def _play_with_progress(plan: Plan, run: Run) -> None:
    has_work = bool(plan.missing) or plan.goes_beyond_schedule
    _announce(plan, run, has_work)
    if not has_work:
        return
    for sentence in (named := slow_bots(run)).values():
        _say(sentence)
    started = time.monotonic()
    played = faults = 0
    shown: Standings | None = None
    with _bar(plan, run) as bar, _line_below() as leaders, closing(run.play()) as results:
        for result in results:
            if result:
                played += 1
                faults += _faults_in(result)
            facts = (
                counted(played, "match") * plan.goes_beyond_schedule,
                run.format.progress(),
                counted(faults, "fault") * bool(faults),
            )
            bar.set_postfix_str(", ".join(filter(None, facts)), False)
            if run.budget:
                bar.n = run.budget.seconds - max(run.budget.left(), 0)
            if run.budget or result:
                is_planned = result and plan.tournament.settings.is_rated(result.fixture)
                bar.update(1 if is_planned and not run.budget else 0)
            if not leaders.disable and run.latest_standings and run.latest_standings is not shown:
                shown = run.latest_standings
                leaders.set_description_str(_leaders(shown, run, Screen.of(sys.stderr).width))
    explained = f" {counted(faults, 'board')} had a fault: see `arena logs BOT`." if faults else ""
    matches = f" {counted(played, 'match')}" if plan.goes_beyond_schedule else ""
    _say(f"Played{matches} in {time.monotonic() - started:.1f} s.{explained}")
    for bot, sentence in slow_bots(run).items():
        if bot not in named:
            _say(sentence)
    for sentence in slow_bots_without_matches(run):
        warn(sentence)
    pace, stored, workers = run.state.pace, run.state.stored, run.state.executor.workers
    if run.budget and (least := least_seconds(pace, plan.schedule, stored, workers)):
        warn(
            "the time was too short to give every bot one match in each game. Run it again, with "
            f"--for {enough_for(least)} or more."
        )
    _say("")


def _announce(plan: Plan, run: Run, has_work: bool) -> None:
    tournament, workers = plan.tournament, run.state.executor.workers
    settings, is_published = tournament.settings, not is_practice(run.state.results)
    heading = f"{tournament.name}: {counted(len(tournament.entries), 'bot')}"
    if has_work:
        aims = [aim] if (aim := plan.format.aim()) else []
        aims += [f"for {'at most ' * bool(aims)}{run.budget.as_given}"] if run.budget else []
        work = f"{counted(len(plan.missing), 'match')} to play"
        stored = len(plan.schedule) - len(plan.missing)
        _say(
            f"{heading}, {'playing ' + ', '.join(aims) if aims else work}"
            + (f", {len(plan.again):,} of them again" if plan.again and not aims else "")
            + (f" ({stored:,} already stored)" if stored else "")
            + f", on {counted(workers, 'worker')}."
        )
        if plan.to_size:
            chosen = boards_in_words(settings.boards, plan.to_size)
            _say(f"Boards per match, chosen to suit the time and kept for later runs: {chosen}.")
        if plan.missing and not run.budget:
            for sentence in time_ahead(plan, run.state.pace, workers):
                _say(sentence)
        if settings.gauntlet:
            _say(GAUNTLET)
        if is_published:
            _say(f"Hash of the secret: {tournament.secret_hash}")
    else:
        cure = plan.format.hint_for_more_play()
        _say(f"{heading}, and no match is missing. For more play, {cure}.")
    if plan.change:
        _say(plan.change + " Publish its new hash." * is_published)
    if is_published:
        _say(f"Hash of the plan: {plan.hash}")


def _say(sentence: str) -> None:
    screen = Screen.of(sys.stderr)
    note(screen.wrapped(sentence) if screen.is_terminal else sentence)


def _faults_in(result: MatchResult) -> int:
    """Count as the rankings do: once for each bot and board."""
    faulted = ((table, each) for table in result.tables for each in table.faulted.items())
    return len(
        {(board, table.seating[seat]) for table, (board, seats) in faulted for seat in seats}
    )


def _leaders(standings: Standings, run: Run, width: int) -> str:
    line = ""
    for row in standings.overall.rows[:_LEADERS]:
        bot = run.state.results.present_name(row.bot)
        longer = f"{f'{line},' if line else 'Leading so far:'} {bot} {row.rating:z.1f}"
        if line and columns_in(longer) >= width:
            break
        line = longer
    return line


def _line_below() -> "tqdm[NoReturn]":
    return progress_bar(bar_format="{desc}", position=1, leave=False)


def _bar(plan: Plan, run: Run) -> "tqdm[NoReturn]":
    if run.budget:
        seconds = run.budget.seconds
        used = seconds - max(run.budget.left(), 0)
        return progress_bar(
            total=seconds, initial=used, bar_format=_BY_TIME, miniters=0, smoothing=0
        )
    if plan.goes_beyond_schedule:
        return progress_bar(bar_format=_OPEN_ENDED)
    total = len(plan.schedule)
    stored = total - len(plan.missing)
    return progress_bar(total=total, initial=stored, bar_format=_BY_MATCHES, smoothing=0)
