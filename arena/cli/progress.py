"""This module tells the organiser what a run is about to play, how far it is, and how it ended."""

import sys
import threading
import time
from contextlib import closing
from typing import NoReturn

from tqdm import tqdm

from arena.cli.common import note, warn
from arena.cli.forecast import time_ahead
from arena.cli.terminal import Screen, columns_in
from arena.records.match import MatchResult
from arena.records.standings import Standings
from arena.results.rankings import is_practice
from arena.text import counted
from arena.tournament.budget import boards_in_words, enough_for
from arena.tournament.runner import Run

# For every command: the default lock is a semaphore, which a killed process would leak.
tqdm.set_lock(threading.RLock())

_BY_MATCHES = "{percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} matches, {remaining} left{postfix}"
_BY_TIME = "{percentage:3.0f}%|{bar}| {remaining} left{postfix}"
_OPEN_ENDED = "{elapsed}{postfix}"
_LEADERS = 5


def play_with_progress(run: Run) -> None:
    plan = run.plan
    has_work = bool(plan.missing) or plan.plays_on
    _announce(run, has_work)
    if not has_work:
        return
    started = time.monotonic()
    played = faults = 0
    with _bar(run) as bar, _line_below() as leaders, closing(run.play()) as results:
        for result in results:
            played += 1
            faults += _faults_in(result)
            facts = [counted(played, "match")] if plan.plays_on else []
            if steps := run.steps:
                facts.append(f"round {steps.round + 1:,}, {len(steps.contenders)} in contention")
            bar.set_postfix_str(", ".join(facts + [counted(faults, "fault")] * bool(faults)), False)
            if run.budget:
                bar.n = run.budget.seconds - max(run.budget.left(), 0)
            bar.update(0 if run.budget else 1)
            if not leaders.disable and (standings := run.latest_standings()):
                leaders.set_description_str(_leaders(standings, Screen.of(sys.stderr).width))
    explained = f" `arena logs BOT` explains the {counted(faults, 'fault')}." if faults else ""
    matches = f" {counted(played, 'match')}" if plan.plays_on else ""
    _say(f"Played{matches} in {time.monotonic() - started:.1f} s.{explained}")
    if run.budget and (least := run.least_seconds()):
        warn(
            "the time was too short to give every bot one match in each game. Run it again, with "
            f"--for {enough_for(least)} or more."
        )
    _say("")


def _announce(run: Run, has_work: bool) -> None:
    plan, tournament = run.plan, run.results.tournament
    settings, is_published = tournament.settings, not is_practice(run.results)
    heading = f"{tournament.name}: {counted(len(tournament.entries), 'bot')}"
    if has_work:
        aims = [f"to settle {counted(settings.settle, 'place')}"] if run.steps else []
        aims += [f"for {'at most ' * bool(aims)}{run.budget.as_given}"] if run.budget else []
        work = f"{counted(len(plan.missing), 'match')} to play"
        stored = len(plan.schedule) - len(plan.missing)
        _say(
            f"{heading}, {'playing ' + ', '.join(aims) if aims else work}"
            + (f", {len(plan.again):,} of them again" if plan.again and not aims else "")
            + (f" ({stored:,} already stored)" if stored else "")
            + f", on {counted(run.executor.workers, 'worker')}."
        )
        if plan.to_size:
            chosen = boards_in_words(settings.boards, plan.to_size)
            _say(f"Boards per match, chosen to suit the time and kept for later runs: {chosen}.")
        if plan.missing and not run.budget:
            for sentence in time_ahead(plan, run.pace, run.executor.workers):
                _say(sentence)
        if is_published:
            _say(f"Hash of the secret: {tournament.secret_hash}")
    elif run.steps:
        cure = "raise `settle` or lower `margin`"
        if run.steps.contenders:
            is_at_limit = run.steps.round + 1 >= settings.rounds
            cure = "raise `rounds`" if is_at_limit else "use --restart, with more `boards`"
        _say(f"{heading}, and no match is missing. For more play, {cure}.")
    else:
        _say(
            f"{heading}, and no match is missing. For more play, raise `rounds`, or add --for or "
            "--restart."
        )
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


def _leaders(standings: Standings, width: int) -> str:
    line = ""
    for row in standings.overall.rows[:_LEADERS]:
        longer = f"{f'{line},' if line else 'Leading so far:'} {row.bot} {row.rating:z.1f}"
        if line and columns_in(longer) >= width:
            break
        line = longer
    return line


def _line_below() -> "tqdm[NoReturn]":
    return tqdm(bar_format="{desc}", position=1, leave=False, disable=None)


def _bar(run: Run) -> "tqdm[NoReturn]":
    if run.budget:
        seconds = run.budget.seconds
        used = seconds - max(run.budget.left(), 0)
        return tqdm(
            total=seconds, initial=used, bar_format=_BY_TIME, miniters=0, smoothing=0, disable=None
        )
    if run.steps:
        return tqdm(bar_format=_OPEN_ENDED, disable=None)
    total = len(run.plan.schedule)
    stored = total - len(run.plan.missing)
    return tqdm(total=total, initial=stored, bar_format=_BY_MATCHES, smoothing=0, disable=None)
