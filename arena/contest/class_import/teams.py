"""A class's teams, with public names that stay the same, and their tokens."""

import hashlib
import hmac
import secrets
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arena.bots.names import name_from_file
from arena.contest.class_import.students import Student, plain_id, words_of
from arena.errors import HostError
from arena.store.database import Database
from arena.store.home import Home
from arena.store.owners import (
    Invitations,
    is_same_owner,
    new_token,
    owner_key,
    require_no_near_spelling,
)
from arena.store.roster import Roster
from arena.submission.submitter import is_reserved
from arena.text import about, fold, plain_letters, quoted

NEUTRAL_PREFIX = "entry-"

_LONGEST_STEM = 48  # Even of the widest letters, this fits a file's name.


class Team(NamedTuple):
    key: str
    students: list[Student]
    bot: str
    owner: str
    is_neutral: bool = False
    """Whether its name is drawn from the home's key, and so says nothing of its students."""
    note: str = ""
    """For the organiser: why the bot is not called as the team is."""
    owner_note: str = ""
    """Why the owner is not called as the team is, or what its name gives away."""


def teams_of(students: Sequence[Student], roster: Roster, secret: bytes) -> list[Team]:
    """Return the teams in the roster's order. `secret` keeps a neutral name from being traced."""
    members = defaultdict(list)
    for student in students:
        members[student.team_key].append(student)
    owners = {fold(bot.entry.name): bot.entry.owner for bot in roster.all()}
    known = {*owners, *map(fold, roster.owners())}
    names = {spelling for student in students for spelling in student.spellings}
    stems = Counter(fold(_stem(team[0].team)) for team in members.values() if team[0].team)
    uses = Counter(each for student in students for each in _identities(student))
    teams = []
    for key, team in members.items():
        given = team[0].team
        if given and not _holds_a_name(given, names):
            bot = _bot_name(given, stems[fold(_stem(given))] > 1, owners)
            note = f"Its bot cannot be called {quoted(_stem(given))}: that is reserved or taken."
            owner_note = _note_on_part_of_a_name(given, team)
            note = note if bot != _stem(given) else owner_note
            teams.append(Team(key, team, bot, given, False, note, owner_note))
            continue
        own = [] if given else [each for each in _identities(team[0]) if uses[each] == 1]
        drawn = [NEUTRAL_PREFIX + _digest(secret, each, 8) for each in own or [key]]
        # The roster may have gained a column since the name was drawn.
        bot = next((name for name in drawn if fold(name) in known), drawn[0])
        note = f"The team's name, {quoted(given)}, holds a student's, so it is not used."
        note = note if given else ""
        teams.append(Team(key, team, bot, bot, True, note, note))
    return teams


def naming_key(home: Home, *, create: bool) -> bytes | None:
    """Return the secret from which the home draws neutral names, or None if it has none yet."""
    if create:
        with home.alone():
            if not home.naming_key.is_file() or not home.naming_key.read_bytes():
                home.naming_key.write_text(secrets.token_hex(32))
    return home.naming_key.read_bytes() if home.naming_key.is_file() else None


def _stem(team: str) -> str:
    return name_from_file(team)[:_LONGEST_STEM]


def _bot_name(team: str, is_contested: bool, owners: dict[str, str]) -> str:
    """Return the name that the team already has, or else its own, with a suffix if need be."""
    plain = _stem(team)
    longer = f"{plain}-{hashlib.sha256(plain_letters(team).encode()).hexdigest()[:6]}"
    for name in (longer, plain):
        if is_same_owner(owners.get(fold(name), ""), team) and not is_reserved(name):
            return name
    return longer if is_contested or is_reserved(plain) or fold(plain) in owners else plain


def _holds_a_name(team: str, names: set[str]) -> bool:
    words = words_of(team)
    ends = range(len(words) + 1)
    return any("".join(words[start:end]) in names for end in ends for start in range(end))


def _note_on_part_of_a_name(given: str, team: Sequence[Student]) -> str:
    words = {word for student in team for word in words_of(student.name) if word.isalpha()}
    if any(len(word) > 2 for word in words.intersection(words_of(given))):
        return "The team's name is public, and holds part of a student's. The roster can rename it."
    return ""


def _identities(student: Student) -> list[str]:
    """Return what tells a student from the others, the most lasting first."""
    found = [
        ("id", plain_id(student.id)),
        *(("login", plain_letters(login)) for login in student.logins),
        ("name", min(student.spellings, default="")),
        ("identifier", plain_letters(student.identifier)),
    ]
    return list(dict.fromkeys(f"{kind} {value}" for kind, value in found if value))


def _digest(secret: bytes, text: str, length: int) -> str:
    return hmac.digest(secret, text.encode(), "sha256").hex()[:length]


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
