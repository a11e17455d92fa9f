"""Migrating a home, and what a stored tournament keeps through an upgrade."""

import fcntl
import gzip
import json
import os
import re
import shutil
import signal
import sqlite3
import zlib
from contextlib import closing

import pytest

from arena.bots.frozen_recipe import recipe_before_schema_5
from arena.records.settings import Recipe
from arena.store.schema import SCHEMA_VERSION
from tests.store.test_homes import HOMES
from tests.support.command import PATIENCE, faults_in
from tests.support.older_schema import turn_back
from tests.support.sources import LAST_LEGAL, PLAIN

UNFINISHED = HOMES / "1-unfinished"


@pytest.fixture
def old(arena):
    """A home of schema 1 whose run was interrupted. Its `heuristic` is not today's."""
    shutil.copytree(UNFINISHED / "home", arena.home)
    shutil.copy(UNFINISHED / "league.toml", arena.folder)
    (arena.home / "locks").mkdir()
    return arena


def dump(arena):
    with closing(sqlite3.connect(arena.home / "arena.db")) as database:
        return database.execute("PRAGMA user_version").fetchone()[0], list(database.iterdump())


def test_an_unfinished_tournament_ends_as_it_would_have_in_its_own_release(old):
    done = old("run", "league.toml")
    assert "5 matches to play (3 already stored)" in done.stderr
    assert "heuristic has changed since this tournament began" in done.stderr
    assert "The tournament's plan has" not in done.stderr
    export = old("export").stdout
    assert export == gzip.decompress((UNFINISHED / "finished.jsonl.gz").read_bytes()).decode()
    # A hash that has been published must hold in every later release.
    plan = "bc86152c5591e9d4fd29c7e87576992c222e9f6f0e8ff7cb9c31fd2c7f644d41"
    assert f"Hash of the plan: {plan}" in done.stderr
    old("verify", "-", "--plan", plan, input=export)
    assert "no match is missing" in old("run", "league.toml").stderr
    assert "varies" not in old("audit", "--bot", "heuristic", "--tables", 1).stdout


@pytest.mark.slow
def test_a_tournament_keeps_its_bundled_bots_and_recipes(arena):
    later = f"""
        from pathlib import Path
        from arena import bundled
        from arena.languages import python
        today = bundled.bundled_bots()
        bundled.bundled_bots = lambda: {{**today, "heuristic": Path("{arena.folder}/later")}}
        from arena.bots import frozen_recipe
        changed = lambda *_: python.Recipe("touch new", ("python", "-c", ""))
        frozen_recipe._usual = changed
        python.starting_in = lambda entry, *_: [python.Proposal(changed(), "Python", (entry,))]
    """
    arena.write("later/bot.py", LAST_LEGAL)
    arena.write("mine/bot.toml", 'build = "touch old"')
    arena.write("mine/bot.py", PLAIN)
    cup = 'games = "cego"\nboards = 1\nbots = ["heuristic", "mine"]\n'
    arena("run", arena.write("cup.toml", cup))
    export, rankings = arena.export(), arena.rankings()

    assert "no match is missing" in arena.patched(later, "run", "cup.toml").stderr
    assert (arena.export(), arena.rankings()) == (export, rankings)
    grown = arena.patched(later, "run", arena.write("cup.toml", cup + "rounds = 2"))
    assert "1 match to play" in grown.stderr
    first, second = arena.export()[0]["matches"]
    assert first["versions"] == second["versions"]
    assert faults_in(arena) == []

    arena.patched(later, "run", "cup.toml", "--restart")
    assert {bot for bot, _ in faults_in(arena)} == {"heuristic", "house", "mine"}


def test_two_recipes_of_one_version_have_a_build_each(referee):
    (source := referee.folder / "bot.py").write_text(PLAIN)
    version = referee.bot_store.take(source).version
    folders = [
        referee.bot_store.program(
            version, 512, Recipe(f"touch {name}", ("python", "bot.py"))
        ).folder
        for name in ("one", "two", "one")
    ]
    assert [sorted(os.listdir(folder)) for folder in folders] == [
        ["bot.py", name] for name in ("one", "two", "one")
    ]


@pytest.mark.parametrize(
    ("file", "build", "run"),
    [
        ("bot.py", "", "python -P ./bot.py"),
        ("bot.js", "", "node ./bot.js"),
        ("bot.c", "cc -O2 -pthread -o bot -x c ./bot.c -lm", "./bot"),
        ("bot.cpp", "c++ -O2 -std=c++20 -pthread -o bot -x c++ ./bot.cpp", "./bot"),
        ("bot.rs", "rustc -O --edition=2021 --crate-name=bot -o bot ./bot.rs", "./bot"),
        ("Bot.java", "javac -encoding UTF-8 -d classes ./Bot.java", "java -cp classes Bot"),
    ],
)
def test_the_recipes_that_earlier_schemas_did_not_store_can_still_be_derived(
    tmp_path, file, build, run
):
    (tmp_path / file).touch()
    assert recipe_before_schema_5(tmp_path) == Recipe(
        tuple(build.split()) or None, tuple(run.split())
    )


def test_a_migration_that_is_killed_changes_nothing(old):
    killed_at_its_end = """
        import os
        from arena.store import schema
        schema.STEPS += (lambda connection: os.kill(os.getpid(), 9),)
    """
    before = dump(old)
    old.patched(killed_at_its_end, "rankings", status=-signal.SIGKILL)
    assert dump(old) == before
    assert old.rankings()["matches_played"] == 3
    assert dump(old)[0] == SCHEMA_VERSION


def test_commands_side_by_side_migrate_once(old):
    started = [old.start("bots") for _ in range(4)]
    assert [each.wait(PATIENCE) for each in started] == [0] * 4


def as_a_run(home):
    lock = (home / "locks/0123456789abcdef").open("w")
    os.lockf(lock.fileno(), os.F_TLOCK, 0)
    return lock


def as_a_server(home):
    lock = (home / "locks/uploads").open("w")
    fcntl.flock(lock, fcntl.LOCK_EX)
    return lock


def as_a_server_that_takes_no_uploads(home):
    database = sqlite3.connect(home / "arena.db")
    database.execute("PRAGMA user_version")
    return database


@pytest.mark.parametrize("hold", [as_a_run, as_a_server, as_a_server_that_takes_no_uploads])
def test_no_migration_begins_while_an_earlier_release_holds_the_home(old, hold):
    before = dump(old)
    with closing(hold(old.home)):
        assert "is still running in it" in old.refusal("rankings")
    assert dump(old) == before
    old("rankings")


def test_an_older_record_of_a_failed_start_still_gives_only_hello(arena):
    arena.write("dead.py", "raise SystemExit(3)")
    text = 'games = "coch"\nbots = ["./dead.py", "passive"]\nboards = 1\nseed = 1'
    arena("run", arena.write("cup.toml", text))
    first_to_move = next(
        (board["id"], seat)
        for board in arena.export()[1]
        if board["seats"][seat := board["deals"][0]["moves"][0][0]] == "dead"
    )
    with closing(sqlite3.connect(arena.home / "arena.db")) as database, database:
        for row, seats in database.execute("SELECT rowid, seats FROM tables").fetchall():
            older = re.sub(rb',"failed_starts":\[\d*\]', b"", zlib.decompress(seats))
            assert older != zlib.decompress(seats)
            database.execute(
                "UPDATE tables SET seats = ? WHERE rowid = ?", (zlib.compress(older), row)
            )
        turn_back(database, 2)
    lines = arena("replay", first_to_move[0], "--seat", first_to_move[1], "--lines").stdout
    assert [json.loads(line)["type"] for line in lines.splitlines()] == ["hello"]
