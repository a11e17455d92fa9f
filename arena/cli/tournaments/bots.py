"""The commands `bots` and `withdraw`."""

import shlex

import click

from arena.bots.bot_ref import BotRef, with_version
from arena.bots.snapshots import arguments_in
from arena.bundled import ANY_GAME_BOTS, bundled_bots
from arena.cli.terminal import table, warn
from arena.contest.entrants import identical_entries
from arena.errors import InputError
from arena.execution.runtime import open_runtime
from arena.games import DEFAULT_GAMES, GAMES
from arena.sandbox.program import Sandbox
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.owners import is_same_owner
from arena.store.roster import Roster, Submitted
from arena.store.rulings import Disqualifications, StoredTerms
from arena.store.uploads import Uploads
from arena.submission.lookup import KnownVersion, known_versions, submitted_bot, versions_of
from arena.text import fold, printable
from arena.tournament.deadline import time_in_words


@click.command()
@click.argument("name", required=False)
@click.pass_obj
def bots(home: Home, name: str | None) -> None:
    """List the submitted and bundled bots, or the versions of the one with this NAME."""
    if name is None:
        _list_bots(home)
    else:
        _list_versions(home, BotRef(name).name)


@click.command()
@click.argument("name")
@click.pass_obj
def withdraw(home: Home, name: str) -> None:
    """Take a bot out of later runs, keeping its results.

    To bring it back, submit it again. Its owner can also bring it back, by uploading changed files.
    """
    if fold(name) in bundled_bots():
        raise InputError(f"{fold(name)} is bundled. List the bots you want in a tournament file.")
    with open_database(home, create=False) as database:
        roster = Roster(database)
        found = submitted_bot(name, roster)
        roster.withdraw(found.entry.name)
        frozen, queued = StoredTerms(database).frozen(), Uploads(database).queued()
    click.echo(f"{found.entry.name}: withdrawn from later runs. Submit it again to bring it back.")
    if found.entry.owner:
        click.echo(
            "An upload of the same files is refused, but one of changed files brings it back. To "
            "prevent that, run `arena revoke` or `arena disqualify`."
        )
    if any(is_same_owner(upload.owner, found.entry.owner) for upload in queued):
        warn("its owner has an upload in the queue, which may enter.")
    for tournament, entries in frozen.items():
        if any(entry.name == found.entry.name for entry in entries):
            warn(f"it stays in {tournament}, which is frozen. `arena disqualify` takes it out.")


def _list_bots(home: Home) -> None:
    """List the bots, and flag owners' entries that are identical."""
    with open_database(home, create=False) as database:
        submitted = Roster(database).all()
        barred = {each.bot for each in Disqualifications(database).all()}

    def status_of(bot: Submitted) -> str:
        if bot.entry.name in barred:
            return "disqualified"
        return "withdrawn" if bot.withdrawn else _submitted(bot.submitted_at)

    rows = [
        (
            bot.entry.name,
            printable(bot.entry.owner),
            ", ".join(bot.entry.games),
            f"{bot.entry.version[:8]} (no. {bot.versions})",
            status_of(bot),
        )
        for bot in submitted
    ]
    rows += [
        (name, "", ", ".join(GAMES if name in ANY_GAME_BOTS else DEFAULT_GAMES), "", "bundled")
        for name in bundled_bots()
    ]
    click.echo(table(("bot", "owner", "games", "version", "status"), rows))
    owned = [bot.entry for bot in submitted if bot.entry.owner]
    for entry, other in identical_entries(home, owned).items():
        warn(f"{entry.name} is identical to {other}.")


def _list_versions(home: Home, name: str) -> None:
    if fold(name) in bundled_bots():  # Its installed version is known only from a snapshot.
        with open_runtime(home, Sandbox.NO_PROGRAMS) as runtime:
            versions = versions_of(name, runtime)
    else:
        with open_database(home, create=False) as database:
            if not (versions := known_versions(database, name)):
                submitted_bot(name, Roster(database))
    rows = [
        (
            with_version(BotRef(each.entry.name).name, each.entry.version),
            ", ".join(each.entry.games),
            _origin(each) + ", the latest" * (each is versions[0]),
            printable(shlex.join(arguments_in(home.snapshots / each.entry.version))),
        )
        for each in versions
    ]
    headers = ["version", "games", "status"]
    if any(arguments for *_, arguments in rows):
        headers.append("arguments")
    click.echo(table(headers, (row[: len(headers)] for row in rows)))


def _origin(version: KnownVersion) -> str:
    if version.submitted_at:
        return _submitted(version.submitted_at)
    return f"entered in {version.tournament}" if version.tournament else "bundled"


def _submitted(at: str) -> str:
    return f"submitted {time_in_words(at, seconds=False)}"
