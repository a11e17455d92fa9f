"""What the host does to a build is not held against its bot."""

import os
import signal
from itertools import count

import pytest

from arena.errors import CheckError
from arena.sandbox import job, usage
from tests.support.command import PATIENCE, descendants, matching, private_mounts, wait_until
from tests.support.sources import PLAIN


def write_bot(arena, build):
    arena.write("ace/bot.py", PLAIN)
    arena.write("ace/bot.toml", f"games = 'coch'\nbuild = '{build}'")


@pytest.mark.needs("make")
@pytest.mark.parametrize("command", ["exec sh step", "sh step || exit 1", "make"])
def test_a_build_or_its_step_that_is_killed_is_made_again(arena, command):
    gate = arena.folder / "gate"
    write_bot(arena, command)
    arena.write("ace/Makefile", "all:\n\tsh step")
    arena.write(
        "ace/step", f"echo $$ > pid; mv pid began; until [ -e {gate} ]; do sleep 0.05; done"
    )
    submit = arena.start("submit", "ace")
    (began,) = wait_until(lambda: matching(arena.home, "scratch/*/*/began"))
    build = int((arena.home / began).read_text())
    assert build in descendants(submit.pid)
    os.kill(build, signal.SIGKILL)
    gate.touch()
    report, warnings = submit.communicate(timeout=PATIENCE)
    assert ("ace: submitted" in report, "failed" in warnings) == (True, False)


def test_a_build_cannot_pass_its_own_failure_off_as_the_hosts(referee):
    files = {"bot.py": PLAIN, "bot.toml": "build = 'exit 137'"}
    with pytest.raises(CheckError, match="exited with status 137"):
        referee.program(files)


def test_a_build_that_fills_a_small_disk_and_tidies_up_is_the_hosts_failure(arena):
    write_bot(arena, "head -c 20000000 /dev/urandom > big || { rm big; false; }")
    (disk := arena.folder / "disk").mkdir()
    script = 'mount -t tmpfs -o size=16m none disk; exec "$@"'
    prefix = [*private_mounts(disk), "sh", "-ec", script, "sh"]
    told = arena("--home", disk / "home", "submit", "ace", prefix=prefix, status=1).stderr
    assert told.startswith("Error: the disk is full")


def test_waiting_for_a_processor_is_excused_up_to_a_limit(build, monkeypatch):
    waited = count(1000, 1000)  # Far more than has passed, at every look.
    monkeypatch.setattr(usage, "queueing_by_thread", lambda pids: {"thread": next(waited)})
    assert "took more than 0.1 s" in build("sleep 30", seconds=0.1).failure
    monkeypatch.setattr(job, "_MOST_TIMES_SLOWER", 10_000)
    assert build("sleep 0.5", seconds=0.1).failure is None
