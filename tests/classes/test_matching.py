import unicodedata

import pytest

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
    assert list(matches(tmp_path, [name]).values()) == [team]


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
        "cup-1-al-ada": "it may be from 'Exampleton, Ada' on line 2: only the end of its name "
        "fits, after 'cup-1-al-'",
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
    assert matches(tmp_path, names) == {label: "red", "marks.csv": NOBODY}


def test_a_wrapper_that_looks_like_a_teams_is_still_a_wrapper(tmp_path):
    names = ["round-1/cup-1/a.py", "round-1/cup-2/a.py"]
    assert matches(tmp_path, names, "team\n1\n2") == {"cup-1": "1", "cup-2": "2"}


def test_letters_with_a_stroke_are_read_as_plain_ones(tmp_path):
    names = ["Lukasz Ostest_7_assignsubmission_file_/bot.py"]
    assert list(matches(tmp_path, names, "name,team\nŁukasz Østest,red").values()) == ["red"]


def test_a_repository_with_a_number_added_is_named_and_not_guessed(tmp_path):
    found = matches(tmp_path, ["hw-ada/bot.py", "hw-bo-1/bot.py"], "login,team\nada,red\nbo,blue")
    assert found["hw-ada"] == "red"
    assert found["hw-bo-1"].endswith("on line 3: a number follows the part that fits")
