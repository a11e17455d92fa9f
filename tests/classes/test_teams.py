import pytest

from arena.bots.names import valid_name
from arena.contest.class_import.memberships import Memberships
from arena.contest.class_import.teams import Evidence, teams_of
from arena.errors import InputError
from arena.records.settings import Entry
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.roster import Roster
from arena.submission.submitter import is_reserved
from arena.text import fold
from tests.support.classes import class_list_of


@pytest.fixture
def roster(tmp_path):
    with open_database(Home(tmp_path / "home"), create=False) as database:
        yield Roster(database)


@pytest.fixture
def teams(tmp_path, roster):
    def of(text, secret=b"key", **evidence):
        class_list = class_list_of(tmp_path, text)
        memberships = Memberships(Home(tmp_path / "home"), class_list.students, create=False)
        memberships.secret = secret
        return teams_of(class_list, roster, memberships, Evidence(**evidence))

    return of


def enter(roster, name, owner):
    roster.add(Entry(name, owner, "version", ("coch",)), "source", lambda: None)


def test_a_team_is_one_whatever_its_case_and_accents(teams):
    (team,) = teams("id,team\n1,Équipe Bleue!\n2,equipe bleue!")
    assert (team.bot, team.owner, len(team.students)) == ("Équipe-Bleue", "Équipe Bleue!", 2)


def test_every_team_gets_a_valid_name_of_its_own(teams, roster):
    enter(roster, "taken", "somebody else")
    given = ["Random", "house", "a b", "a-b", "A_B", "♠", "♥", "../up", "=1+1", "taken", "x" * 200]
    found = teams("\n".join(["team", *given, "x" * 199]))
    names = [valid_name(team.bot) for team in found]
    assert len({fold(name) for name in [*names, "taken"]}) == len(given) + 2
    assert not any(map(is_reserved, names))
    assert "cannot be called 'Random'" in found[0].note


def test_a_team_keeps_its_name_as_others_come_and_go(teams, roster):
    enter(roster, "a-b", "A B")
    first, second = teams("team\na b\na-b")
    enter(roster, second.bot, second.owner)
    assert first.bot == "a-b" != second.bot == teams("team\na-b")[0].bot


def test_a_student_with_no_team_gets_a_name_that_cannot_be_traced(teams, roster):
    text = "name,team\nAda Exampleton,\nBo Müster,Team Muster Bo\nCy Probe,\nCy Probe,"
    found = teams(text)
    assert len({team.bot for team in found}) == 4
    assert all(team.bot == team.owner and team.bot.startswith("entry-") for team in found)
    assert {team.bot for team in found}.isdisjoint(team.bot for team in teams(text, b"other"))
    enter(roster, found[0].bot, found[0].owner)
    assert teams("id,name\n5,Di Testwell\n7,Exampleton Ada")[1].bot == found[0].bot


def test_a_team_called_by_a_members_surname_is_noted(teams):
    found = teams("name,team\nAda Exampleton,Exampleton FC\nBo Muster,blue")
    assert ["part of a student's" in team.note for team in found] == [True, False]


LABS = (
    'name,Groups\nAda,"Lab A, Team Red"\nBob,"Lab B, Team Red"\nCyd,"Lab A, Team Blue"\nDee,Lab B'
)


def test_a_neutral_name_is_the_same_in_every_release(teams):
    assert [team.owner for team in teams("id,name,team\n7,Ada Probe,\n8,Bo Li,Team Bo Li")] == [
        "entry-a6821ae3",
        "entry-b268201a",
    ]


def test_the_organiser_or_the_home_says_which_groups_are_teams(teams, roster):
    def names(**evidence):
        return [(team.name, len(team.students)) for team in teams(LABS, **evidence)]

    assert names() == names(patterns=["none"]) == [("", 1)] * 4
    assert names(patterns=["team *"]) == [("Team Red", 2), ("Team Blue", 1), ("", 1)]
    enter(roster, "Team-Red", "Team Red")
    assert names() == [("Team Red", 2), ("", 1), ("", 1)]
    with pytest.raises(InputError, match=r"line 2 .* several teams: Lab A, Team Red"):
        names(patterns=["*a*"])
    with pytest.raises(InputError, match="no group on the roster is like 'crew"):
        names(patterns=["crew *"])


@pytest.mark.parametrize(
    "text",
    [
        LABS,
        "name,Group\nAda,Lab A\nBob,Lab A",
        "id,Group\n" + "\n".join(f"{n},A" for n in range(7)),
    ],
)
def test_with_no_download_a_group_that_may_be_a_lab_is_asked_about(teams, text):
    with pytest.raises(InputError, match=r"line 2 .* not clear whether a team") as refusal:
        teams(text, takes_plain_groups=True)
    assert "--teams" in refusal.value.hint


def test_with_no_download_a_students_only_group_is_their_team(teams):
    text = "name,Group\nAda,Red\nBob,Red\nCyd,Default group\nDee,Default group"
    found = teams(text, takes_plain_groups=True)
    assert [(team.name, len(team.students)) for team in found] == [("Red", 2), ("", 1), ("", 1)]
