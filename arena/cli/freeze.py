"""This module holds the command `freeze`."""

import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

import click

from arena.cli.common import command_line, note, warn
from arena.errors import HostError, InputError
from arena.execution.runtime import Runtime, open_runtime
from arena.records.settings import Entry
from arena.sandbox.program import Sandbox
from arena.store.database import Database
from arena.store.home import Home
from arena.store.results import Results
from arena.store.roster import Roster
from arena.store.terms import Extensions, StoredTerms
from arena.store.tournaments import Tournaments
from arena.store.uploads import Uploads
from arena.text import counted, listed, printable
from arena.tournament import terms
from arena.tournament.contest import file_of
from arena.tournament.deadline import in_utc
from arena.tournament.file import TournamentFile

_LOOK_SECONDS = 0.2
_PATIENCE_WITH_THE_HOST_SECONDS = 60


@click.command()
@click.argument("tournament")
@click.option("--latest", is_flag=True, help="Take each bot's latest version, not the last run's.")
@click.option("--undo", is_flag=True, help="Let new bots and versions enter again.")
@click.pass_obj
def freeze(home: Home, tournament: str, latest: bool, undo: bool) -> None:
    """Fix a tournament's entries at their versions, so that no later upload enters it.

    TOURNAMENT is a name, or the file of one that may not have been run yet. One that `arena run`
    has begun keeps the entries of its last run. A server of a frozen tournament refuses uploads.
    """
    if latest and undo:
        raise InputError("--undo takes no versions, so leave out --latest.")
    with open_runtime(home, Sandbox.NO_PROGRAMS) as runtime:
        database = runtime.database
        name, file, results = _find(tournament, database)
        frozen_at = StoredTerms(database).of(name).frozen_at
        if undo:
            with database.writing():
                StoredTerms(database).change(name, frozen_at=None, frozen_entries=())
            click.echo(f"{name}: {'no longer' if frozen_at else 'not'} frozen.")
            return
        if frozen_at:
            click.echo(f"{name}: frozen since {in_utc(frozen_at)}, and left as it is.")
            steps = (command_line(home, "freeze", tournament, o) for o in ("--undo", "--latest"))
            note("\n  ".join(["To freeze it afresh, with the latest versions:", *steps]))
            return
        is_moving = results and results.tournament.settings.ladder and not results.is_closed()
        if results and not latest and not is_moving:
            _wait_for_uploads(database, home)
            entries = terms.played_entries(results.tournament, database)
            _warn_of_newer(entries, file, runtime)
            with database.writing():
                terms.freeze(name, entries, database)
        else:
            file = file or file_of(tournament, database)
            entries = _freeze_latest(file, runtime)
        _warn_if_early(file, database)
    click.echo(f"{name}: frozen, with {counted(len(entries), 'bot')} beside any bundled ones.")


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
    return file.name, file, tournaments.find(file.name)


def _freeze_latest(file: TournamentFile, runtime: Runtime) -> tuple[Entry, ...]:
    """Freeze in a transaction that finds the queue empty, so that no upload comes in between."""
    database = runtime.database
    while True:
        _wait_for_uploads(database, runtime.home)
        # A run that is starting has chosen its bots.
        with runtime.home.sole_run(file.name), database.writing():
            if not Uploads(database).queue():
                entries = terms.latest_entries(file, runtime, warn)
                terms.freeze(file.name, entries, database)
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
                f"{listed(failing)}. The server's messages say why. Fix that and freeze "
                "again, or give the upload up with `arena revoke OWNER`, which stops their token."
            )
        time.sleep(_LOOK_SECONDS)


def _warn_of_newer(entries: Sequence[Entry], file: TournamentFile | None, runtime: Runtime) -> None:
    latest = [bot.entry for bot in Roster(runtime.database).all() if not bot.withdrawn]
    names = {entry.name for entry in entries}
    takes_all = file is not None and file.bots is None
    newer = [e.name for e in latest if e not in entries and (takes_all or e.name in names)]
    if newer:
        warn(
            f"this keeps the entries of the last run, without the latest of {listed(newer)}. To "
            "take those, freeze with --undo, and then with --latest."
        )


def _warn_if_early(file: TournamentFile | None, database: Database) -> None:
    now = datetime.now(UTC)
    if file and file.deadline and file.deadline > now:
        warn(f"the deadline has not passed: it is {in_utc(file.deadline)}.")
    if owners := [owner for owner, until in Extensions(database).all().items() if until > now]:
        warn(f"an extension has not ended yet, for {printable(listed(owners))}.")
