import os
import shutil
from pathlib import Path

import pytest

from arena.contest.class_import.download import open_download
from arena.contest.class_import.hand_ins import hand_ins_in
from arena.contest.class_import.staging import stage
from arena.errors import InputError
from arena.execution.runtime import open_runtime
from arena.sandbox.program import Sandbox
from arena.store.home import Home
from tests.support.classes import class_list_of, write_download, zipped

CY, DI = "vanderprobecylee_1003", "testwelldi_1004"


@pytest.fixture(scope="module")
def bot_store(tmp_path_factory):
    with open_runtime(Home(tmp_path_factory.mktemp("home")), Sandbox.NO_PROGRAMS) as runtime:
        yield runtime.bot_store


@pytest.fixture(params=["folder", "zip", "gztar"])
def staged(request, tmp_path, bot_store):
    """The snapshot's files and the notes, for a download that is all one team's."""

    def run(files):
        class_list = class_list_of(tmp_path)
        download = write_download(tmp_path, files)
        if request.param != "folder":
            download = Path(shutil.make_archive(download, request.param, download))
        with open_download(download) as items:
            done = stage(
                hand_ins_in(items, class_list),
                class_list.students[2:],
                bot_store,
                tmp_path / "scratch",
            )
        folder = bot_store.snapshots / done.version
        stored = (path for path in folder.rglob("*") if path.is_file())
        return {str(p.relative_to(folder)): p.read_text() for p in stored}, " ".join(done.notes)

    return run


def canvas(files, sender=DI):
    return {f"{sender}_{500 + at}_{name}": text for at, (name, text) in enumerate(files.items())}


def test_canvas_numbers_are_taken_off_unless_the_code_has_them(staged):
    code = 'import helpers; open("net-2.txt"); open(f"layer-{n}.bin"); open("table.csv")'
    sent = ["helpers-2.py", "net-2-1.txt", "layer-1.bin", "layer-2-1.bin", "table-1 (1).csv"]
    sent += ["more-123e4567-e89b-42d3-a456-426614174000.py", "cards-2031.txt", "a-1.dat", "a-2.dat"]
    files, _ = staged(canvas({"bot-1.py": code, **dict.fromkeys(sent, "")}))
    assert set(files) == {
        *("bot.py", "helpers.py", "net-2.txt", "layer-1.bin", "layer-2.bin", "table.csv"),
        *("more.py", "cards-2031.txt", "a-1.dat", "a-2.dat"),
    }


def test_of_a_file_sent_twice_the_last_upload_is_used_and_that_is_said(staged):
    files, notes = staged({f"{DI}_99_bot-1.py": "# old", f"{DI}_100_bot.py": "# new"})
    assert files == {"bot.py": "# new"}
    assert "'bot.py' came 2 times" in notes


def test_a_java_file_is_named_after_its_class_again(staged):
    source = "public class Player { public static void main(String[] words) {} }"
    assert list(staged(canvas({"Player-3.java": source}))[0]) == ["Player.java"]


def test_reports_are_left_out_and_data_is_not(staged):
    inside = {"bot.py": 'open("report.txt")', "report.txt": "data", "weights.txt": "1"}
    inside |= {"README.md": "see plot.png", "plot.png": "", "docs/Di Testwell.docx": ""}
    archive = zipped({f"Di Testwell/{name}": text for name, text in inside.items()})
    files, notes = staged(canvas({"final-1.zip": archive, "essay.pdf": "", "Write-up.txt": ""}))
    assert set(files) == {"bot.py", "report.txt", "weights.txt"}
    for name in ("essay.pdf", "Write-up.txt", "README.md", "plot.png", "docs/Di Testwell.docx"):
        assert name in notes


def test_a_students_name_is_taken_out_of_files_that_nothing_refers_to(staged):
    sent = {"DiTestwell_bot.py": "import testwell_lib", "testwell_lib.py": "", "dig.py": ""}
    files, notes = staged(canvas({**sent, "Testwell, Di.dat": "", "train_dtestwell.py": ""}))
    assert set(files) == {"bot.py", "testwell_lib.py", "dig.py", "program.dat", "train.py"}
    assert "'testwell_lib.py' keeps its name" in notes


def test_members_who_send_the_same_bot_or_only_a_report_are_one_entry(staged):
    sent = {**canvas({"mine.py": "# same"}), **canvas({"ours-1.py": "# same"}, CY)}
    files, notes = staged({**sent, "green_1003_link.html": "<a>"})
    assert files == {"bot.py": "# same"}
    assert "are the same bot" in notes
    assert "link.html" in notes


def test_members_who_send_different_bots_are_named(staged):
    with pytest.raises(InputError, match=f"'{DI}' and '{CY}' hold different files"):
        staged({**canvas({"bot.py": "# one"}), **canvas({"bot.py": "# other"}, CY)})


def test_a_link_or_online_text_is_no_program(staged):
    with pytest.raises(InputError, match=r"holds no program.*onlinetext\.html"):
        staged({"Di Testwell_7_assignsubmission_onlinetext_/onlinetext.html": "see my site"})


def test_moodles_flat_files_are_joined(staged):
    sent = {f"Di Testwell_7_assignsubmission_file_{name}": "" for name in ("bot.py", "a_b-1.py")}
    assert set(staged(sent)[0]) == {"bot.py", "a_b-1.py"}


def test_a_repositorys_history_and_environment_are_left_out(staged, tmp_path):
    (tmp_path / "download/cup-green/env").mkdir(parents=True)
    os.symlink("nowhere", tmp_path / "download/cup-green/env/python")
    names = ("bot.py", "env/pyvenv.cfg", "env/lib/site.py", ".git/config")
    assert list(staged({f"cup-green/{name}": "" for name in names})[0]) == ["bot.py"]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("8-5 - Di Testwell - May 9, 2031 1102 AM/", "8-5 - Di Testwell - May 9, 2031 405 PM/"),
        (
            "8-5 - Di Testwell - Sep 30, 2031 405 PM - ",
            "8-5 - Di Testwell - Oct 1, 2031 1210 AM - ",
        ),
        ("8-5 - Di Testwell - 9 mai 2031 16h05/", "9-5 - Cy Lee Van der Probe - 1 juin 2031 9h00/"),
        (
            "Cup_dtestwell_attempt_2031-05-09-23-59-01_",
            "Cup_dtestwell_attempt_2031-05-10-00-00-00_",
        ),
        ("20310509_2359_dtestwell/", "20310510_0001_dtestwell/"),
        ("dtestwell/Attempt 9/", "dtestwell/Attempt 10/"),
        ("dtestwell/28.04.2031/", "dtestwell/03.05.2031/"),
        ("attempt-1/dtestwell/", "attempt-2/dtestwell/"),
        ("dtestwell_v9/", "dtestwell_v10/"),
    ],
)
def test_of_several_attempts_the_last_counts(staged, earlier, later):
    sent = {f"{earlier}bot.py": "# old", f"{earlier}more.py": "", f"{later}bot.py": "# new"}
    files, notes = staged(sent)
    assert files == {"bot.py": "# new"}
    assert "a later attempt counts" in notes


def test_a_last_attempt_with_only_a_report_does_not_hide_the_bot(staged):
    folder = "8-5 - Di Testwell - May {}, 2031 405 PM".format
    assert staged({f"{folder(1)}/bot.py": "#", f"{folder(2)}/essay.pdf": ""})[0] == {"bot.py": "#"}


def test_blackboards_files_get_their_names_back_without_its_receipt(staged):
    start = "Cup 1_dtestwell_attempt_2031-05-09-23-59-01"
    sent = [f"{start}.txt", f"{start}_bot.py", f"{start}_2048_cards.txt", "index.html"]
    assert set(staged(dict.fromkeys(sent, ""))[0]) == {"bot.py", "2048_cards.txt"}


def test_loose_files_of_an_unknown_system_are_joined(staged):
    sent = {"cup_dtestwell_77_bot.py": "import lib", "cup_dtestwell_77_lib.py": ""}
    assert set(staged(sent)[0]) == {"bot.py", "lib.py"}


def test_loose_files_that_their_author_named_keep_their_names(staged):
    sent = {"dtestwell_bot.py": "import dtestwell_lib", "dtestwell_lib.py": ""}
    assert set(staged(sent)[0]) == {"bot.py", "dtestwell_lib.py"}


def test_the_teachers_files_in_a_sakai_folder_are_no_part_of_the_bot(staged):
    sent = [
        "Submission attachment(s)/mine.py",
        "Feedback Attachment(s)/solution.py",
        "comments.txt",
    ]
    files, _ = staged({f"Testwell, Di(dtestwell)/{name}": f"# {name}" for name in sent})
    assert list(files.values()) == [f"# {sent[0]}"]
