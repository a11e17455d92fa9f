"""The commands `submit` and `check`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from arena.bots.names import valid_name, valid_owner
from arena.checks.bot_check import summary_of
from arena.cli.common import (
    announce_house_rules,
    announced_conditions,
    contest_option,
    sandbox_option,
    warn_if_unconfined,
    warn_of_frozen,
)
from arena.cli.terminal import complain, warn
from arena.errors import CheckError, InputError, RegistryError, with_hint
from arena.execution.runtime import open_runtime
from arena.records.settings import Conditions, Entry
from arena.sandbox.program import Sandbox
from arena.store.home import Home
from arena.submission.attempts import Checked
from arena.submission.check_report import details_of, warnings_of
from arena.submission.lookup import typed_bot
from arena.submission.setups import check_entry
from arena.submission.submitter import Submitter
from arena.text import about, printable


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--name", help="Default: the name in bot.toml, or else the file's or folder's.")
@click.option("--owner", default="", help="Only the same owner can replace the bot later.")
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
    """Snapshot, build and check bots, and enter those that pass.

    A PATH is a source file, a runnable jar, a folder, a zip or a tarball. The same name again
    makes a new version.
    """
    if name is not None and len(paths) > 1:
        raise InputError("--name names one bot. Give one path, or leave it out.")
    name, owner = None if name is None else valid_name(name), valid_owner(owner)
    refused: dict[str, int] = {}
    has_new = False
    with open_runtime(home, sandbox) as runtime:
        runtime.sandbox_config.require_may_start(is_trusted=False)
        conditions = announced_conditions(tournament, runtime)
        submitter = Submitter(runtime, conditions, list(map(Path, paths)), tournament is not None)
        for path in dict.fromkeys(paths):
            try:
                with about(path), _offering_recheck(path, home, tournament, sandbox):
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
    """Build a bot and have it play every phase of its games.

    BOT is a submitted or bundled bot's name, NAME@VERSION, or a path.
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


@contextmanager
def _offering_recheck(
    bot: str, home: Home, tournament: str | None, sandbox: Sandbox
) -> Iterator[None]:
    try:
        yield
    except CheckError as error:
        # A bare file name could be taken for the submitted bot of that name.
        is_bare_path = click.get_current_context().command is submit and "/" not in bot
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
    for each in checked.checks:
        announce_house_rules(conditions.game(each.game))
    for warning in warnings_of(entry, checked, conditions):
        warn(warning)
