import unicodedata

import pytest

from arena.errors import InputError
from tests.support.classes import matches

NOBODY = "nobody on the roster fits it"
NAMESAKES = "name,id,team\nAda Exampleton,1001,red\nAda Exampleton,1002,blue"


def test_canvas_files_are_joined_by_student(tmp_path):
    names = [
        "exampletonada_1001_501_bot.py",
        "exampletonada_1001_502_12_34_data.txt",
        "msterbo_LATE_1002_503_bot-1.py",
        "van_der_probe--cy-late_1003_link.html",
        "strangersam_1999_504_bot.py",
        "LATE_anon_aB3dE_505_bot.py",
    ]
    assert matches(tmp_path, names) == {
        "exampletonada_1001": "red",
        "msterbo_1002": "blue, late",
        "van_der_probe--cy_1003": "green, late",
        "strangersam_1999": NOBODY,
        "anon_aB3dE": f"{NOBODY}, late",
    }


@pytest.mark.parametrize("roster", ["team\ncrew_1\ncrew", "id,team\n1001,crew_1\n1002,crew"])
def test_a_canvas_group_may_end_in_a_number(tmp_path, roster):
    names = ["crew_1_1001_501_bot.py", "crew_1002_502_7_bot.py"]
    assert matches(tmp_path, names, roster) == {"crew_1_1001": "crew_1", "crew_1002": "crew"}


def test_canvas_goes_by_name_if_the_ids_are_the_schools_own(tmp_path):
    found = matches(tmp_path, ["exampletonada_77_501_bot.py", "müsterbo_78_502_bot.py"])
    assert found == {"exampletonada_77": "red", "müsterbo_78": "blue"}


def test_a_name_and_an_id_that_disagree_are_not_guessed_at(tmp_path):
    names = ["exampletonada_1002_1_a.py", "müsterbo_77_2_a.py", "testwelldi_1004_3_a.py"]
    assert matches(tmp_path, names) == {
        "exampletonada_1002": "it may be from 'Exampleton, Ada' on line 2 or "
        "'Müster, Bo' on line 3",
        "müsterbo_77": "it may be from 'Müster, Bo' on line 3: its name fits, but not its id",
        "testwelldi_1004": "green",
    }


def test_namesakes_are_told_apart_by_id_or_else_named(tmp_path):
    names = ["exampletonada_1002_5_bot.py", "Ada Exampleton_1001_assignsubmission_file_/bot.py"]
    assert matches(tmp_path, names, NAMESAKES) == {
        "exampletonada_1002": "blue",
        "Ada Exampleton_1001": "it may be from 'Ada Exampleton' on line 2 or "
        "'Ada Exampleton' on line 3",
    }


@pytest.mark.parametrize(
    ("name", "team"),
    [
        ("Ada Exampleton_1002_assignsubmission_file_/bot.py", "red"),
        ("Exampleton Ada_7_assignsubmission_file/src/bot.py", "red"),
        (unicodedata.normalize("NFD", "Bo MÜSTER_7_assignsubmission_file_bot.py"), "blue"),
        ("Cy Lee Van der Probe_7_assignsubmission_onlinetext_/onlinetext.html", "green"),
        ("Green_7_assignsubmission_file/bot.py", "green"),
        ("Lab-2-Di Testwell_7_assignsubmission_file_/bot.py", "green"),
        ("green-_7_assignsubmission_file_/bot.py", "green"),
        ("Participant_1001_assignsubmission_file_/bot.py", NOBODY),
        ("Default group_assignsubmission_file/ada.py", NOBODY),
    ],
)
def test_moodle_goes_by_name_or_group_and_never_by_id(tmp_path, name, team):
    beside = "Lab-1-Di Testwell_9" if name.startswith("Lab") else "Di Testwell_9"
    found = matches(tmp_path, [name, f"{beside}_assignsubmission_file/a.py"])
    assert found.pop(beside) == "green"
    assert list(found.values()) == [team]


def test_moodles_worksheet_tells_namesakes_and_the_anonymous_apart(tmp_path):
    roster = 'Identifier,"Full name"\nTeilnehmer/in71,Bo Müster\nTeilnehmer/in72,Bo Müster'
    names = [f"{who}_assignsubmission_file/a.py" for who in ("Bo Müster_72", "Teilnehmerin_71")]
    assert matches(tmp_path, names, roster) == {
        "Bo Müster_72": "line 3",
        "Teilnehmerin_71": "line 2",
    }


def test_repositories_share_a_prefix_that_settles_a_login_within_another(tmp_path):
    names = ["cup-1-ada/a.py", "cup-1-Jo-Ada/a.py", "cup-1-green-main.zip", "cup-1-al-ada/a.py"]
    assert matches(tmp_path, [*names, "cup-1-nevada/a.py", "cyprobe.py"]) == {
        "cup-1-ada": "red",
        "cup-1-Jo-Ada": "blue",
        "cup-1-green-main.zip": "green",
        "cup-1-al-ada": "it may be from 'Exampleton, Ada' on line 2: only a part of its name fits",
        "cup-1-nevada": NOBODY,
        "cyprobe.py": "green",
    }


def test_a_repository_with_nothing_to_settle_it_is_not_guessed_at(tmp_path):
    assert "line 2 or 'Müster, Bo'" in matches(tmp_path, ["cup-jo-ada/a.py"])["cup-jo-ada"]
    assert matches(tmp_path, ["jo-ada/a.py"]) == {"jo-ada": "blue"}


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("exampletonada_1001_501_bot.py", "exampletonada_1001"),
        ("Ada Exampleton_7_assignsubmission_file_/bot.py", "Ada Exampleton_7"),
        ("cup-ada/src/bot.py", "cup-ada"),
    ],
)
def test_wrapper_folders_are_looked_into(tmp_path, name, label):
    names = [f"term/cup/{name}", f"__MACOSX/term/cup/{name}", "term/.DS_Store", "term/marks.csv"]
    assert matches(tmp_path, names) == {label: "red"}


def test_a_wrapper_that_looks_like_a_teams_is_still_a_wrapper(tmp_path):
    names = ["round-1/cup-1/a.py", "round-1/cup-2/a.py"]
    assert matches(tmp_path, names, "team\n1\n2") == {"cup-1": "1", "cup-2": "2"}


def test_letters_with_a_stroke_are_read_as_plain_ones(tmp_path):
    names = ["Lukasz Ostest_7_assignsubmission_file_/bot.py"]
    assert list(matches(tmp_path, names, "name,team\nŁukasz Østest,red").values()) == ["red"]


def test_a_repository_with_a_number_added_is_named_and_not_guessed(tmp_path):
    found = matches(tmp_path, ["hw-ada/bot.py", "hw-bo-1/bot.py"], "login,team\nada,red\nbo,blue")
    assert found["hw-ada"] == "red"
    assert found["hw-bo-1"].endswith("on line 3: only a part of its name fits")


@pytest.mark.parametrize(
    "pattern",
    [
        "{n}-5501 - {first} {last} - May 30, 2031 405 PM/bot.py",
        "{n}-1001 - {login} {first} {last} - May 30, 2031 405 PM - bot.py",
        "Bot 1_{login}_attempt_2031-05-30-16-05-00_bot.py",
        "Bot_{id}_attempt_2031-05-30-16-05-00_beats_ada.py",
        "Cup/Abgaben/{last}_{first}_{login}_{n}/bot.py",
        "Cup/{last}, {first}({login})/Submission attachment(s)/bot.py",
        "export/section {n}/2031-05-30/{id}/bot.py",
        "{n}_00{id}.zip",
        "{login}@school.example/bot.py",
        "hw1_{first}{last}_final.py",
        "cyprobe-{login}/bot.py",
        "cyprobe/{login}/bot.py",
    ],
)
def test_a_path_that_holds_a_name_login_or_id_is_that_students_in_any_system(tmp_path, pattern):
    people = [("Ada", "Exampleton", "ada", 1001), ("Bo", "Muester", "jo-ada", 1002)]
    people += [("Di", "Testwell", "dtestwell", 1004)]
    names = [
        pattern.format(first=first, last=last, login=login, id=number, n=5000 - number)
        for first, last, login, number in people
    ]
    assert list(matches(tmp_path, [*names, "index.html"]).values()) == ["red", "blue", "green"]


def test_a_systems_own_number_that_equals_an_id_names_nobody(tmp_path):
    names = ["Exampleton_Ada_1002/a.py", "Testwell_Di_77/a.py", "Stranger_Sam_1003/a.py"]
    assert list(matches(tmp_path, names).values()) == ["red", "green", NOBODY]


def test_nobody_hands_in_for_another_by_the_names_of_their_own_files(tmp_path):
    names = ["cup-dtestwell/ada/bot.py", "cup-dtestwell/jo-ada/bot.py", "cup-sam/ada/bot.py"]
    assert matches(tmp_path, names) == {"cup-dtestwell": "green", "cup-sam": NOBODY}


@pytest.mark.parametrize(
    ("pattern", "stranger"),
    [
        ("{name}_7_assignsubmission_file/a.py", "Ada Stranger"),
        ("{name}_7_assignsubmission_file/a.py", "Sam Green"),
        ("{name}_7_assignsubmission_file/a.py", "Mary Ada Exampleton"),
        ("{name}_7_assignsubmission_file/a.py", "Ada Exampleton López"),
        (
            "Bot_{login}_attempt_2031-05-02-10-00-00_a.py",
            "Bot_mary-ada.exampleton_attempt_2031-05-03-10-00-00",
        ),
        ("Bot_{login}_attempt_2031-05-02-10-00-00_a.py", "Bot_ada.2_attempt_2031-05-03-10-00-00"),
        ("{name}({login})/a.py", "Ada Exampleton(ada9)"),
        ("{name}_{login}_77/a.py", "Smith_Ada_asmith_78"),
    ],
)
def test_a_stranger_whose_name_holds_a_students_is_not_taken_for_them(tmp_path, pattern, stranger):
    people = [("Cy Lee Van der Probe", "cyprobe"), ("Di Testwell", "dtestwell")]
    names = [pattern.format(name=name, login=login) for name, login in people]
    own = (
        pattern.format(name=stranger, login="") if "assign" in pattern else stranger + pattern[-5:]
    )
    *students, last = matches(tmp_path, [*names, own]).values()
    assert students == ["green", "green"]
    assert last.endswith("only a part of its name fits")


def test_a_strangers_one_subfolder_is_no_hand_in_but_a_folder_of_late_ones_is(tmp_path):
    names = ["dtestwell/a.py", "zed/ada/a.py", "late/jo-ada/a.py", "cyprobe_final_v2.zip"]
    assert matches(tmp_path, names) == {
        "dtestwell": "green",
        "zed": NOBODY,
        "jo-ada": "blue",
        "cyprobe_final_v2.zip": "green",
    }


def test_a_layout_that_fits_nobody_is_called_unknown(tmp_path):
    with pytest.raises(InputError, match=r"layout is unknown.* 90001, 90002") as refusal:
        matches(tmp_path, ["export/90001/bot.py", "export/90002/bot.py"])
    assert "roster" not in str(refusal.value)


def test_a_known_layout_that_fits_nobody_names_the_missing_column(tmp_path):
    with pytest.raises(InputError, match=r"from Moodle.*no column for the name") as refusal:
        matches(tmp_path, ["Bo Müster_7_assignsubmission_file/a.py"], "Nome,Email\nBo Müster,b@c.d")
    assert "--column name=" in refusal.value.hint


GRADESCOPE = """\
submission_1:
  :submitters:
  - :name: Somebody Else
    :sid: '01001'
    :email: ada@example.org
  - :name: Bo Müster
    :sid:
  :created_at: 2031-05-30 16:05:00.000000000 Z
  :results: !ruby/object:Results {score: 1}
submission_2:
  :submitters:
  - :name: Di Testwell
submission_3:
  :submitters:
  - :name: Sam Stranger
submission_4:
  :submitters:
  - :name: Di Testwell
    :sid: '7777'
"""


def test_gradescopes_file_says_whose_each_folder_is_and_who_worked_together(tmp_path):
    files = {f"export/submission_{number}/bot.py": "" for number in (1, 2, 3, 4)}
    roster = "name,id\nAda Exampleton,1001\nBo Müster,1002\nDi Testwell,1004"
    assert matches(tmp_path, {**files, "export/submission_metadata.yml": GRADESCOPE}, roster) == {
        "submission_1 (Somebody Else, Bo Müster)": "line 2 and line 3",
        "submission_2 (Di Testwell)": "line 4",
        "submission_3 (Sam Stranger)": NOBODY,
        "submission_4 (Di Testwell)": "it may be from 'Di Testwell' on line 4: its name fits, "
        "but not its id",
    }
    for damaged in ("[" * 5000, "- a list", "a: {"):
        with pytest.raises(InputError, match=r"submission_metadata\.yml: it is damaged"):
            matches(tmp_path, {**files, "export/submission_metadata.yml": damaged}, roster)


GROUPS = """\
name,Groups
Ada Exampleton,"Lab A, Red"
Bo Müster,"Lab B, Red"
Cy Probe,"Lab A, Black, White"
"""


@pytest.mark.parametrize(
    ("files", "teams"),
    [
        ({"Red_5_assignsubmission_file/a.py": ""}, ["Red"]),
        ({"Red/ada.py": "", "Red/lib/b.py": ""}, ["Red"]),
        ({"Red-Ada Exampleton/a.py": "1", "Red-Bo Müster/a.py": "1"}, ["Red", "Red"]),
        ({"Lab A-Ada Exampleton/a.py": "1", "Lab A-Cy Probe/a.py": "22"}, ["line 2", "line 4"]),
        ({"Lab A/Ada Exampleton/a.py": "1", "Lab B/Bo Müster.py": "1"}, ["line 2", "line 3"]),
        ({"Ada Exampleton/a.py": "", "Cy Probe/a.py": ""}, ["line 2", "line 4"]),
        (
            {"Team 7/Müster_Bo_5/a.py": "", "Team 7/Probe_Cy_6/a.py": ""},
            ["line 3 and line 4"],
        ),
    ],
)
def test_a_group_is_a_team_only_where_the_download_bears_that_out(tmp_path, files, teams):
    assert list(matches(tmp_path, files, GROUPS).values()) == teams


def test_a_groups_name_may_hold_a_comma(tmp_path):
    roster = 'name,Group\nAda Exampleton,"Black, White"\nBo Müster,"Black, White"'
    found = matches(tmp_path, ["Black, White_5_assignsubmission_file/a.py"], roster)
    assert found == {"Black, White_5": "Black, White"}
