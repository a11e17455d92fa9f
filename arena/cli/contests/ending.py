"""The commands that end a contest: `freeze` and `close`."""

import math
import sys
import time
from contextlib import suppress
from datetime import UTC, datetime
from typing import NoReturn

import click

from arena.analysis.audit.auditor import Scope
from arena.cli.auditing import audit_unasked, seconds_option, tell_of_audit
from arena.cli.common import default_workers
from arena.cli.tables import last_table
from arena.cli.terminal import Screen, note, warn
from arena.contest import freezing
from arena.contest.entrants import has_rival_owners
from arena.errors import DamageError, HostError, InputError
from arena.execution.runtime import Runtime, open_runtime
from arena.records.settings import Entry
from arena.reports.rankings import report_of
from arena.reports.sentences import too_little_play
from arena.sandbox.program import Sandbox
from arena.store.database import Database, open_database
from arena.store.home import Home
from arena.store.renamed_results import as_present
from arena.store.results import Results
from arena.store.rulings import Extensions, StoredTerms
from arena.store.tournaments import Tournaments
from arena.store.uploads import Uploads
from arena.text import counted, listed, printable
from arena.tournament.deadline import time_in_words
from arena.tournament.file import TournamentFile
from arena.tournament.finding import file_of
from arena.tournament.formats import format_of
from arena.tournament.keeper import StandingsKeeper

_POLL_SECONDS = 0.2
_PATIENCE_WITH_THE_HOST_SECONDS = 60


@click.command()
@click.argument("tournament")
@click.option(
    "--latest/--last-run",
    default=None,
    help="Freeze each bot's latest version, or the versions that played in the last run. You "
    "must choose if the bots have changed since that run.",
)
@click.option("--undo", is_flag=True, help="Let new bots and versions enter again.")
@click.pass_obj
def freeze(home: Home, tournament: str, latest: bool | None, undo: bool) -> None:
    """Stop new bots and versions from entering a tournament.

    TOURNAMENT is a tournament's name or its file, which need not have been run yet. Uploads that
    are already queued are checked first. A server of a frozen tournament refuses uploads.
    """
    if latest is not None and undo:
        raise InputError("--undo does not choose versions, so leave out --latest and --last-run.")
    with open_runtime(home, Sandbox.NO_PROGRAMS) as runtime:
        database = runtime.database
        name, file, results = _find(tournament, database)
        frozen_at = StoredTerms(database).of(name).frozen_at
        if undo:
            with database.writing():
                StoredTerms(database).change(name, frozen_at=None, frozen_entries=())
            click.echo(f"{name}: {'no longer' if frozen_at else 'not'} frozen.")
            return
        is_closed = results is not None and results.is_closed()
        if latest and is_closed:
            raise InputError(f"{name} is closed, so no later version can play. Leave out --latest.")
        if frozen_at:
            click.echo(f"{name}: frozen since {time_in_words(frozen_at)}, and left as it is.")
            if not is_closed:
                steps = (
                    home.command_line("freeze", tournament, option)
                    for option in ("--undo", "--latest")
                )
                note("\n  ".join(["To freeze it again, with the latest versions:", *steps]))
            return
        if latest or (latest is None and (results is None or _is_played_live(results))):
            file = file or file_of(tournament, database)
            entries = _freeze_latest(file, runtime)
        elif results is None:
            raise InputError(f"{name} has not been run yet, so leave out --last-run.")
        else:
            if is_undecided := latest is None and not is_closed:
                _wait_for_uploads(database, home)
            with database.writing():
                results = Tournaments(database).named(name)  # A team may have been renamed.
                if is_undecided and (lag := _lag(results, file, home, database)):
                    _ask_which(tournament, lag, home)
                entries = freezing.played_entries(results.tournament, database)
                freezing.freeze(name, entries, database)
        _warn_if_early(file, database)
        lag = _lag(results, file, home, database) if results else ""
    click.echo(f"{name}: frozen, with {counted(len(entries), 'bot')}, not counting bundled bots.")
    if lag and results and not format_of(results.tournament.settings).is_live:
        click.echo(f"Run it again, since it {lag}.")


@click.command()
@click.argument("tournament")
@click.option(
    "--force",
    is_flag=True,
    help="Close it even if matches are missing, or its bots have changed since the last run.",
)
@click.option("--yes", is_flag=True, help="Do not ask for confirmation.")
@seconds_option("The most time to spend on the audit. Default: as long as it takes to finish.")
@click.pass_obj
def close(home: Home, tournament: str, force: bool, yes: bool, seconds: float | None) -> None:
    """End a tournament for good, and print the secret from which its cards were dealt.

    Its rankings never change again, unless you disqualify a bot. If its bots have different owners,
    their audit is finished first.
    """
    with open_database(home, create=False) as database:
        name = Tournaments(database).named(tournament).tournament.name
        with home.sole_run(name):
            results = Tournaments(database).named(name)
            missing = results.scheduled_count() - results.counting_count()
            settings = results.tournament.settings
            if format_of(settings).stops_by_clock(settings):
                missing = 0
            if not force:
                _require_complete(results, missing, home, database)
            if results.is_closed():
                tell_of_audit(results, home)
            else:
                if has_rival_owners(results.tournament) and seconds != 0:
                    scope = Scope(default_workers(), seconds or math.inf)
                    audit_unasked(home, name, Sandbox.ON, scope)
                _confirm_and_close(results, home, database, asks=not yes and _is_at_a_terminal())
            if missing:
                warn(f"{counted(missing, 'match')} will never be played.")
    note(f"{name} is closed. With this secret, anyone can check its export with `arena verify`:")
    click.echo(results.tournament.secret.hex())


def _is_at_a_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def _confirm_and_close(results: Results, home: Home, database: Database, asks: bool) -> None:
    name, screen = results.tournament.name, Screen.of(sys.stderr)
    recorded = StandingsKeeper(home).current(results.recorded, database)
    standings = results.names.standings(recorded)
    too_little = too_little_play(standings)
    if asks:
        note(last_table(report_of(results, standings), screen) + "\n")
        if too_little:
            note(screen.wrapped(f"Warning: {too_little}"))
    tell_of_audit(results, home)
    if asks:
        question = f"Close {printable(name)} with these rankings? That cannot be undone."
        if not click.confirm(screen.wrapped(question), err=True):
            note(f"{printable(name)} is not closed.")
            click.get_current_context().exit(1)
    with database.writing():
        results.close(recorded)
    if too_little and not asks:
        warn(too_little)


def _require_complete(results: Results, missing: int, home: Home, database: Database) -> None:
    """Refuse to close what a run would still change, since closing cannot be undone."""
    name = results.tournament.name
    if damaged := results.damaged_ids():
        raise DamageError(
            f"{name} is not closed, since the record of {counted(len(damaged), 'match')} "
            f"is damaged: {printable(', '.join(damaged))}. Run it again first, which repairs "
            "that, or add --force."
        )
    if results.is_closed():
        return
    is_live = format_of(results.tournament.settings).is_live
    cure = f"{'Serve it with --play' if is_live else 'Run it'} again first, or add --force."
    if missing and not is_live:
        raise InputError(
            f"{name} is not closed, since it has {counted(missing, 'match')} still to play. {cure}"
        )
    file, is_frozen = _find(name, database)[1], bool(results.terms().frozen_at)
    if lag := _lag(results, file, home, database, awaits_unowned=is_frozen):
        raise InputError(f"{name} is not closed, since it {lag}. {cure}")


def _lag(
    results: Results,
    file: TournamentFile | None,
    home: Home,
    database: Database,
    awaits_unowned: bool = True,
) -> str:
    """Say how a tournament's entries lag behind those of another run, or return "" if none do."""
    unplayed = freezing.unplayed(results, file, home, database)
    clauses = []
    if due := [label for label, owner in unplayed.items() if owner or awaits_unowned]:
        clauses.append(f"has not played the latest version of {listed(due)}")
    if dropped := freezing.dropped(results, home, database):
        clauses.append(f"still ranks bots that were withdrawn or disqualified: {listed(dropped)}")
    return ", and ".join(clauses)


def _is_played_live(results: Results) -> bool:
    return format_of(results.tournament.settings).is_live and not results.is_closed()


def _find(given: str, database: Database) -> tuple[str, TournamentFile | None, Results | None]:
    """Return the tournament's name, and whichever it has of a file and stored results."""
    tournaments = Tournaments(database)
    try:
        file = file_of(given, database)
    except InputError as error:
        with suppress(InputError):
            results = tournaments.named(given)
            return results.tournament.name, None, results
        raise error
    found = tournaments.find(file.name)
    return file.name, file, found and as_present(found)


def _freeze_latest(file: TournamentFile, runtime: Runtime) -> tuple[Entry, ...]:
    """Freeze in a transaction that finds the queue empty, so that no upload comes in between."""
    database = runtime.database
    while True:
        _wait_for_uploads(database, runtime.home)
        # A run that is starting has chosen its bots.
        with runtime.home.sole_run(file.name), database.writing():
            if not Uploads(database).queue():
                entries = freezing.latest_entries(file, runtime, warn)
                if not entries and file.bots is None:
                    raise InputError(
                        f"nothing is frozen, since the home {runtime.home.path} has no bot for it."
                    )
                freezing.freeze(file.name, entries, database)
                return entries


def _wait_for_uploads(database: Database, home: Home) -> None:
    """Wait until the queue is empty, since all that it holds came in time."""
    uploads = Uploads(database)
    if waiting := uploads.queued():
        note(f"Waiting for the check of {counted(len(waiting), 'upload')}.")
    deadline = time.monotonic() + _PATIENCE_WITH_THE_HOST_SECONDS
    while waiting := uploads.queued():
        if not home.takes_uploads():
            raise InputError(
                f"the queue holds {counted(len(waiting), 'upload')}, which would be left out. "
                "Start `arena serve` to check what is queued, and then freeze."
            )
        failing = [each.owner for each in waiting if each.was_postponed and each.state == "waiting"]
        if failing and time.monotonic() > deadline:
            raise HostError(
                "nothing is frozen, since the host keeps failing to check the upload of "
                f"{listed(failing)}. The server's messages say why. Fix that and freeze again, or "
                "drop the upload with `arena revoke OWNER`, which also revokes the owner's token."
            )
        time.sleep(_POLL_SECONDS)


def _ask_which(given: str, lag: str, home: Home) -> NoReturn:
    raise InputError(
        f"nothing is frozen, since the tournament {lag}. Choose which bots count:\n"
        f"  {home.command_line('freeze', given, '--latest')}    # the latest; then run it again\n"
        f"  {home.command_line('freeze', given, '--last-run')}  # those of the last run"
    )


def _warn_if_early(file: TournamentFile | None, database: Database) -> None:
    now = datetime.now(UTC)
    if file and file.deadline and file.deadline > now:
        warn(f"the deadline has not passed: it is {time_in_words(file.deadline)}.")
    if owners := [owner for owner, until in Extensions(database).all().items() if until > now]:
        warn(f"an extension has not ended yet, for {printable(listed(owners))}.")
