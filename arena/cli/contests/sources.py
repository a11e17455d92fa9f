"""The command `sources`."""

from pathlib import Path

import click

from arena.cli import epilogs
from arena.cli.common import out_option
from arena.cli.terminal import note, table
from arena.contest.entrants import bots_by_owner
from arena.contest.sources import write_sources
from arena.errors import DamageError, InputError
from arena.store.database import read_database
from arena.store.home import Home
from arena.store.roster import Roster
from arena.store.tournaments import Tournaments
from arena.text import counted, listed, printable


@click.command(epilog=epilogs.SOURCES)
@click.argument("tournament", required=False)
@out_option()
@click.pass_obj
def sources(home: Home, tournament: str | None, folder: Path) -> None:
    """Write each owner's source for a plagiarism checker, and flag identical entries.

    TOURNAMENT is a tournament's name. Default: the most recently run, or if there is none, each
    bot's latest version.
    """
    with read_database(home) as database:
        tournaments = Tournaments(database)
        results = tournaments.named(tournament) if tournament or tournaments.names() else None
        bots = bots_by_owner(Roster(database), results)
    if not bots:
        raise InputError("this home has no entrant's bot yet.")
    written = write_sources(home, bots, folder)
    rows = [
        (str(place), printable(entry.owner), entry.name, entry.version[:8], identical_to)
        for entry, place, identical_to in written
        if place
    ]
    click.echo(table(("folder", "owner", "bot", "version", "identical to"), rows))
    flagged = sum(bool(each.identical_to) for each in written)
    note(f"Wrote {counted(len(rows), 'bot')} to {printable(str(folder))}, {flagged} flagged.")
    if damaged := [each.entry.name for each in written if not each.folder]:
        raise DamageError(
            f"left out, since their snapshots are damaged: {listed(damaged)}. Submit the same "
            "files again, or restore the home from a copy."
        )
