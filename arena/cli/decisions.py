"""This module holds the organiser's decisions: `publish`, `extend`, `freeze` and `disqualify`."""

import click

from arena.store.database import open_database
from arena.store.home import Home
from arena.store.terms import StoredTerms
from arena.store.tournaments import Tournaments


@click.command()
@click.argument("tournament")
@click.option("--undo", is_flag=True, help="Take it off the site again.")
@click.pass_obj
def publish(home: Home, tournament: str, undo: bool) -> None:
    """Show a tournament on the live site, beside the one that is served."""
    with open_database(home, create=False) as database, database.writing():
        name = Tournaments(database).named(tournament).tournament.name
        StoredTerms(database).change(name, is_published=not undo)
    state = "shown only by a server that serves it" if undo else "published on this home's site"
    click.echo(f"{name}: {state}.")


COMMANDS = (publish,)
