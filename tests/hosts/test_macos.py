"""The unconfined path, on Linux with no /proc and with calls failing as they do on macOS."""

import json
import os
import signal
import subprocess
from contextlib import suppress
from functools import partial

import pytest

from tests.support.command import (
    ARENA,
    PATIENCE,
    children,
    descendants,
    faults_in,
    is_alive,
    wait_until,
)
from tests.support.sources import PLAIN, at_request, bot

pytestmark = [pytest.mark.slow, pytest.mark.needs("unshare")]


@pytest.fixture
def without_proc(simulate, after_mounting):
    simulate("macos")
    return after_mounting("mount -t tmpfs none /proc")


@pytest.fixture
def on_macos(arena, without_proc):
    return partial(arena, prefix=without_proc)


def test_bundled_bots_play_all_games_with_a_warning(arena, on_macos):
    arena.write("t.toml", 'seed = 1\nboards = 1\nbots = ["heuristic", "random"]')
    assert "running with no sandbox: the sandbox needs Linux" in on_macos("run", "t.toml").stderr
    header, *boards = map(json.loads, on_macos("export").stdout.splitlines())
    assert [match["sandbox"] for match in header["matches"]] == [False] * 3
    assert {len(board["faults"]) for board in boards} == {0}


@pytest.mark.needs("cc")
def test_a_bot_is_built_and_submitted_only_with_the_sandbox_off(on_macos):
    on_macos("new", "mine", "--language", "c")
    assert "add --sandbox off" in on_macos("submit", "mine", status=2).stderr
    on_macos("submit", "mine", "--sandbox", "off")
    assert "mine" in on_macos("bots").stdout


def test_faults_are_told_apart(arena, on_macos):
    arena.write("asleep.py", at_request(2, "time.sleep(900)"))
    arena.write("busy.py", at_request(2, "compute(60)"))
    arena.write("dying.py", at_request(2, "sys.exit(3)"))
    arena.write(
        "t.toml",
        'seed = 1\ngames = "coch"\nboards = 1\nlimits.move_seconds = 0.3\n'
        'bots = ["asleep.py", "busy.py", "dying.py"]',
    )
    on_macos("run", "t.toml", "--sandbox", "off")
    assert set(faults_in(arena)) == {("asleep", "timeout"), ("busy", "timeout"), ("dying", "crash")}


@pytest.mark.needs("cc")
def test_doctor_names_the_obstacle_and_tries_the_languages(on_macos):
    report = on_macos("doctor", status=1).stdout
    assert "FAILED   confinement: the sandbox needs Linux" in report
    assert "ok       Python\n" in report
    assert "ok       C\n" in report


def test_compare_plays_two_files(arena, on_macos):
    files = [arena.write(name, PLAIN) for name in ("old.py", "new.py")]
    options = ("--game", "coch", "--max-boards", 3, "--seed", 1, "--format", "json")
    answer = json.loads(on_macos("compare", *files, *options, "--sandbox", "off").stdout)
    assert (answer["boards"], answer["difference"]) == (3, 0)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "killed"])
def test_no_bot_outlives_the_run(arena, without_proc, ending):
    asked = arena.folder / "asked"
    arena.write("stuck.py", bot(act=f"open({str(asked)!r}, 'w').close(); time.sleep(900)"))
    arena.write(
        "t.toml", 'games = "coch"\nbots = ["stuck.py", "passive"]\nlimits.move_seconds = 1000'
    )
    with subprocess.Popen(
        [*without_proc, ARENA, "run", "t.toml", "--sandbox", "off"],
        cwd=arena.folder,
        env=arena.environment,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    ) as run:
        wait_until(lambda: asked.exists() or run.poll() is not None)
        family = descendants(run.pid)
        try:
            assert any(len(children(worker)) >= 4 for worker in children(run.pid))
            os.killpg(run.pid, ending)
            run.wait(PATIENCE)
            wait_until(lambda: not any(map(is_alive, family)))
            assert "Traceback" not in run.stderr.read()
        finally:
            for pid in filter(is_alive, (run.pid, *family)):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
