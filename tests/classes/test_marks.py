import csv
import io

import pytest
from msgspec.structs import replace

from arena.contest.gradebooks import for_canvas, for_moodle
from arena.contest.grades import Grade, Status
from arena.contest.marking import Mark, Marker
from arena.errors import InputError
from arena.records.settings import Pins, Tournament
from arena.records.standings import Ranking, Row
from arena.tournament.file import read_tournament
from tests.support.classes import class_list_of

FILE = """\
baselines = ["random", "heuristic"]
[marks]
entered = 40
beats = { Random = 70, heuristic = 85 }
bonus = 10
"""


def file_of(tmp_path, text):
    (tmp_path / "cup.toml").write_text(text)
    return read_tournament(tmp_path / "cup.toml")


def marks_for(tmp_path, grades, played=("random", "heuristic"), level=()):
    """Each bot is clearly ahead of all in later groups, but for the `level` pairs of groups."""
    rows = sorted((grade.row for grade in grades if grade.row), key=lambda row: row.group)
    ahead = [
        bytes(
            [
                sum(
                    (a.group < b.group and (a.group, b.group) not in level) << at
                    for at, b in enumerate(rows)
                )
            ]
        )
        for a in rows
    ]
    file = file_of(tmp_path, FILE)
    tournament = Tournament("cup", b"", replace(file.settings, baselines=played), (), Pins())
    marker = Marker(file.marks, tournament, Ranking(rows, [], ahead=ahead), grades)
    return [marker.mark(grade) for grade in grades]


def ranked(group, *beats):
    row = Row(1, (1, 1), "bot", "", 0, 0, 0, 9, 0, 0, 0, None, None, False, 0, group)
    return Grade("", Status.RANKED, row=row, beats=beats)


def test_the_highest_mark_applies_and_the_bonus_falls_by_the_groups_that_have_teams(tmp_path):
    grades = [
        ranked(1, "random", "heuristic"),
        ranked(3, "random"),
        ranked(3),
        ranked(4),
        ranked(7),
    ]
    marks = marks_for(tmp_path, grades)
    assert [mark.text for mark in marks] == ["95", "76.67", "46.67", "43.33", "40"]
    assert marks[1].reason.startswith("70 for beating random. A bonus of 6.67")
    assert [mark.text for mark in marks_for(tmp_path, [ranked(2), ranked(2)])] == ["50", "50"]


def test_teams_that_only_a_baseline_divides_get_the_same_bonus(tmp_path):
    grades = [ranked(1), ranked(2), ranked(3), ranked(4)]
    marks = marks_for(tmp_path, grades, level={(2, 3), (3, 4)})
    assert [mark.text for mark in marks] == ["50", "45", "45", "40"]
    assert "3 bands by strength, and this team is in band 2," in marks[2].reason


def test_each_owner_with_no_rank_has_a_mark_or_a_reason_for_none(tmp_path):
    others = [each for each in Status if each not in (Status.RANKED, Status.DISQUALIFIED)]
    grades = [Grade("", status) for status in others] + [
        ranked(1)._replace(disqualification="Copied.")
    ]
    *marks, disqualified = marks_for(tmp_path, grades)
    assert disqualified == (0, "Disqualified: Copied.")
    by_status = dict(zip(others, marks, strict=True))
    zero = {Status.NOTHING, Status.REFUSED, Status.WITHDRAWN}
    assert {status for status in others if by_status[status].text == "0"} == zero
    assert {status for status in others if not by_status[status].text} == {
        Status.QUEUED,
        Status.UNCLEAR,
    }
    assert all(mark.reason for mark in marks)


def test_a_mark_for_a_baseline_that_did_not_play_is_refused(tmp_path):
    with pytest.raises(InputError, match="'heuristic', which was not a baseline"):
        marks_for(tmp_path, [], played=("random",))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("heuristic = 85", "heuristik = 85", "marks.beats.heuristik: .*Did you mean 'heuristic'"),
        ("= 40", '= "40"', "marks.entered: expected a number"),
        ("= 10", "= nan", "marks.bonus: expected a number"),
        ("{ Random = 70, heuristic = 85 }", "70", "a mark for each baseline"),
        ('baselines = ["random", "heuristic"]', "", "it needs baselines"),
        ("[marks]", "", r"entered: this key belongs under a \[marks\] line"),
    ],
)
def test_bad_marks_are_refused_with_their_key(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=cause):
        file_of(tmp_path, FILE.replace(old, new))


def filled(tmp_path, system, roster, heading=None):
    """The sheet's lines with 72.5 for each student, and its warnings."""
    class_list = class_list_of(tmp_path, roster)
    book = system(class_list, dict.fromkeys(class_list.students, Mark(72.5, "")), heading, "cup")
    text = io.StringIO()
    csv.writer(text).writerows([book.header, *book.rows])
    return text.getvalue().splitlines(), " ".join(book.warnings)


CANVAS = """\
LastName,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Section,Notes,Quiz (1),Bot (2),Sum
    Points Possible,,,,,,,,5.00,10.00,(read only)
Müster,Bo,1002,s2,bo,x,A,shy,4,,80
"""


def test_canvas_gets_its_identifying_columns_and_one_assignment(tmp_path):
    start = "LastName,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Section"
    lines, warning = filled(tmp_path, for_canvas, CANVAS, "bot")
    assert lines == [
        f"{start},Bot (2)",
        "    Points Possible,,,,,,,10.00",
        "Müster,Bo,1002,s2,bo,x,A,72.5",
    ]
    assert "maximum is 10.00" in warning
    assert filled(tmp_path, for_canvas, CANVAS, "Cup")[0] == [f"{start},Cup", lines[-1]]


@pytest.mark.parametrize("roster", [CANVAS, CANVAS.replace("Bot (2)", "Current Score")])
def test_canvas_is_never_given_marks_for_an_assignment_that_may_be_another(tmp_path, roster):
    with pytest.raises(InputError, match=r"which assignment.*Quiz \(1\)"):
        filled(tmp_path, for_canvas, roster)


def test_canvas_sheet_can_be_made_from_its_export_of_groups_and_from_no_other(tmp_path):
    roster = "name,canvas_user_id,user_id,login_id,sections,group_name\nBo,1002,s2,bo,A,red"
    assert filled(tmp_path, for_canvas, roster)[0] == [
        "Student,ID,SIS User ID,SIS Login ID,Section,cup",
        "Bo,1002,s2,bo,A,72.5",
    ]
    with pytest.raises(InputError, match="not Canvas's"):
        filled(tmp_path, for_canvas, "name,id\nBo,1002")


def test_moodle_gets_its_own_decimal_mark_and_nothing_that_it_would_skip(tmp_path):
    roster = 'Identifiant;Nom complet;Note;Note maximale\nParticipant7;Bo;;"100,00"'
    lines, warning = filled(tmp_path, for_moodle, roster)
    assert lines[1] == 'Participant7,Bo,"72,5","100,00"'
    assert "Dernière modification (note)" in warning
    with pytest.raises(InputError, match="maximum is 20,00"):
        filled(tmp_path, for_moodle, roster.replace("100", "20"))


def test_moodles_other_sheets_get_a_new_column_or_the_one_that_is_named(tmp_path):
    participants = "First name,Last name,Email address\nBo,Müster,bo@example.org"
    assert filled(tmp_path, for_moodle, participants)[0][1] == "Bo,Müster,bo@example.org,72.5"
    worksheet = "Identificativo,Email,Valutazione\nPartecipante 7,bo@example.org,"
    with pytest.raises(InputError, match="no column for the mark"):
        filled(tmp_path, for_moodle, worksheet)
    assert filled(tmp_path, for_moodle, worksheet, "valutazione")[0][1].endswith("org,72.5")
    with pytest.raises(InputError, match="maximum is 10,00"):
        filled(
            tmp_path, for_moodle, worksheet.replace("\n", ",Massima\n") + ',"10,00"', "valutazione"
        )
