"""A damaged, read-only or full home gives one clear message, and the rest stays readable."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.store.test_homes import FACTS, HOMES, TABLE, figures
from tests.support.command import ARENA, Arena, private_mounts
from tests.support.sources import bot
from tests.web.homes import LiveSite

pytestmark = pytest.mark.slow

CUP = 'games = "coch"\nboards = 2\nbots = ["random", "passive", "talker"]'


@pytest.fixture(scope="module")
def played(tmp_path_factory, sandbox):
    arena = Arena(tmp_path_factory.mktemp("whole"))
    arena.write("talker/bot.toml", 'games = "coch"')
    arena.write("talker/bot.py", bot(start="say('started')"))
    arena("submit", "talker")
    arena("run", arena.write("cup.toml", CUP))
    return arena, arena.export(), arena("rankings", "--format", "csv").stdout


@pytest.fixture
def copy(played, arena):
    shutil.copytree(played[0].home, arena.home)
    arena.write("cup.toml", CUP)
    return arena


def flip(arena, table, column, condition="1", after=None):
    """Change one bit of a stored value: in its middle, or just after some bytes."""
    with closing(sqlite3.connect(arena.home / "arena.db")) as database, database:
        (value,) = database.execute(f"SELECT {column} FROM {table} WHERE {condition}").fetchone()
        place = value.index(after) + len(after) if after else len(value) // 2
        changed = value[:place] + bytes([value[place] ^ 1]) + value[place + 1 :]
        database.execute(f"UPDATE {table} SET {column} = ? WHERE {condition}", (changed,))


@pytest.mark.parametrize(
    ("table", "column", "after"),
    [
        ("tables", "boards", None),
        ("tables", "seats", None),
        ("matches", "result", b'"faults":['),  # Still good JSON.
        ("matches", "luck", None),
    ],
)
def test_a_flipped_byte_names_its_match_and_a_run_mends_it(played, copy, table, column, after):
    _, (header, boards), rankings = played
    match = header["matches"][-1]["id"]
    row = f"(SELECT id FROM matches WHERE match = '{match}')"
    condition = f"id = {row}" if table == "matches" else f"match = {row} AND number = 0"
    flip(copy, table, column, condition, after)

    export = copy("export", status=1)
    assert match in export.stderr.splitlines()[-1]
    assert "Unfinished: 2 of 3" in copy("verify", "-", input=export.stdout).stdout
    copy("replay", boards[0]["id"])
    if column != "seats":
        assert f"match {match} is damaged" in copy("replay", f"{match}-0-0", status=1).stderr
        page = LiveSite(copy.home).get(f"/boards/{match}-0-0.html")
        assert (page.status_code, match in page.text) == (503, True)
    logs = copy("logs", "talker")
    assert "| started" in logs.stdout
    assert (match in logs.stderr) == (column != "boards")
    assert boards[0]["id"] in copy("boards").stdout
    copy("report", "--out", "site")

    assert match in copy("close", "cup", status=1).stderr
    assert match in copy("run", "cup.toml").stderr
    assert copy.export()[1] == boards
    done = copy("rankings", "--format", "csv")
    assert figures(done.stdout, TABLE) == figures(rankings, TABLE)
    assert "Redone: 1 match whose record was damaged" in done.stderr


def test_damaged_standings_are_computed_again(played, copy):
    flip(copy, "tournaments", "standings", after=b'"rating":')
    assert copy("rankings", "--format", "csv").stdout == played[2]


@pytest.mark.parametrize("harm", ["flipped", "lost", "head"])
def test_damaged_totals_are_added_up_again(played, copy, harm):
    if harm == "flipped":
        flip(copy, "totals", "totals", "bot = 'talker'", after=b"[[")  # Still good JSON.
    if harm == "head":
        flip(copy, "totals_heads", "head", after=b'"counts":[')
    with closing(sqlite3.connect(copy.home / "arena.db")) as database, database:
        database.execute("DELETE FROM totals WHERE bot = 'talker' AND ?", (harm == "lost",))
        database.execute("UPDATE tournaments SET standings_are_current = 0")
    assert copy("rankings", "--format", "csv").stdout == played[2]


def test_a_damaged_schedule_is_drawn_up_again(played, copy):
    flip(copy, "schedule", "fixture", "position = 0", after=b'"game"')
    assert "no match is missing" in copy("run", "cup.toml").stderr
    assert copy.export() == played[1]


@pytest.mark.parametrize("column", ["match", "game"])
def test_a_match_is_not_lost_in_silence_by_a_damaged_key(played, copy, column):
    with closing(sqlite3.connect(copy.home / "arena.db")) as database, database:
        database.execute(f"UPDATE schedule SET {column} = {column} || 'x' WHERE position = 0")
    assert played[1][0]["matches"][0]["id"] in copy("export", status=1).stderr
    if column == "game":
        assert len(copy("close", "cup", "--force").stdout.strip()) == 64
    else:
        copy("run", "cup.toml")
        assert copy.export() == played[1]
        assert copy("rankings", "--format", "csv").stdout == played[2]


def test_a_damaged_tournament_or_entry_is_named(copy):
    flip(copy, "submissions", "entry", after=b'"name"')
    assert "the bot 'talker' is damaged" in copy("bots").stderr
    copy.write("talker/bot.py", bot())
    copy("submit", "talker")
    flip(copy, "tournaments", "secret")
    for command in (["rankings"], ["run", "cup.toml"]):
        assert "the tournament 'cup' is damaged" in copy(*command, status=1).stderr
    copy("run", "cup.toml", "--restart")


def test_an_emptied_database_is_not_taken_for_a_new_one(copy):
    copy.write(".arena/arena.db", "")
    copy.write(".arena/arena.db-wal", "what may still be saved")
    for command in (["bots"], ["rankings"], ["run", "cup.toml"]):
        assert "has been emptied" in copy.refusal(*command)
    assert [file.stat().st_size for file in sorted(copy.home.glob("arena.db*"))] == [0, 23]


def test_a_flipped_byte_in_the_schema_is_reported(copy):
    database = copy.home / "arena.db"
    database.write_bytes(database.read_bytes().replace(b"TABLE uploads", b"TABL\xc5 uploads"))
    assert "is damaged" in copy.refusal("rankings")


def leave_a_journal(arena):
    """As a killed command does: the last change is in the journal alone."""
    code = """if True:
        import os, sqlite3
        database = sqlite3.connect('.arena/arena.db', isolation_level=None)
        database.execute('UPDATE bots SET withdrawn = 1')
        os._exit(0)
    """
    subprocess.run([sys.executable, "-c", code], cwd=arena.folder, check=True)
    (arena.home / "arena.db-shm").unlink()


MOUNTS = {
    "read-only": "mount --bind .arena .arena && mount -o remount,bind,ro .arena",
    "full": "cp -a .arena kept && mount -t tmpfs -o size=2m none .arena && cp -a kept/. .arena && "
    "{ head -c 3000000 /dev/zero > .arena/ballast; true; } 2> /dev/null",
}


@pytest.mark.needs("unshare")
@pytest.mark.parametrize("disk", MOUNTS)
@pytest.mark.parametrize("state", ["closed", "with a journal", "of schema 1"])
def test_a_home_that_cannot_be_written_can_be_read(played, copy, disk, state):
    rankings = played[2]
    if state == "with a journal":
        leave_a_journal(copy)
    if state == "of schema 1":
        shutil.copy(HOMES / "1/home/arena.db", copy.home)
        rankings = (HOMES / "1/rankings.csv").read_text()
    script = f"""
        {MOUNTS[disk]} || exit
        {ARENA} rankings --format csv > rankings && {ARENA} export > export || exit
        {ARENA} bots > bots && ! {ARENA} close cup --force > secret && ! {ARENA} run cup.toml
    """
    command = [*private_mounts(copy.folder), "sh", "-c", script]
    done = subprocess.run(command, cwd=copy.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    # The bots of the old home have owners, so it is said that they were not audited.
    of_audit = ("Warning: not audited: ", "Warning: the audit could not continue: ")
    errors = [line for line in done.stderr.splitlines() if not line.startswith(of_audit)]
    assert [disk in line.lower() and line.startswith("Error: ") for line in errors] == [True] * 2, (
        errors
    )
    kept, found = FACTS if state == "of schema 1" else TABLE, copy.folder / "rankings"
    assert sorted(figures(found.read_text(), kept)) == sorted(figures(rankings, kept))
    assert ("withdrawn" in (copy.folder / "bots").read_text()) == (state == "with a journal")
    assert (copy.folder / "secret").read_text() == ""
    copy("verify", "export")


@pytest.mark.needs("setpriv")
def test_a_home_without_write_permission_can_be_read(played, copy):
    subprocess.run(["chmod", "-R", "a-w", copy.home], check=True)
    no_rights = [] if os.geteuid() else ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]
    try:
        assert copy("rankings", "--format", "csv", prefix=no_rights).stdout == played[2]
        assert "read-only" in copy("withdraw", "talker", prefix=no_rights, status=1).stderr
    finally:
        subprocess.run(["chmod", "-R", "u+w", copy.home], check=True)
