"""This module holds the command `invite`."""

import click

from arena.bots.names import valid_owner
from arena.cli.common import note
from arena.errors import InputError
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.invitations import Invitations
from arena.store.roster import Roster
from arena.text import fold, quoted


@click.command()
@click.argument("owner")
@click.pass_obj
def invite(home: Home, owner: str) -> None:
    """Print a token with which OWNER can upload. It revokes any earlier one of theirs."""
    if not (owner := valid_owner(owner)):
        raise InputError("the owner is empty. Give a name, as in: arena invite team-1")
    with open_database(home, create=True) as database, database.writing():
        invitations = Invitations(database)
        owner = Roster(database).spelling_of(owner)
        was_invited = bool(invitations.spellings_of(owner))
        # A slip in the spelling would otherwise leave the old token working.
        alike = [other for other in invitations.owners() if fold(other) == fold(owner)]
        if alike and not was_invited:
            raise InputError(
                f"{quoted(alike[0])} is already invited. Spell it the same to replace that "
                "token, or choose a name that differs by more."
            )
        token = invitations.issue(owner)
    revoked = " The earlier one no longer works." if was_invited else ""
    note(f"The token for {quoted(owner)} is shown only this once.{revoked}")
    click.echo(token)
