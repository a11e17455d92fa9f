"""Which of a roster's groups are teams. A course system lists labs and tutorials beside them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase

from arena.contest.class_import.hand_ins import (
    HandIn,
    are_copies,
    is_called_a_lab,
    is_called_a_team,
)
from arena.contest.class_import.students import Student
from arena.errors import InputError
from arena.text import listed, plain_letters, quoted

LARGEST_TEAM = 6
"""A larger group is taken for a team only if the download or the organiser says so."""
NONE = "none"


def members_by_group(students: Sequence[Student]) -> dict[str, set[Student]]:
    members = defaultdict(set)
    for student in students:
        for group in student.possible_teams:
            members[plain_letters(group)].add(student)
    return members


def groups_like(patterns: Sequence[str], students: Sequence[Student]) -> set[str]:
    """Return the groups that the organiser names, where `*` stands for anything."""
    single = {group: None for student in students for group in student.groups}
    members, found = members_by_group(students), set[str]()
    for pattern in map(plain_letters, patterns):
        wild = pattern.replace("[", "[[]")
        fitting = {key for key in map(plain_letters, single) if fnmatchcase(key, wild)}
        fitting |= {pattern} & members.keys()
        if not fitting and pattern != NONE:
            others = (
                f"It has {listed(list(single))}." if single else "It has no groups, or has teams."
            )
            raise InputError(f"no group on the roster is like {quoted(pattern)}. {others}")
        found |= fitting
    return found


def groups_in(hand_ins: Sequence[HandIn], students: Sequence[Student]) -> set[str]:
    """Return the groups that handed in as one, or for whose members the system made copies."""
    by_group, members = defaultdict(list), members_by_group(students)
    for hand_in in hand_ins:
        for group in map(plain_letters, hand_in.senders.groups):
            if group in members and not hand_in.senders.doubt:
                by_group[group].append(hand_in)

    def is_team(group: str, own: Sequence[HandIn]) -> bool:
        if not all(each.senders.names_a_student for each in own):
            return True
        senders = {student for each in own for student in each.senders.students}
        are_all = len(senders) > 1 and senders == members[group]
        is_likely = is_called_a_team(group) or (are_all and not is_called_a_lab(group))
        return is_likely and are_copies(own)

    return {group for group, own in by_group.items() if is_team(group, own)}


def plain_teams(students: Sequence[Student], settled: Collection[Student]) -> set[str]:
    """Return the groups of the students who are not `settled`, or ask if one may be no team."""
    members, found = members_by_group(students), set()
    for student in students:
        if student.groups and student not in settled:
            found.add(group := plain_letters(student.groups[0]))
            is_doubtful = len(members[group]) > LARGEST_TEAM or is_called_a_lab(group)
            if is_doubtful or any(len(s.groups) > 1 or s in settled for s in members[group]):
                raise _question(
                    f"line {student.line} of the roster has {quoted(', '.join(student.groups))}, "
                    "and it is not clear whether a team is meant."
                )
    return found


def team_among(groups: Collection[str], student: Student) -> str:
    """Return the one of these groups that the student is in, or "" if there is none."""
    own = [group for group in student.possible_teams if plain_letters(group) in groups]
    if len(own) > 1:
        raise _question(f"line {student.line} of the roster is in several teams: {listed(own)}.")
    return next(iter(own), "")


def _question(doubt: str) -> InputError:
    return InputError(
        doubt,
        hint='Say which groups are teams, as in --teams "Team *", or which column has the teams, '
        f'as in --column team="HEADING". If each student is alone, add --teams {NONE}.',
    )
