"""Interruptions, deaths, full disks and commands side by side."""

import os
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.command import (
    ARENA,
    PATIENCE,
    Arena,
    children,
    descendants,
    is_alive,
    private_mounts,
    wait_until,
)
from tests.support.sources import PLAIN, bot

SEEDED = 'seed = 4\ngames = ["coch", "cego"]\nboards = 6\nrounds = 4\nbots = ["random", "greedy", "passive"]'  # noqa: E501


def stuck_run(arena):
    """A run whose bots sleep for longer than any test waits, ignoring the signals that they can."""
    deaf = "import signal; [signal.signal(number, signal.SIG_IGN) for number in (1, 2, 13, 15)]"
    arena.write("stuck.py", bot(start=deaf, act="time.sleep(900)"))
    arena.write(
        "t.toml", 'games = "coch"\nbots = ["stuck.py", "passive"]\nlimits.move_seconds = 1000'
    )
    run = arena.start("run", "t.toml", "--restart", "--workers", 1)
    wait_until(lambda: any(len(children(worker)) == 4 for worker in children(run.pid)))
    return run


def busy_workers(run):
    return [worker for worker in children(run.pid) if children(worker)]


def test_ctrl_c_stops_everything_and_says_how_to_go_on(arena):
    run = stuck_run(arena)
    family = descendants(run.pid)
    os.killpg(run.pid, signal.SIGINT)
    _, stderr = run.communicate(timeout=PATIENCE)
    assert run.returncode == 130
    assert stderr.endswith("To continue: arena run t.toml --workers 1\n")
    assert "Traceback" not in stderr
    wait_until(lambda: not any(map(is_alive, family)))
    assert list((arena.home / "scratch").iterdir()) == []


def test_no_bot_or_worker_survives_a_killed_parent(arena):
    run = stuck_run(arena)
    family = descendants(run.pid)
    assert len(family) >= 5
    run.kill()
    wait_until(lambda: not any(map(is_alive, family)))


def test_a_second_run_is_refused_while_other_commands_work(arena):
    run = stuck_run(arena)
    assert "already running" in arena.refusal("run", "t.toml")
    assert "Unfinished: 0 of 1 matches" in arena("rankings").stdout
    arena("submit", arena.write("late.py", PLAIN))
    arena.write("u.toml", 'games = "coch"\nboards = 1\nbots = ["late", "passive"]')
    arena("run", "u.toml")
    assert len(busy_workers(run)) == 1


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("undisturbed"))
    arena("run", arena.write("t.toml", SEEDED))
    return arena("export").stdout


@pytest.mark.slow
def test_killed_three_times_and_resumed(arena, undisturbed):
    arena.write("t.toml", SEEDED)
    for stored in (0, 3, 7):
        run = arena.start("run", "t.toml", "--workers", 2)
        wait_until(lambda: busy_workers(run) and arena.stored_matches() >= stored)  # noqa: B023
        family = descendants(run.pid)
        run.kill()
        assert run.wait() == -signal.SIGKILL
        wait_until(lambda: not any(map(is_alive, family)))  # noqa: B023
        assert "Unfinished" in arena("rankings").stdout
    assert "already stored" in arena("run", "t.toml").stderr
    assert arena("export").stdout == undisturbed
    assert list((arena.home / "scratch").iterdir()) == []


@pytest.mark.slow
def test_a_dead_workers_match_is_played_again(arena, undisturbed):
    run = arena.start("run", arena.write("t.toml", SEEDED), "--workers", 2)
    os.kill(wait_until(lambda: busy_workers(run))[0], signal.SIGKILL)
    run.communicate(timeout=PATIENCE)
    assert run.returncode == 0
    assert "its worker died" in (arena.home / "arena.log").read_text()
    assert arena("export").stdout == undisturbed


def test_after_three_tries_the_run_stops_and_names_the_cause(arena):
    run = stuck_run(arena)
    killed = set()
    while len(killed) < 3:
        (worker,) = wait_until(lambda: set(busy_workers(run)) - killed)
        os.kill(worker, signal.SIGKILL)
        killed.add(worker)
    _, stderr = run.communicate(timeout=PATIENCE)
    assert run.returncode == 1
    assert "failed 3 times" in stderr
    assert "its worker died" in stderr
    assert arena.stored_matches() == 0


@pytest.mark.needs("unshare")
@pytest.mark.slow
def test_a_full_disk_is_a_clear_error_and_the_run_goes_on_after_it(arena, undisturbed):
    arena.write("t.toml", SEEDED)
    private = private_mounts(arena.folder)
    script = f"""
        mkdir small && mount -t tmpfs -o size=3m none small && export ARENA_HOME=small/home
        head -c 2500000 /dev/zero > small/ballast
        {ARENA} run t.toml 2> first.txt; echo $?
        rm small/ballast
        {ARENA} run t.toml 2> second.txt > /dev/null; echo $?
        {ARENA} export > export.txt
    """
    done = subprocess.run([*private, "sh", "-c", script], cwd=arena.folder, capture_output=True)
    first = (arena.folder / "first.txt").read_text()
    assert done.stdout.split() == [b"1", b"0"], first
    assert "disk is full" in first
    assert "Traceback" not in first
    assert "already stored" in (arena.folder / "second.txt").read_text()
    assert (arena.folder / "export.txt").read_text() == undisturbed


def test_first_commands_side_by_side_share_one_new_home(arena):
    arena.write("one/bot.toml", 'games = "coch"')
    arena.write("one/bot.py", PLAIN)
    submits = [arena.start("submit", "one", "--name", f"bot{number}") for number in range(4)]
    assert [submit.wait(PATIENCE) for submit in submits] == [0] * 4
    assert arena("bots").stdout.count("submitted") == 4


def test_a_newer_database_is_refused_untouched(arena):
    arena.home.mkdir()
    database = arena.home / "arena.db"
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript("CREATE TABLE future (x); PRAGMA user_version = 999")
    before = database.read_bytes()
    for command in (["run", "demo"], ["bots"], ["rankings"], ["withdraw", "x"]):
        assert "newer Trick Arena" in arena.refusal(*command)
    assert database.read_bytes() == before
    assert list(arena.home.iterdir()) == [database]


def test_a_damaged_database_is_named(arena):
    arena.write(".arena/arena.db", "not a database, " * 20)
    assert "damaged" in arena.refusal("bots")
    assert Path(arena.home, "arena.db").read_text().startswith("not a database")
