import csv
import io
import os
import re
import shutil
import signal
import sys
import zipfile
from pathlib import Path

import pytest

from arena.bots.intake import MAX_MB
from tests.support.classes import ROSTER, write_download, zipped
from tests.support.command import PATIENCE, children, descendants, is_alive, wait_until, workers_of
from tests.support.sources import LAST_LEGAL, PLAIN, bot

CLASSES = Path(__file__).resolve().parents[3] / "shared" / "classes"
ADA, BO, DI = "exampletonada_1001_1_bot.py", "müsterbo_LATE_1002_2_bot.py", "testwelldi_1004_3_a.py"
# It never gets ready, so its check lasts until the test ends it.
WAITING = bot(start="time.sleep(200)")


def command(arena, files, roster=ROSTER, limits=""):
    write_download(arena.folder, files)
    arena.write("cup.toml", f'games = ["coch"]\nboards = 1\n{limits}')
    arena.write("class.csv", roster)
    return "import", "download", "--roster", "class.csv", "--tournament", "cup.toml"


def outcomes(arena, *words, status=0):
    rows = csv.DictReader(io.StringIO(arena(*words, "--format", "csv", status=status).stdout))
    return {row["bot"]: row["outcome"] for row in rows}


def reports(arena):
    return {file.stem: file.read_text() for file in (arena.home / "reports").iterdir()}


def stamps(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.parent.name != "locks")
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in files}


def test_a_dry_run_shows_the_matching_and_makes_no_home(arena):
    files = {ADA: "never run", BO: "never run", "strangersam_9_9_\x1b[2J.py": "", "\x1b[2J": ""}
    roster = ROSTER + "=Ed Solo\x1b[2J,1005,ed,"
    done = arena(*command(arena, files, roster), "--dry-run", status=1)
    assert re.search(r"blue +Müster, Bo +müsterbo_1002 +to be checked, late", done.stdout)
    assert re.search(r"entry-\?{8} +=Ed Solo.* nothing handed in", done.stdout)
    assert "strangersam_9: nobody on the roster" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
    assert not arena.home.exists()


@pytest.mark.slow
def test_a_bad_download_is_refused_before_a_home_is_made(arena):
    arena.write("class.csv", ROSTER)
    (arena.folder / "empty").mkdir()
    for download, cause in {
        "missing": "no such file",
        "empty": "holds no files",
        "class.csv": "a download is a folder",
        arena.write("cut.zip", zipped({ADA: PLAIN})[:-30]): "damaged",
        arena.write("out.zip", zipped({f"../{ADA}": PLAIN})): "leads outside",
    }.items():
        assert cause in arena.refusal("import", download, "--roster", "class.csv")
    assert not arena.home.exists()


@pytest.mark.slow
def test_bad_entries_stop_no_other_and_each_team_reads_only_its_own_report(arena):
    teams = ["link", "bomb", "escape", "huge", "crash", "odd", "good", "absent"]
    swelling = io.BytesIO()
    with zipfile.ZipFile(swelling, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("bot.py", bytes(MAX_MB * 2**20 + 1))
    files = {
        "cup-link/bot.py": PLAIN,
        "cup-bomb/bot.zip": swelling.getvalue(),
        "cup-escape/bot.zip": zipped({"../../../bot.py": PLAIN}),
        "cup-huge/bot.py": PLAIN,
        "cup-crash/bot.py": "import json; json.loads('crash-private')",
        "cup-odd/\udcff\n.zip": "no zip",
        "cup-good/bot.py": PLAIN,
        "cup-good/bot.toml": 'name = "crash"\ngames = ["cego"]',
    }
    words = command(arena, files, "\n".join(["team", *teams]))
    os.symlink(arena.folder / "class.csv", arena.folder / "download/cup-link/data.txt")
    os.truncate(arena.folder / "download/cup-huge/bot.py", MAX_MB * 2**20 + 1)
    done = arena(*words, status=1)
    assert "8 teams: 1 entered, 6 failed, 1 nothing handed in." in done.stdout
    assert re.search(r"cup-good +entered, \d warning", done.stdout)
    assert "plays none of the tournament's games" in reports(arena)["good"]
    assert "8/8 " in done.stderr
    assert re.findall(r"(\S+) +(\S+) .*submitted", arena("bots").stdout) == [("good", "good")]
    written = reports(arena)
    causes = ["is a link", "limit of 200 MB", "leads outside", "200 MB", "crash-private", "damaged"]
    for team, cause in zip(teams, [*causes, "entered, version", "nothing"], strict=True):
        assert cause in written[team]
        assert not re.search(rf"\b({'|'.join(set(teams) - {team, 'link'})})-", written[team])
        for folder in (arena.folder, sys.prefix, sys.base_prefix):
            assert f"{folder}/" not in written[team]
    assert "link: 'data.txt' is a link" in done.stdout


@pytest.mark.slow
def test_a_second_run_changes_only_what_changed(arena):
    words = command(arena, {ADA: PLAIN, BO: PLAIN, DI: PLAIN})
    assert set(outcomes(arena, *words).values()) == {"entered"}
    assert "handed in late" in reports(arena)["blue"]
    before = stamps(arena.home)
    for more in ((), ("--dry-run",)):
        assert set(outcomes(arena, *words, *more).values()) == {"unchanged"}
        assert stamps(arena.home) == before

    arena("withdraw", "red")
    arena("submit", arena.write("blue.py", LAST_LEGAL), "--owner", "BLUE", *words[-2:])
    listed = arena("bots").stdout
    arena.write(f"download/{DI}", "broken")
    expected = {"red": "withdrawn", "blue": "superseded", "green": "failed"}
    assert outcomes(arena, *words, status=1) == expected
    assert arena("bots").stdout == listed
    assert "stays entered" in reports(arena)["green"]

    write_download(arena.folder, {ADA: LAST_LEGAL, BO: f"{PLAIN}# more", DI: PLAIN})
    assert outcomes(arena, *words) == {"red": "entered", "blue": "entered", "green": "unchanged"}
    assert "withdrawn" not in arena("bots").stdout
    assert "was uploaded or submitted" in reports(arena)["blue"]
    assert reports(arena)["green"].encode() == before[arena.home / "reports/green.txt"][1]

    arena.write("class.csv", ROSTER.replace("blue", "navy"))
    assert "for teams not on this roster: blue." in arena(*words, "--dry-run").stderr


@pytest.mark.slow
def test_other_limits_have_an_entry_checked_again(arena):
    files = {ADA: bot(start="time.sleep(0.2)")}
    assert outcomes(arena, *command(arena, files))["red"] == "entered"
    words = command(arena, files, limits="limits.start_seconds = 0.05")
    assert outcomes(arena, *words, status=1)["red"] == "failed"


@pytest.mark.slow
def test_with_no_teams_no_student_is_named_in_the_home_the_site_or_the_export(arena):
    roster = 'name,id,login\n"Exampleton, Ada",918273645,adalogin\n"=Müster, Bo",918273646,bologin'
    files = {
        "exampletonada_918273645_1_Ada Exampleton.py": bot(start="say(__file__)"),
        "müsterbo_918273646_2_bologin.zip": zipped(
            {"Bo Müster/muster_bot.py": PLAIN, "Bo Müster/a.dat": ""}
        ),
    }
    words = command(arena, files, roster)
    sheet = arena(*words, "--format", "csv").stdout
    assert '"\'=Müster, Bo",918273646,bologin,,entry-' in sheet
    assert list(outcomes(arena, *words, "--dry-run")) == re.findall(r"entry-\w+", sheet)
    arena("run", "cup.toml")
    arena("report", "--out", "site")
    shutil.rmtree(arena.home / "reports")  # Each is for its own team.
    stored = {**stamps(arena.home), **stamps(arena.folder / "site")}
    texts = [f"{path} {content.decode(errors='replace')}" for path, (_, content) in stored.items()]
    texts += [arena("export").stdout, arena("logs", re.search(r"entry-\w+", sheet)[0]).stdout]
    assert "bot.py" in texts[-1]
    for text in texts:
        assert not re.search("exampleton|m[uü]ster|91827364|(ada|bo)login", text, re.I), text[:200]


def start_waiting(arena):
    """The command, once red is entered and blue's check has started something."""
    words = command(
        arena, {ADA: PLAIN, BO: WAITING, DI: PLAIN}, limits="limits.start_seconds = 200"
    )
    process = arena.start(*words, "--workers", 1)
    assert any("red: entered" in line for line in process.stderr)
    wait_until(lambda: any(map(children, workers_of(process.pid))))
    return process, words


@pytest.mark.slow
def test_a_worker_that_dies_fails_only_its_entry(arena):
    process, _ = start_waiting(arena)
    os.kill(wait_until(lambda: workers_of(process.pid))[0], signal.SIGKILL)
    output = process.communicate(timeout=PATIENCE)[0]
    assert "blue: its worker died" in output
    assert "2 entered, 1 failed" in output
    assert "The bot is not to blame" in reports(arena)["blue"]


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interruption_leaves_no_process_and_loses_no_entry(arena, number):
    process, words = start_waiting(arena)
    started = descendants(process.pid)
    os.killpg(process.pid, number)
    assert "Traceback" not in process.communicate(timeout=PATIENCE)[1]
    assert process.returncode in (130, -signal.SIGKILL)
    wait_until(lambda: not any(map(is_alive, started)))
    assert outcomes(arena, *words, "--dry-run") == {
        "red": "unchanged",
        "blue": "to be checked",
        "green": "to be checked",
    }


@pytest.mark.slow
@pytest.mark.outside_files
@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize("system", ["canvas", "moodle", "repos"])
def test_the_sample_class_enters_as_it_is(arena, system, as_zip):
    if not CLASSES.is_dir():
        pytest.skip("the sample class is not in ../shared/classes")
    download = CLASSES / system
    if as_zip:
        download = shutil.make_archive(arena.folder / system, "zip", download)
    arena.write("cup.toml", 'games = ["coch"]')
    words = ("import", download, "--roster", CLASSES / "roster.csv", "--tournament", "cup.toml")
    entered = {f"team-{number}": "entered" for number in range(1, 5)}
    assert outcomes(arena, *words) == {**entered, "team-5": "nothing handed in"}
    assert ("handed in late" in reports(arena)["team-2"]) == (system == "canvas")


@pytest.mark.slow
def test_every_sheet_keeps_what_the_school_knows_a_student_by(arena):
    roster = "identifier,github_username,github_id,name\ns1002,bm2004,112,B.\ns1003,,,"
    words = command(arena, {"cup-bm2004/bot.py": PLAIN}, roster, 'baselines = ["random"]')
    sheets = [arena(*words, "--format", "csv"), arena("invite", *words[2:4])]
    arena("run", "cup.toml")
    sheets += [arena("grades", *words[2:4], "--format", style) for style in ("teams", "students")]
    sheets += [arena("feedback", *words[2:4], "--out", "pages", "--seconds", 0)]
    for sheet in sheets:
        rows = csv.DictReader(io.StringIO(sheet.stdout))
        assert [row.get("identifier") or row["identifiers"] for row in rows] == ["s1002", "s1003"]


def test_students_who_may_be_in_teams_are_warned_of(arena):
    gradebook = 'Student,ID,Section\n"Exampleton, Ada",1001,A\n"Müster, Bo",1002,A'
    files = {"teamred_1001_5_bot.py": "", "msterbo_1002_6_bot.py": ""}
    warning = arena(*command(arena, files, gradebook), "--dry-run").stderr
    assert "a team's files, but the roster has no such group: teamred_1001. " in warning
    words = command(arena, files, "id,Group\n1001,A\n1002,A")
    assert "their students count alone: A." in arena(*words, "--dry-run").stderr
    assert "count alone" not in arena(*words, "--dry-run", "--teams", "none").stderr
