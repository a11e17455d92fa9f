"""The command `invite`."""

import sqlite3

import click

from arena.bots.names import valid_owner
from arena.cli.contests.rosters import RosterOptions, roster_options
from arena.cli.sheets import print_sheet
from arena.cli.terminal import note, warn
from arena.contest.class_import.memberships import Memberships
from arena.contest.class_import.team_outcomes import remember
from arena.contest.class_import.teams import Evidence, teams_of
from arena.contest.tokens import ClassInvitation, Invitee
from arena.errors import HostError, InputError
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.owners import Invitations, require_no_near_spelling
from arena.store.roster import Roster
from arena.text import counted, fold, listed, printable, quoted

_COLUMNS = ("team", "owner", "token", "names", "emails", "logins", "ids", "identifiers")


@click.command()
@click.argument("owner", required=False)
@roster_options(
    "Invite each team of a class that has no token yet, and print CSV for a mail merge."
)
@click.option("--renew", is_flag=True, help="With --roster, also replace the teams' tokens.")
@click.pass_obj
def invite(home: Home, owner: str | None, roster: RosterOptions | None, renew: bool) -> None:
    """Print a token with which OWNER can upload. It revokes any earlier one of theirs.

    With --roster, it prints CSV with the columns team, owner, token, names, emails, logins, ids
    and identifiers. The sheet starts with a byte-order mark, for Excel.
    """
    is_new = not home.database.exists()
    if owner is not None and roster is None:
        _invite_owner(home, owner)
    elif roster is not None and owner is None:
        _invite_class(home, roster, renew)
    else:
        raise InputError("give either an owner or --roster, as in: arena invite team-1")
    if is_new:  # In the wrong folder, the tokens would be of no use to the server.
        note(
            f"This made a new home, {printable(str(home.path))}. Serve the contest from the same "
            "home."
        )


def _invite_owner(home: Home, owner: str) -> None:
    if not (owner := valid_owner(owner)):
        raise InputError("the owner is empty. Give a name, as in: arena invite team-1")
    with open_database(home, create=True) as database, database.writing():
        invitations = Invitations(database)
        owner = Roster(database).spelling_of(owner)
        if not (was_invited := bool(invitations.spellings_of(owner))):
            require_no_near_spelling(owner, invitations.owners())
            if alike := [each for each in invitations.owners() if _bare(each) == _bare(owner)]:
                warn(f"{quoted(owner)} is a new owner, and not {quoted(alike[0])}.")
        token = invitations.issue(owner)
    earlier = "The earlier one no longer works." if was_invited else "It is that owner's first."
    note(f"The token for {quoted(owner)} is shown only this once. {earlier}")
    click.echo(token)


def _bare(owner: str) -> str:
    return "".join(filter(str.isalnum, fold(owner)))


def _invite_class(home: Home, roster: RosterOptions, renew: bool) -> None:
    class_list = roster.read()
    with open_database(home, create=True) as database:
        memberships = Memberships(home, class_list.students, create=True)
        evidence = Evidence(roster.teams, takes_plain_groups=True)
        teams = teams_of(class_list, Roster(database), memberships, evidence)
        invitation = ClassInvitation(database, teams, renew)
        try:
            print_sheet(_COLUMNS, map(_row_of, invitation.invitees))
            invitation.store()
        except (OSError, HostError, sqlite3.Error) as error:
            cause = str(getattr(error, "strerror", None) or error).rstrip(".")
            raise HostError(
                f"no token was issued or replaced: {cause}. Throw away what was printed, and run "
                "the same command again."
            ) from None
    remember(teams, memberships, home)
    _report(invitation)


def _row_of(invitee: Invitee) -> tuple[str, ...]:
    students = invitee.team.students
    return (
        invitee.team.name,
        invitee.owner,
        invitee.token,
        "; ".join(filter(None, (student.shown for student in students))),
        ", ".join(filter(None, (student.email for student in students))),
        ", ".join(filter(None, (student.login for student in students))),
        "; ".join(filter(None, (student.id for student in students))),
        "; ".join(filter(None, (student.identifier for student in students))),
    )


def _report(invitation: ClassInvitation) -> None:
    for team, owner, _ in invitation.invitees:
        if team.owner_note:
            warn(f"{printable(owner)}: {team.owner_note}")
    if invitation.invitees:
        note(f"Issued {counted(len(invitation.invitees), 'token')}, shown only this once.")
    else:
        note("No token was issued.")
    if invitation.renewed:
        note(f"The earlier tokens of these no longer work: {listed(invitation.renewed)}.")
    if invitation.kept:
        note(
            f"Left out, since their tokens still work: {listed(invitation.kept)}. To replace one, "
            "run `arena invite OWNER`; to replace all, add --renew."
        )
    if invitation.revoked:
        note(
            f"Left out, since their tokens were revoked: {listed(invitation.revoked)}. "
            "`arena invite OWNER` lets one back in."
        )
    if invitation.not_on_roster:
        warn(
            f"invited before, and not on this roster: {listed(invitation.not_on_roster)}. If a "
            "team has left, `arena revoke OWNER --forget` removes it. `arena rename OLD NEW` "
            "renames one."
        )
