"""Giving each hand-in to a team, and telling the organiser where that is in doubt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.contest.class_import.hand_ins import HandIn
from arena.contest.class_import.students import Student
from arena.contest.class_import.teams import Team
from arena.errors import InputError
from arena.text import listed, quoted

_NAMED_STUDENTS = 6


class Unmatched(NamedTuple):
    hand_in: HandIn
    why: str


def hand_ins_by_owner(
    teams: Sequence[Team], hand_ins: Sequence[HandIn]
) -> tuple[dict[str, list[HandIn]], list[Unmatched]]:
    """Return the hand-ins that can be from just one team, and the others."""
    owners = {student: team.owner for team in teams for student in team.students}
    matched, unmatched = defaultdict(list), []
    for hand_in in hand_ins:
        doubt = hand_in.senders.doubt
        # One student stands for each team, so that a large team does not hide the others.
        firsts = {owners[each]: each for each in sorted(hand_in.senders.students, reverse=True)}
        if len(firsts) == 1 and not doubt:
            matched[next(iter(firsts))].append(hand_in)
            continue
        names = [f"{quoted(s.shown or s.team)} on line {s.line}" for s in sorted(firsts.values())]
        who = " or ".join(names[:_NAMED_STUDENTS] + ["others"] * (len(names) > _NAMED_STUDENTS))
        why = f"it may be from {who}" + f": {doubt}" * bool(doubt)
        unmatched.append(Unmatched(hand_in, why if names else "nobody on the roster fits it"))
    return matched, unmatched


def files_of_unknown_groups(teams: Sequence[Team], hand_ins: Sequence[HandIn]) -> list[str]:
    """Return the labels of the hand-ins that count for one student, and seem to be a team's."""
    alone = _loners(teams)
    return [h.label for h in hand_ins if h.is_of_an_unknown_group and h.senders.students <= alone]


def doubts_about_groups(
    teams: Sequence[Team], hand_ins: Sequence[HandIn]
) -> Iterator[str | InputError]:
    """Yield a warning if students who are taken to be alone may be in teams."""
    if labels := files_of_unknown_groups(teams, hand_ins):
        yield (
            "these seem to be a team's files, but the roster has no such group: "
            f"{listed(labels)}. Each counts only for the student whose id is in its name. In "
            "Canvas, open People and the group set, choose Download Group Category Roster CSV, "
            "and give that as the roster."
        )
    alone = _loners(teams)
    senders = {student for each in hand_ins for student in each.senders.students}
    members = defaultdict(set)
    for student in (student for team in teams for student in team.students):
        for group in student.groups:
            members[group].add(student)
    if groups := [
        g for g, its in members.items() if len(its) > 1 and its & senders and its <= alone
    ]:
        yield InputError(
            "the download does not show that these groups are teams, so their students count "
            f"alone: {listed(groups)}.",
            hint='If some are teams, name them, as in --teams "Team *".',
        )


def _loners(teams: Sequence[Team]) -> set[Student]:
    return {team.students[0] for team in teams if len(team.students) == 1 and not team.name}
