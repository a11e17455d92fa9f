"""This module groups students into teams, and gives each team a public name that stays the same."""

import hashlib
import hmac
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arena.bots.names import name_from_file
from arena.store.owners import is_same_owner
from arena.store.roster import Roster
from arena.submission.classes.class_list import Student
from arena.submission.classes.spelling import plain_id, words_of
from arena.submission.submitter import is_reserved
from arena.text import fold, plain_letters, quoted

NEUTRAL_PREFIX = "entry-"

_LONGEST_STEM = 48  # Even of the widest letters, this fits a file's name.


class Team(NamedTuple):
    key: str
    students: list[Student]
    bot: str
    owner: str
    is_neutral: bool = False
    """If so, its name is drawn from the home's key, and says nothing of its students."""
    note: str = ""
    """This tells the organiser why the bot is not called as the team is."""
    owner_note: str = ""
    """This says why the owner is not called as the team is, or what its name gives away."""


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
