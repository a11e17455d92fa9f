"""The commands `revoke` and `rename`."""

import click

from arena.bots.names import valid_owner
from arena.cli.terminal import note
from arena.contest import owner_changes
from arena.errors import InputError
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.owners import Invitations
from arena.text import counted, listed, printable, quoted, suggestion


@click.command()
@click.argument("owner")
@click.option(
    "--forget",
    is_flag=True,
    help="Remove an owner who was added by mistake, with their uploads and row in the grades.",
)
@click.pass_obj
def revoke(home: Home, owner: str, forget: bool) -> None:
    """Stop OWNER's token from working. Their bots stay entered."""
    owner = valid_owner(owner)
    if forget:
        _forget(home, owner)
        return
    with open_database(home, create=False) as database, database.writing():
        invitations = Invitations(database)
        if not (spellings := invitations.spellings_of(owner)):
            known = list(map(printable, invitations.owners()))
            cure = suggestion(owner, known) if known else "Nobody has been invited to this home."
            raise InputError(f"{quoted(owner)} has not been invited. {cure}")
        state = "is revoked" if invitations.revoke(owner) else "was already revoked"
    click.echo(f"The token of {quoted(spellings[0])} {state}. `arena invite` gives them a new one.")


def _forget(home: Home, given: str) -> None:
    with open_database(home, create=False) as database:
        owner, bots, uploads = owner_changes.forget(database, home, given)
    gone = [counted(uploads, "upload")] * bool(uploads)
    gone += [f"the withdrawn {listed(bots)}"] * bool(bots)
    click.echo(f"{quoted(owner)} is removed{', with ' * bool(gone)}{' and '.join(gone)}.")
    note("They have no token and no row in the grades. Take them off any roster too.")


@click.command()
@click.argument("old")
@click.argument("new")
@click.pass_obj
def rename(home: Home, old: str, new: str) -> None:
    """Give the team OLD, and the bot that is called after it, the name NEW.

    It keeps its token, versions, uploads, rulings and results. OLD may also be a bot with no owner.
    """
    old, new = valid_owner(old), valid_owner(new)
    if not (old and new):
        raise InputError("a name is empty. Give two, as in: arena rename taem-1 team-1")
    with open_database(home, create=False) as database:
        done, tournaments = owner_changes.rename(database, home, old, new)
        played = [each.tournament.name for each in tournaments]
        closed = [each.tournament.name for each in tournaments if each.is_closed()]
    if not done.old_owner:
        click.echo(f"The bot {done.old_bot} is now {done.new_bot}.")
    else:
        has_new_name = done.old_bot != done.new_bot
        bot = f", and its bot {done.old_bot} is now {done.new_bot}" * has_new_name
        click.echo(f"{quoted(done.old_owner)} is now {quoted(done.new_owner)}{bot}.")
    if closed:
        click.echo(
            f"Closed rankings never change, so the old name stays in those of {listed(closed)}. "
            "`arena grades` uses the new name."
        )
    if played:
        click.echo(
            f"Exports of {listed(played)} still use the bot's old name, because the "
            "deals and the plan's hash depend on that. No match has to be played again."
        )
    if done.old_owner:
        note(
            "Imports and grades use the new name, even if a roster or a download has the old name."
        )
