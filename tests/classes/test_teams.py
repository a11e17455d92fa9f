import pytest

from arena.bots.names import valid_name
from arena.contest.class_import.teams import teams_of
from arena.records.settings import Entry
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.roster import Roster
from arena.submission.submitter import is_reserved
from arena.text import fold
from tests.support.classes import students_in


@pytest.fixture
def roster(tmp_path):
    with open_database(Home(tmp_path / "home"), create=False) as database:
        yield Roster(database)


@pytest.fixture
def teams(tmp_path, roster):
    return lambda text, secret=b"key": teams_of(students_in(tmp_path, text), roster, secret)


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
