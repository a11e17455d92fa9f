"""The commands `revoke` and `rename`."""

import click

from arena.bots.names import valid_owner
from arena.errors import InputError
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.owners import Invitations
from arena.text import printable, quoted, suggestion


@click.command()
@click.argument("owner")
@click.pass_obj
def revoke(home: Home, owner: str) -> None:
    """Stop OWNER's token from working. Their bots stay entered."""
    owner = valid_owner(owner)
    with open_database(home, create=False) as database, database.writing():
        invitations = Invitations(database)
        if not (spellings := invitations.spellings_of(owner)):
            known = list(map(printable, invitations.owners()))
            cure = suggestion(owner, known) if known else "Nobody has been invited to this home."
            raise InputError(f"{quoted(owner)} has not been invited. {cure}")
        state = "is revoked" if invitations.revoke(owner) else "was already revoked"
    click.echo(f"The token of {quoted(spellings[0])} {state}. `arena invite` gives them a new one.")


@click.command()
@click.argument("old")
@click.argument("new")
@click.pass_obj
def rename(home: Home, old: str, new: str) -> None:
    """Give the team OLD, and the bot that is called after it, the name NEW."""
