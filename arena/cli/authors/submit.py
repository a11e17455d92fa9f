"""The commands `submit` and `check`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from arena.bots.bot_ref import BotRef, with_version
from arena.bots.names import valid_name, valid_owner
from arena.checks.bot_check import summary_of
from arena.cli import epilogs
from arena.cli.common import (
    announced_conditions,
    contest_option,
    sandbox_option,
    warn_if_unconfined,
    warn_of_frozen,
)
from arena.cli.terminal import complain, note, warn
from arena.contest import freezing
from arena.errors import CheckError, InputError, RegistryError, with_hint
from arena.execution.runtime import open_runtime
from arena.records.settings import Conditions, Entry
from arena.sandbox.program import Sandbox
from arena.store.database import Database
from arena.store.home import Home
from arena.store.rulings import Disqualifications, StoredTerms
from arena.store.tournaments import Tournaments
from arena.submission.attempts import Checked
from arena.submission.check_report import details_of, warnings_of
from arena.submission.lookup import typed_bot
from arena.submission.setups import check_entry
from arena.submission.submitter import Submitter
from arena.text import about, listed, printable
from arena.tournament.formats import format_of


@click.command(epilog=epilogs.SUBMIT)
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option(
    "--name",
    help="The bot's name. Default: the name in bot.toml, or otherwise the file's or folder's.",
)
@click.option(
    "--owner",
    default="",
    help="The person or team that it belongs to. Only the same owner can replace it later.",
)
@contest_option
@sandbox_option
@click.pass_obj
def submit(
    home: Home,
    paths: tuple[str, ...],
    name: str | None,
    owner: str,
    tournament: str | None,
    sandbox: Sandbox,
) -> None:
    """Copy, build and check bots, and enter those that pass.

    A PATH is a source file, a runnable jar, a folder, a zip or a tarball. Submitting the same name
    again makes a new version. To go back to an earlier version, give NAME@VERSION. `arena bots
    NAME` lists the versions.
    """
    if name is not None and len(paths) > 1:
        raise InputError("--name names one bot. Give one path, or leave it out.")
    name, owner = None if name is None else valid_name(name), valid_owner(owner)
    earlier_versions = {path for path in paths if _names_version(path)}
    if name is not None and earlier_versions:
        raise InputError("an earlier version keeps its bot's name, so leave out --name.")
    refused: dict[str, int] = {}
    has_new = False
    with open_runtime(home, sandbox) as runtime:
        runtime.sandbox_config.require_may_start(is_trusted=False)
        conditions = announced_conditions(tournament, runtime)
        submitter = Submitter(runtime, conditions, list(map(Path, paths)), tournament is not None)
        for path in dict.fromkeys(paths):
            try:
                with about(path), _offering_recheck(path, home, tournament, sandbox):
                    if path in earlier_versions:
                        accepted = submitter.submit_again(BotRef(path), owner)
                    else:
                        accepted = submitter.submit(Path(path), name, owner)
            except (InputError, CheckError) as error:
                complain(error)
                refused[path] = error.exit_code
                continue
            except RegistryError as error:  # The next may need no package.
                complain(f"{printable(path)}: {error}")
                refused[path] = error.exit_code
                continue
            entry, is_new, earlier, checked, notes = accepted
            state, summary = "submitted" if is_new else "unchanged", summary_of(checked.checks)
            click.echo(f"{entry.name}: {state}, version {entry.version[:8]}, {summary}")
            if is_new and earlier:
                click.echo(f"  replaces version {earlier.entry.version[:8]}, from {earlier.source}")
            _report(entry, checked, notes, conditions)
            if path in earlier_versions:
                _say_where_it_counts(entry, home, runtime.database)
            else:
                has_new = has_new or is_new
        if has_new:
            warn_of_frozen(runtime.database)
    if len(paths) > 1:
        total = len(set(paths))
        click.echo(f"{total - len(refused)} of {total} accepted.")
        if refused:
            click.echo(f"Refused: {printable(', '.join(refused))}")
    click.get_current_context().exit(max(refused.values(), default=0))


@click.command()
@click.argument("bot")
@contest_option
@sandbox_option
@click.pass_obj
def check(home: Home, bot: str, tournament: str | None, sandbox: Sandbox) -> None:
    """Build a bot and have it play every phase of its games, without entering it.

    BOT is a path, the name of a submitted or bundled bot, or NAME@VERSION.
    """
    with open_runtime(home, sandbox) as runtime:
        found, label = typed_bot(bot, runtime)
        runtime.bot_store.require_may_start(found.entry.version)
        warn_if_unconfined(runtime.sandbox_config)
        conditions = announced_conditions(tournament, runtime)
        with about(bot), _offering_recheck(bot, home, tournament, sandbox):
            checked = check_entry(found.entry, runtime, conditions, found.notes)
    click.echo(f"{label}: passed, {summary_of(checked.checks)}")
    _report(found.entry, checked, found.notes, conditions)


def _names_version(given: str) -> bool:
    ref = BotRef(given)
    return ref.names_version and not ref.is_on_disk()


def _say_where_it_counts(entry: Entry, home: Home, database: Database) -> None:
    """Say what else is needed for an earlier version to count, in each tournament of its bot."""
    if Disqualifications(database).find(entry):
        warn(f"{entry.name} is disqualified, so no version of it plays until that is undone.")
    tournaments, frozen = Tournaments(database), StoredTerms(database).frozen()
    for name in dict.fromkeys((*frozen, *tournaments.names())):
        with database.skipping_damage():
            results = tournaments.named(name) if name in tournaments.names() else None
            is_closed = results is not None and results.is_closed()
            played = results.tournament.entries if results else ()
            entries = played if is_closed else frozen.get(name, played)
            version = next((each.version for each in entries if each.name == entry.name), None)
            # One that a restart has set aside is never played again.
            if version in (None, entry.version) or re.search(r"@\d+$", name):
                continue
            label, kept = printable(name), with_version(entry.name, version)
            file = results.file() if results and Path(results.file()).is_file() else name
            is_live = results and format_of(results.tournament.settings).is_live
            steps = [] if is_live else [home.command_line("run", file)]
            if is_closed:
                note(f"{label} is closed, and keeps {kept}.")
            elif name in frozen:
                steps[:0] = (home.command_line("freeze", file, o) for o in ("--undo", "--latest"))
                cause = f"{label} is frozen with {kept}. For this version to count there:"
                warn("\n  ".join([cause, *steps]))
                if others := freezing.changed_since(entries, entry, database):
                    warn(
                        f"that also enters the latest version of {listed(others)}, if the "
                        "tournament's file allows it."
                    )
            elif steps:
                note(f"{label} has played {kept}. To play this version: {steps[0]}")


@contextmanager
def _offering_recheck(
    bot: str, home: Home, tournament: str | None, sandbox: Sandbox
) -> Iterator[None]:
    try:
        yield
    except CheckError as error:
        # A bare file name could be taken for the submitted bot of that name.
        is_bare_path = click.get_current_context().command is submit and "/" not in bot
        is_bare_path = is_bare_path and not _names_version(bot)
        command = [
            "check",
            f"./{bot}" if is_bare_path else bot,
            *(("--tournament", tournament) if tournament else ()),
            *(("--sandbox", "off") if sandbox is Sandbox.OFF else ()),
        ]
        again = home.command_line(*command)
        raise CheckError(f"{with_hint(error)}\n  To reproduce: {again}") from None


def _report(entry: Entry, checked: Checked, notes: Sequence[str], conditions: Conditions) -> None:
    for line in (*details_of(entry, checked, conditions), *notes):
        click.echo(f"  {line}")
    for warning in warnings_of(entry, checked, conditions):
        warn(warning)
