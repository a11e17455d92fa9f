"""A class from the download to the gradebook and the feedback, by the commands of the guide."""

import csv
import io
import re
import shlex
import sys
from pathlib import Path

import pytest

from arena.bundled import bundled_bots
from tests.support.classes import zipped
from tests.support.sources import PLAIN, at_request

pytestmark = pytest.mark.slow

GUIDE = (Path(__file__).parents[2] / "docs/classes.md").read_text()
STRONG = {file.name: file.read_text() for file in bundled_bots()["heuristic"].glob("*.py")}
CRASHING = at_request(400, "raise KeyError('blue-private')")


def blocks_under(heading, language):
    section = GUIDE.partition(f"# {heading}")[2].partition("\n## ")[0]
    return re.findall(rf"```{language}\n(.*?)```", section, re.S)


def follow(arena, heading, settings, status=0):
    """Give a section's commands, with a short, seeded run. Return the sheets and pages."""
    arena.write("final.toml", f"seed = 1\n{settings}\n" + blocks_under("A class", "toml")[0])
    for line in blocks_under(heading, "sh")[0].splitlines():
        command, _, file = line.partition("#")[0].partition(">")
        command = command.replace("--for 1h", "").replace("--out", "--seconds 1 --out")
        program, *words = shlex.split(command)
        assert program == "arena"
        done = arena(*words, status=status * (words[0] == "import" and "--dry-run" not in words))
        if file:
            arena.write(file.strip(), done.stdout)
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
        "groups.csv",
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
    marks, pages = follow(arena, "With Canvas", 'games = ["coinche"]')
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
        "again.csv", arena("grades", "--roster", "groups.csv", "--format", "students").stdout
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
    arena.write("worksheet.csv", sheet.format(*[""] * 6))
    marks, pages = follow(arena, "With Moodle", 'games = ["coch"]', status=1)
    filled = (85, 40, 0, "What was handed in did not pass its check.", 0, "Nothing was handed in.")
    assert marks == sheet.format(*filled).replace("\r\n", "\n")
    assert "No module named" in pages["Team Grün"]
    assert rows(arena, "mail.csv")[0]["emails"] == "ada@example.org"


def test_next_year_a_recurring_team_gets_a_token_in_a_new_home(arena):
    arena.write("2031/final.toml", "")
    for year in (2031, 2032):
        arena.write(f"{year}/class.csv", "team\nred")
    script = blocks_under("Next year", "sh")[0].replace("mkdir", "mkdir -p")
    first = "cd 2031 && arena invite --roster class.csv > tokens.csv"
    path = f"PATH={Path(sys.executable).parent}:$PATH"
    arena(prefix=["sh", "-ec", f"{path}\n{first}\n{script}"])
    (old,), (new,) = (rows(arena, f"{year}/tokens.csv") for year in (2031, 2032))
    assert (old["owner"], new["owner"]) == ("red", "red")
    assert old["token"] != new["token"]
