"""An audit in the terminal, as `audit`, `run` and `close` share it."""

import time
from collections.abc import Callable
from typing import TypeVar

import click

from arena.analysis.audit.auditor import Auditor, Scope
from arena.cli.findings import audit_warnings, entrants_to_audit
from arena.cli.terminal import note, progress_bar, warn
from arena.contest.entrants import has_rival_owners
from arena.errors import ArenaError, InputError
from arena.execution.runtime import open_runtime
from arena.sandbox.program import Sandbox
from arena.store.home import Home
from arena.store.results import Results
from arena.store.tournaments import Tournaments
from arena.text import counted
from arena.tournament.budget import MAX_DAYS

_MOST_SECONDS = MAX_DAYS * 86400

_Command = TypeVar("_Command", bound=Callable[..., None])


def seconds_option(help: str) -> Callable[[_Command], _Command]:
    def checked(context: click.Context, option: object, seconds: float | None) -> float | None:
        if seconds is not None and not 0 <= seconds <= _MOST_SECONDS:  # That refuses NaN too.
            raise InputError(f"--seconds must be from 0 to {_MOST_SECONDS:,}.")
        return seconds

    return click.option("--seconds", type=float, metavar="N", callback=checked, help=help)


def audit_with_progress(auditor: Auditor) -> None:
    audits = auditor.audits.values()
    layout = "Auditing: {n_fmt} of {total_fmt} bots finished, {elapsed}"
    with progress_bar(total=len(audits), bar_format=layout, leave=False, miniters=0) as bar:
        try:
            auditor.run(lambda: bar.update(sum(each.is_finished for each in audits) - bar.n))
        except KeyboardInterrupt:
            raise KeyboardInterrupt(
                "The audit so far is stored. `arena audit` or `arena close` will continue it."
            ) from None


def audit_unasked(home: Home, tournament: str, sandbox: Sandbox, scope: Scope) -> None:
    """Audit the entrants' bots as a part of another command, which goes on whatever happens."""
    began = time.monotonic()
    try:
        with open_runtime(home, sandbox, alone=True) as runtime:
            results = Tournaments(runtime.database).named(tournament)
            entries = entrants_to_audit(results)
            if waiting := [each for each in entries if not results.audits.of(each).is_finished]:
                note(f"Auditing {counted(len(waiting), 'bot')} for the use of hidden cards.")
            scope = scope._replace(seconds=scope.seconds - (time.monotonic() - began))
            audit_with_progress(Auditor(results, runtime, entries, scope))
    except ArenaError as error:
        warn(f"the audit could not continue: {error}")


def tell_of_audit(results: Results, home: Home) -> None:
    warnings = audit_warnings(results, home)
    for warning in warnings:
        warn(warning)
    if has_rival_owners(results.tournament) and not warnings:
        note("The audit found nothing.")
