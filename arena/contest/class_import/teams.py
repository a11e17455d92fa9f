"""A class's teams, with public names that stay the same."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arena.contest.class_import import grouping
from arena.contest.class_import.class_list import ClassList
from arena.contest.class_import.hand_ins import HandIn
from arena.contest.class_import.memberships import NEUTRAL_PREFIX, Memberships
from arena.contest.class_import.students import Student, words_of
from arena.store.owners import is_same_owner, owner_key
from arena.store.roster import Roster
from arena.submission.submitter import is_reserved, names_after
from arena.text import fold, plain_letters, quoted


class Team(NamedTuple):
    students: list[Student]
    bot: str
    owner: str
    name: str = ""
    """What the class calls it, which is nothing for a student alone."""
    note: str = ""
    """For the organiser: why the bot is not called as the team is."""
    owner_note: str = ""
    """Why the owner is not called as the team is, or what its name gives away."""

    @property
    def is_neutral(self) -> bool:
        """Return whether its name is drawn from the home's secret, and so tells of no student."""
        return self.owner.startswith(NEUTRAL_PREFIX)


class Evidence(NamedTuple):
    """What a command has to go by, beside the home, to tell a team from a lab."""

    patterns: Sequence[str] = ()
    """The groups that the organiser names. They overrule all else."""
    hand_ins: Sequence[HandIn] = ()
    takes_plain_groups: bool = False
    """Whether a group that nothing speaks against is a team, and one in doubt is an error."""


def teams_of(
    class_list: ClassList, roster: Roster, memberships: Memberships, evidence: Evidence
) -> list[Team]:
    """Return the teams in the roster's order."""
    students = class_list.students
    known = set(map(owner_key, roster.owners()))
    personal = {spelling for student in students for spelling in student.spellings}
    members, given = defaultdict(list), dict[str, str]()
    names = _team_names(class_list, known, memberships, evidence)
    on_roster = {owner_key(name) for each in students for name in (each.team, *each.groups)}
    for student, name in names.items():
        owner = name
        if _holds_a_name(name, personal):
            owner = memberships.neutral_name(f"team {plain_letters(name)}")
        elif not name:
            owner = _name_alone(student, known, memberships)
        if owner_key(owner) not in known:
            now = memberships.present_name(owner)
            # If the roster has both names, another team has taken the old one.
            if now != owner and owner_key(now) not in on_roster:
                owner = names[student] = now
        members[owner_key(owner)].append(student)
        given.setdefault(owner_key(owner), owner)
    owners = {fold(bot.entry.name): bot.entry.owner for bot in roster.all()}
    stems = Counter(fold(_stem(owner)) for owner in given.values())
    teams = []
    for key, team in members.items():
        owner, name = given[key], names[team[0]]
        bot = _bot_name(owner, stems[fold(_stem(owner))] > 1, owners)
        if name in ("", owner):
            owner_note = _note_on_part_of_a_name(owner, team)
        else:
            owner_note = (
                f"The team's name, {quoted(name)}, contains a student's name, so it is not used."
            )
        note = f"Its bot cannot be called {quoted(_stem(owner))}: that is reserved or taken."
        name = "" if name.startswith(NEUTRAL_PREFIX) else name
        teams.append(
            Team(team, bot, owner, name, note if bot != _stem(owner) else owner_note, owner_note)
        )
    return teams


def _team_names(
    class_list: ClassList, known: set[str], memberships: Memberships, evidence: Evidence
) -> dict[Student, str]:
    """Return the name of each student's team, or "" for one who is alone."""
    students = class_list.students
    groups = grouping.groups_like(evidence.patterns, students)
    if "team" in class_list.columns or evidence.patterns:
        return {each: each.team or grouping.team_among(groups, each) for each in students}
    groups, names = grouping.groups_in(evidence.hand_ins, students), {}
    present = ((g, memberships.present_name(g)) for g in grouping.members_by_group(students))
    earlier = known | memberships.owners()
    owners = {group for group, now in present if owner_key(now) in earlier}
    for student in students:
        name = grouping.team_among(groups, student) or grouping.team_among(owners, student)
        # Where the roster has groups, a student who is in none of the teams has left theirs.
        last = memberships.owner_of(student)
        is_current = last.startswith(NEUTRAL_PREFIX) and (
            last in known or not evidence.takes_plain_groups
        )
        names[student] = name or (last if is_current or "groups" not in class_list.columns else "")
    for hand_in in evidence.hand_ins:
        if hand_in.is_joint:
            together = sorted(hand_in.senders.students)
            given = (names[each] for each in together if names[each])
            name = next(given, "") or _name_alone(together[0], known, memberships)
            names |= dict.fromkeys(together, name)
    if evidence.takes_plain_groups:
        groups = grouping.plain_teams(students, {each for each in students if names[each]})
        names = {each: name or grouping.team_among(groups, each) for each, name in names.items()}
    return names


def _name_alone(student: Student, known: set[str], memberships: Memberships) -> str:
    drawn = memberships.neutral_names(student)
    # The roster may have gained a column since the name was drawn.
    return next((name for name in drawn if name in known), drawn[0])


def _stem(team: str) -> str:
    return names_after(team)[0]


def _bot_name(team: str, is_contested: bool, owners: dict[str, str]) -> str:
    """Return the name that the team already has, or else its own, with a suffix if need be."""
    plain, longer = names_after(team)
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
        return (
            "The team's name is public, and contains part of a student's name. You can rename it "
            "in the roster."
        )
    return ""
