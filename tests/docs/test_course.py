"""Follows the course guide: by uploads to the site, through Canvas and through Moodle."""

import csv
import io
import re
import shutil
import sys

import pytest

from arena.bundled import bundled_bots
from tests.support.classes import zipped
from tests.support.command import wait_until
from tests.support.manual import ROOT, blocks, shell
from tests.support.sources import PLAIN, at_request
from tests.web.homes import curl, serving

pytestmark = pytest.mark.slow

GUIDE = "docs/course.md"
STRONG = {file.name: file.read_text() for file in bundled_bots()["heuristic"].glob("*.py")}
CRASHING = at_request(400, "raise KeyError('blue-private')")

SET_UP, SITE, IMPORT = "1. Set up", "Through the site", "Through a course system"
TERM, FINAL, MARKS = "3. During the term", "4. Play the final", "5. Give the marks"
CANVAS, MOODLE = "For Canvas", "For Moodle"
PUBLISH, NEXT_YEAR, HOSTING = "6. Publish the results", "Next year", "Hosting"


def commands(*headings):
    return "".join(block for heading in headings for block in blocks(GUIDE, "sh", heading))


def shortened(script, time=""):
    return script.replace("--for 8h", time).replace("--out feedback", "--seconds 1 --out feedback")


def follow(arena, system, settings, status=0):
    """Import a class, and play a short, seeded final. Return the gradebook and the pages."""
    arena.write("contest.toml", f"seed = 1\n{settings}\n" + blocks(GUIDE, "toml")[0])
    dry_run, real = commands(IMPORT).splitlines()
    shell(arena, dry_run)
    shell(arena, real, status)
    shell(arena, shortened(commands(FINAL, MARKS, system)))
    pages = {
        row["owner"]: read(arena, f"feedback/{row['file']}") for row in rows(arena, "mail.csv")
    }
    return read(arena, "marks.csv"), pages


def read(arena, name):
    return (arena.folder / name).read_text(encoding="utf-8")


def rows(arena, name):
    return list(csv.DictReader(io.StringIO(read(arena, name).removeprefix("\ufeff"))))


def text_of(page):
    return " ".join(re.sub(r"<style>.*</style>|<[^>]*>", " ", page, flags=re.S).split())


def test_a_canvas_class(arena):
    files = {"teamred_1001_51_bot.zip": zipped(STRONG), "teamblue_LATE_1003_52_bot-1.py": CRASHING}
    arena.write("submissions.zip", zipped(files))
    arena.write(
        "class.csv",
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        '"Exampleton, Ada",1001,s1,ada,A,Team Red,7,\n"Müster, Bo",1002,s2,bo,A,Team Red,7,\n'
        '"Probe, Cy",1003,s3,cy,B,Team Blue,8,\n"Testwell, Di",1004,s4,di,B,,,\n',
    )
    arena.write(
        "gradebook.csv",
        "Student,ID,SIS User ID,SIS Login ID,Section,Bot (77),Current Score\n"
        ",,,,,Manual Posting,\n    Points Possible,,,,,100.00,(read only)\n"
        '"Exampleton, Ada",1001,s1,ada,A,,\n"Müster, Bo",1002,s2,bo,A,,\n'
        '"Probe, Cy",1003,s3,cy,B,,\n'
        f'"Testwell, Di",1004,s4,di,B,,\n"Student, Test",1099,,{"0a" * 20},A,,\n',
    )
    marks, pages = follow(arena, CANVAS, 'games = ["coinche"]')
    assert marks.splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Bot (77)",
        "    Points Possible,,,,,100.00",
        '"Exampleton, Ada",1001,s1,ada,A,85',
        '"Müster, Bo",1002,s2,bo,A,85',
        '"Probe, Cy",1003,s3,cy,B,70',
        '"Testwell, Di",1004,s4,di,B,0',
    ]
    red, blue, absent = map(text_of, pages.values())
    assert "Mark 85" in red
    assert "70 for beating random." in red
    assert "A bonus of 15" in red
    for part in ("By opponent", "Team-Blue", "Contracts", "was compared with"):
        assert part in red
    assert re.search(r"crash in Coinche.*KeyError: &#39;blue-private", blue)
    assert "Nothing was handed in." in absent
    assert "blue-private" not in red + absent
    assert "identical" not in red
    for page in pages.values():
        assert not re.search(r"\b(src|href)=|url\(|Exampleton|Müster|Probe", page)
        assert all(str(folder) not in page for folder in (arena.folder, sys.prefix))

    # The marks are no part of the plan.
    arena.write("final.toml", read(arena, "final.toml").replace("random = 70", "random = 71.5"))
    arena.write(
        "again.csv", arena("grades", "--roster", "class.csv", "--format", "students").stdout
    )
    found = [(row["identifier"], row["team"], row["mark"]) for row in rows(arena, "again.csv")]
    assert found[2:] == [("s3", "Team Blue", "71.5"), ("s4", "", "0")]


def test_a_moodle_class(arena):
    files = {f"Team Rot_5_assignsubmission_file/{name}": text for name, text in STRONG.items()}
    files["Team Blau_6_assignsubmission_file/bot.py"] = PLAIN
    files["Team Grün_7_assignsubmission_file/bot.py"] = "import nowhere"
    arena.write("submissions.zip", zipped(files))
    header = (
        "ID,Vollständiger Name,E-Mail-Adresse,Gruppe,Bewertung,Bestwertung,"
        "Zuletzt geändert (Bewertung),Feedback als Kommentar"
    )
    lines = [
        'Teilnehmer/in71,Ada Exampleton,ada@example.org,Team Rot,{},"100,00",-,"- gut\r\n- kurz"',
        'Teilnehmer/in72,Bo Müster,bo@example.org,Team Blau,{},"100,00",-,',
        'Teilnehmer/in73,Cy Probe,cy@example.org,Team Grün,{},"100,00",-,{}',
        'Teilnehmer/in74,Di Testwell,di@example.org,Standard-Gruppe,{},"100,00",-,{}',
    ]
    sheet = "\r\n".join([f"\ufeff{header}", *lines, ""])
    arena.write("class.csv", sheet.format(*[""] * 6))
    marks, pages = follow(arena, MOODLE, 'games = ["coch"]', status=1)
    filled = (85, 40, 0, "What was handed in did not pass its check.", 0, "Nothing was handed in.")
    assert marks == sheet.format(*filled).replace("\r\n", "\n")
    assert "No module named" in pages["Team Grün"]
    assert rows(arena, "mail.csv")[0]["emails"] == "ada@example.org"


@pytest.mark.needs("curl")
def test_a_term_on_the_site_and_the_next_year(arena):
    arena.folder = arena.folder / "2031"
    # The guide's dates must stay in the future.
    arena.write(
        "contest.toml", 'games = ["coch"]\n' + blocks(GUIDE, "toml")[0].replace("2031", "2131")
    )
    arena.write("class.csv", blocks(GUIDE, "csv")[0])
    invitation, server = commands(SITE).splitlines()
    assert "The sandbox works on this host." in shell(arena, commands(SET_UP) + invitation)
    _, address = serving(arena, *server.split()[2:], "--workers", 1)
    tokens = {row["owner"]: row["token"] for row in rows(arena, "tokens.csv")}

    # The students follow their own page.
    upload, report, trial = blocks("docs/bots.md", "sh", "Uploading to a contest")[0].splitlines()
    arena.environment |= {"SITE": address.rstrip("/"), "no_proxy": "*"}
    shell(arena, "arena new starter")
    for owner, source in ("red", read(arena, "starter/bot.py")), ("blue", PLAIN):
        arena.write("bot.py", source)
        arena.environment["TOKEN"] = tokens[owner]
        shell(arena, upload)
        wait_until(lambda: "accepted" in shell(arena, report))
    assert "Queued" in shell(arena, trial)

    shell(arena, commands(TERM).replace("2031", "2131"))
    arena.write("class.csv", read(arena, "class.csv").replace("blue", "navy"))
    assert "revoked" in curl(tokens["red"], f"{address}upload")
    assert rows(arena, "late.csv") == []
    assert "navy" in arena("--home", "../backup-week-7", "bots").stdout

    printed = shell(arena, shortened(commands(FINAL, MARKS, PUBLISH), "--for 30s"))
    found = [(row["name"], row["team"], row["status"]) for row in rows(arena, "grades.csv")]
    assert sorted(found) == [
        ("Ada Exampleton", "red", "ranked"),
        ("Bo Muster", "red", "ranked"),
        ("Cy Probe", "navy", "ranked"),
    ]
    assert all(float(row["mark"]) >= 40 for row in rows(arena, "grades.csv"))
    assert "navy" in curl("", f"{address}t/final/index.html")
    secret = re.findall(r"^[0-9a-f]{64}$", printed, re.M)[-1]
    assert "verified" in arena("verify", "final.jsonl", "--secret", secret).stderr

    shell(arena, commands(NEXT_YEAR) + "cp ../2031/class.csv .\n" + invitation)
    assert {row["owner"] for row in rows(arena, "../2032/tokens.csv")} == {"red", "navy"}


@pytest.mark.as_root
@pytest.mark.needs("useradd")
def test_the_installation_for_hosting(arena):
    """The user and the installation go into a folder that stands for the machine."""
    machine = arena.folder / "machine"
    for name in "passwd", "group":
        arena.write(f"machine/etc/{name}", "")
    for name in "arena", "agents", "tournaments":
        shutil.copytree(ROOT / name, arena.folder / name)
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, arena.folder)
    script = commands(HOSTING).replace("/opt", f"{machine}/opt")
    shell(arena, script.replace("useradd", f"useradd --prefix {machine}"))
    assert ":/srv/arena:" in read(arena, "machine/etc/passwd")
    shell(arena, f"{machine}/opt/arena/bin/python -P -c 'import arena.web.server.app'")


def test_every_command_of_the_guide_is_run():
    steps = SET_UP, SITE, IMPORT, TERM, FINAL, MARKS, CANVAS, MOODLE, PUBLISH, NEXT_YEAR, HOSTING
    assert commands(*steps) == "".join(blocks(GUIDE, "sh"))
