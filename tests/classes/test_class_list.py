import unicodedata

import pytest

from arena.contest.class_import.class_list import MAX_STUDENTS, read_class_list
from arena.contest.class_import.students import plain_id
from arena.errors import InputError
from tests.support.classes import students_in

BO = ("Müster, Bo", "1002", ("bo",), "blue")
TABS = "name\tid\tlogin\tteam\r\nMüster, Bo\t1002\tbo\tblue\r\n"


@pytest.mark.parametrize(
    "roster",
    [
        'name,id,login,team\n"Müster, Bo",1002,bo,blue',
        "\ufeffNAME; Id ;Login;TEAM\r\n\r\n;;;\r\nMüster, Bo; 1002;bo;blue \r\n;;;\r\n",
        'Team;;\nsep=;\nRoom;Team;Login;ID;Name;Mark\n4, left;blue;bo;1002;"Müster, Bo";1,5',
        TABS,
        TABS.replace("\r\n", "\r"),
        TABS.encode("utf-16"),
        TABS * 2,
        TABS + "Total\t1002\t\t",
        TABS.encode("cp1252"),
        f"```csv\n{TABS}```\n",
        '"Vollständiger Name",Matrikelnummer,Anmeldename,Gruppe\n"Müster, Bo",1002,bo,blue',
        "Nom complet;Numéro d\u2019identification;Adresse de courriel;Groupes\n"
        "Müster, Bo;1002;bo@school.example;blue",
        'Full name,ID number,Username,Group\n"Müster, Bo",1002,bo,blue',
        'Student,Student ID,github_username,Email,Team name\n"Müster, Bo",1002,@bo,,blue',
        unicodedata.normalize("NFD", TABS),
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        '"Müster, Bo",1002,77,bo@school.example,A,blue,5,',
    ],
)
def test_a_roster_is_read_as_a_spreadsheet_saves_it(tmp_path, roster):
    (student,) = students_in(tmp_path, roster)
    assert (student.name, student.id, student.logins, student.team or student.groups[0]) == BO


def test_canvas_gradebook_has_rows_that_are_no_students(tmp_path):
    (student,) = students_in(
        tmp_path,
        "Student,ID,SIS User ID,SIS Login ID,Section,Bot (17)\n,,,,,Manual Posting\n"
        '    Points Possible,,,,,10.00\n"Müster, Bo",1002,555,bo,A,9\n'
        f'"Student, Test",1099,,{"0a" * 20},A,\nTestteilnehmer,1098,,{"1b" * 20},A,',
    )
    assert (student.name, student.id, student.logins, student.line) == (*BO[:3], 4)
    assert student.identifier == "555"


@pytest.mark.parametrize(
    "header",
    ['"First name",Surname', "Name,Last name", "First name,Name", "Vorname,Nachname", "Prénom,Nom"],
)
def test_a_name_in_two_columns_is_joined(tmp_path, header):
    (student,) = students_in(tmp_path, f'{header},"Email address",Groups\nBo,Müster,bo@a.example,b')
    assert (student.name, student.logins, student.groups) == ("Bo Müster", ("bo",), ("b",))
    assert {"bomuster", "musterbo"} <= student.spellings


def test_a_lone_column_of_names_is_not_split_and_keeps_namesakes(tmp_path):
    students = students_in(tmp_path, "Name\nMüster, Bo\nMüster, Bo\n")
    assert [student.name for student in students] == ["Müster, Bo"] * 2


def test_an_id_survives_a_spreadsheet():
    written = ["1001", "001001", "1001.0", "1001,00", "1,001", "1 001", '="01001"', "'1001"]
    assert set(map(plain_id, written)) == {"1001"}
    assert [plain_id(each) for each in ("1.000", "10010", "0", "")] == ["1000", "10010", "0", ""]


@pytest.mark.parametrize(
    ("roster", "cause"),
    [
        (b"name\n\x81\x8d\xff", "it is not text"),
        (b"PK\x03\x04\xff", "it is a workbook"),
        ("", "no header"),
        ("Ada,1001\nBo,1002", "no header"),
        ("name,id\n\n", "lists nobody"),
        ("name,id\nMüster, Bo,1002", "line 2: it has more cells"),
        ('name,id\n"Bo,1002\nCy,1003', "line 2: .* closing quote"),
        ("name,team,Team\nBo,a,b", "two columns for the team"),
        ("team\n" + "x" * 201, "limit of 200"),
        ("team\n" + "x" * 200_000, "line 2 cannot be read"),
        ("id\n" + "\n".join(map(str, range(MAX_STUDENTS + 1))), "limit of 5,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_roster_is_refused_with_its_cause(tmp_path, roster, cause):
    with pytest.raises(InputError, match=f"class.csv: .*{cause}"):
        students_in(tmp_path, roster)


def test_a_missing_roster_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot read it"):
        read_class_list(tmp_path / "nothing.csv")


@pytest.mark.parametrize("name", ["Ü Åse", "Иван Ada", "♠ Éloïse", "李雷", "Zoë Œuvre"])
def test_utf_8_is_never_taken_for_cp1252(tmp_path, name):
    assert [student.name for student in students_in(tmp_path, f"name\n{name}\n")] == [name]


@pytest.mark.parametrize(
    "cell",
    [
        "Default group",
        "Not a member of any group, so unable to make submissions.",
        "Member of more than one group, so unable to make submissions.",
        "Standard-Gruppe",
        "Nicht Mitglied einer Gruppe. Die Abgabe von Aufgaben ist nicht möglich.",
        "Groupe par défaut",
        "Membre d'aucun groupe ; impossible donc de remettre un travail.",
        "No groups",
        "Grupo por defecto",
        *("-", "?", "#N/A", "TBD", "solo", "No team", "Unassigned"),
    ],
)
def test_placeholders_are_no_groups_or_teams(tmp_path, cell):
    assert students_in(tmp_path, f'name,Group\nBo,"{cell}"')[0].groups == ()
    assert students_in(tmp_path, f'name,Team\nBo,"{cell}"')[0].team == ""


def test_a_students_groups_come_from_one_cell_or_from_several_rows(tmp_path):
    roster = 'id,Groups\n1,"Lab A, Team Red"\n2,Lab A\n2,Team Red'
    assert [each.groups for each in students_in(tmp_path, roster)] == [("Lab A", "Team Red")] * 2


def test_headings_in_another_language_can_be_named(tmp_path):
    roster = "Identificador,Nombre completo,Grupo\nParticipante7,Bo Müster,azul"
    with pytest.raises(InputError, match=r"column for the name.*'Identificador,Nombre") as refusal:
        students_in(tmp_path, roster)
    assert "--column name=" in refusal.value.hint
    with pytest.raises(InputError, match="no column 'Equipo', only Identificador, Nombre completo"):
        students_in(tmp_path, roster, name="Nombre completo", team="Equipo")
    (bo,) = students_in(tmp_path, roster, name="nombre completo", team="Grupo")
    assert (bo.name, bo.team) == ("Bo Müster", "azul")
