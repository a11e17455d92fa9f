"""Tokens for a whole class."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.contest.class_import.teams import Team
from arena.errors import HostError
from arena.store.database import Database
from arena.store.owners import Invitations, new_token, owner_key, require_no_near_spelling
from arena.store.roster import Roster
from arena.text import about


class Invitee(NamedTuple):
    team: Team
    owner: str
    """The owner, as the home already spells it."""
    token: str


class ClassInvitation:
    """A class's tokens, drawn first and stored last, so that none works before it is saved."""

    def __init__(self, database: Database, teams: Sequence[Team], renew: bool) -> None:
        self._database = database
        self._invitations = invitations = Invitations(database)
        with database.reading():
            self._before = invitations.all()
            spellings = {owner_key(owner): owner for owner in Roster(database).owners()[::-1]}
        invited = {owner_key(each.owner) for each in self._before}
        working = {owner_key(each.owner) for each in self._before if not each.is_revoked}
        on_roster = {owner_key(team.owner) for team in teams}
        self.not_on_roster = [spellings[key] for key in sorted(working - on_roster)]
        self.invitees: list[Invitee] = []
        self.kept: list[str] = []
        self.revoked: list[str] = []
        self.renewed: list[str] = []
        for team in teams:
            key = owner_key(team.owner)
            owner = spellings.get(key, team.owner)
            if key not in invited:
                with about(f"line {team.students[0].line} of the roster"):
                    require_no_near_spelling(owner, self.not_on_roster)
            elif key not in working:
                self.revoked.append(owner)
                continue
            elif not renew:
                self.kept.append(owner)
                continue
            else:
                self.renewed.append(owner)
            self.invitees.append(Invitee(team, owner, new_token()))

    def store(self) -> None:
        with self._database.writing():
            if self._invitations.all() != self._before:
                raise HostError("another command has changed the invitations meanwhile.")
            self._invitations.issue_all({each.owner: each.token for each in self.invitees})
