"""What the host does is no bot's fault, and no bot can pass off its own fault as the host's."""

import os
import resource
import signal
import subprocess
import sys
from functools import partial

import pytest

from arena.errors import KilledError
from arena.sandbox.limits import Watch
from tests.referee.waiting_bots import busy_when_told, suspend_while_busy, waiting_at, waiting_bot
from tests.support.command import PATIENCE, bots_of, faults_in
from tests.support.sources import PLAIN, at_request, bot

pytestmark = pytest.mark.slow

SMALL = 'seed = 1\ngames = "coch"\nboards = 1\nbots = ["x.py", "passive"]\n'
LIBC = "import ctypes; libc = ctypes.CDLL(None); long = ctypes.c_long\n"
NOBODY = 65534
STARTS_THREADS = """
import sys, threading, time
for _ in range({}):
    threading.Thread(target=time.sleep, args=(900,), daemon=True).start()
"""


@pytest.mark.parametrize("sandbox_is", ["on", "off"])
@pytest.mark.parametrize("victim", ["in its turn", "paused"])
def test_a_bot_killed_from_outside_plays_again(arena, victim, sandbox_is):
    arena.write("x.py", waiting_at(arena.folder / "gate", "time.sleep(0.01)"))
    arena.write("t.toml", SMALL + "limits.move_seconds = 1000")
    run = arena.start("run", "t.toml", "--sandbox", sandbox_is)
    waiting = waiting_bot(run)
    os.kill(waiting if victim != "paused" else max(set(bots_of(run)) - {waiting}), signal.SIGKILL)
    arena.write("gate", "")
    assert run.wait(PATIENCE) == 0
    assert faults_in(arena) == []


def test_a_bot_that_is_killed_every_time_stops_the_run_with_the_cause(arena):
    arena.write("x.py", waiting_at(arena.folder / "gate", "time.sleep(0.01)"))
    run = arena.start("run", arena.write("t.toml", SMALL + "limits.move_seconds = 1000"))
    killed = []
    for _ in range(3):
        killed.append(waiting_bot(run, killed))
        os.kill(killed[-1], signal.SIGKILL)
    assert "a bot was killed from outside" in run.communicate(timeout=PATIENCE)[1]
    assert (run.returncode, arena.stored_matches()) == (1, 0)


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("os.kill(os.getpid(), 9)", "crash"),
        ("import signal; signal.signal(31, signal.SIG_IGN); signal.raise_signal(9)", "crash"),
        ("os.kill(0, 9)", "crash"),
        ("os.killpg(os.getpid(), 9)", "crash"),
        ("os._exit(137)", "crash"),
        (LIBC + "libc.syscall(62, os.getpid(), long(2**32 + 9)); sys.exit(1)", "crash"),
        (LIBC + "libc.sigqueue(os.getpid(), 9, 0); sys.exit(1)", "crash"),
        ("import resource as r; r.setrlimit(r.RLIMIT_CPU, (0, 0)); compute(9)", "timeout"),
        ("import resource as r; r.prlimit(os.getpid(), 0, (1, 1)); compute(9)", "timeout"),
        ("os.kill(os.getpid(), 18); compute(9)", "timeout"),
    ],
)
def test_a_bot_cannot_earn_a_replay(referee, code, kind):
    source = at_request(1, "say('played')\n" + code)
    table = referee.table(source, move_seconds=1.2 if "prlimit" in code else 0.5)
    assert table.kinds == [(0, kind)]
    assert table.log.count("played\n") == 1


def test_with_no_sandbox_a_bot_that_kills_itself_is_still_a_crash(referee):
    table = referee.table(at_request(1, "os.kill(os.getpid(), 9)"), confined=False)
    assert [(fault.kind, fault.detail) for fault in table.faults] == [("crash", "killed itself")]


def test_a_kill_is_the_bots_own_if_it_had_passed_its_memory(tmp_path):
    watch = Watch(str(tmp_path), memory_mb=8000)
    assert watch.cause_of_death(-signal.SIGKILL, 8001 * 2**20, b"").kind == "memory"
    with pytest.raises(KilledError):
        watch.cause_of_death(-signal.SIGKILL, 7999 * 2**20, b"MemoryError")


@pytest.mark.parametrize("stop", [signal.SIGSTOP, signal.SIGTSTP])
def test_a_suspended_run_charges_no_busy_bot(arena, stop):
    arena.write("x.py", busy_when_told(arena.folder))
    arena.write("t.toml", SMALL + "limits.move_seconds = 2")
    # A group that has a parent in its session, or the kernel would ignore Ctrl-Z.
    run = arena.start("run", "t.toml", start_new_session=False, process_group=0)
    suspend_while_busy(arena, waiting_bot(run), partial(os.killpg, run.pid), stop)
    assert run.wait(PATIENCE) == 0
    assert faults_in(arena) == []


@pytest.mark.as_root
def test_root_with_a_home_in_another_users_folder_stops_with_the_cause(arena):
    theirs = arena.folder / "theirs"
    theirs.mkdir(0o750)
    os.chown(theirs, NOBODY, NOBODY)
    arena.home = theirs / "home"
    arena.environment["ARENA_HOME"] = str(arena.home)
    arena.write("x.py", PLAIN)
    for command in (["run", "demo"], ["run", arena.write("t.toml", SMALL)], ["submit", "x.py"]):
        assert f"bots cannot reach {theirs}" in arena(*command, status=1).stderr
    assert arena.stored_matches() == 0


def with_few_tasks(user, most):
    """The limit does not bind root. This user may open root's files, and so may unconfined bots."""
    rights = [f"--{kind}-caps=+dac_override,+fowner" for kind in ("inh", "ambient")]
    return ["prlimit", f"--nproc={most}", "setpriv", f"--reuid={user}", *rights]


@pytest.mark.as_root
@pytest.mark.needs("prlimit", "setpriv")
def test_too_low_a_process_limit_stops_the_run_with_the_cause(arena):
    arena.write("x.py", bot(start=STARTS_THREADS.format(30)))
    arena.write("t.toml", SMALL)
    user = 2**20 + os.getpid()  # One with no other process.
    for most in (3, 12, 40):
        done = arena(
            "run", "t.toml", "--sandbox", "off", status=1, prefix=with_few_tasks(user, most)
        )
        assert "the process limit leaves no room" in done.stderr
    assert arena.stored_matches() == 0


@pytest.mark.needs("javac")
def test_a_runtime_that_cannot_start_on_this_host_is_no_bots_fault(arena):
    def little_address_space():
        resource.setrlimit(resource.RLIMIT_AS, (700 * 2**20, resource.RLIM_INFINITY))

    arena("new", "cup", "--language", "java")
    arena.write("cup/bot.toml", 'games = "coch"')
    arena("submit", "cup")
    arena.write("t.toml", SMALL.replace("x.py", "cup"))
    done = arena("run", "t.toml", status=1, preexec_fn=little_address_space)
    assert "no bot that needs java can run on this host" in done.stderr
    assert arena.stored_matches() == 0


def test_two_tables_of_a_match_are_never_alive_at_once(arena):
    arena.write("x.py", bot(start="born = time.time()", bye="say(born, time.time())"))
    arena.write("t.toml", 'games = "cego"\nboards = 3\nbots = ["x.py", "passive"]')
    arena("run", "t.toml", "--workers", 4)
    logged = [line.split()[1:] for line in arena("logs", "x").stdout.splitlines() if "|" in line]
    moments = [float(moment) for life in logged for moment in life]
    assert len(moments) == 8
    assert moments == sorted(moments)


@pytest.mark.as_root
@pytest.mark.needs("prlimit", "setpriv")
def test_a_process_limit_that_is_reached_during_play_stops_the_run_too(arena):
    threads = STARTS_THREADS.format(30)
    takes_room = STARTS_THREADS.format(99) + "print('taken', flush=True); sys.stdin.read()"
    arena.write("x.py", waiting_at(arena.folder / "gate", "time.sleep(0.01)", then=threads))
    arena.write("t.toml", SMALL + "limits.move_seconds = 1000")
    prefix = with_few_tasks(2**21 + os.getpid(), 120)
    run = arena.start("run", "t.toml", "--workers", 1, "--sandbox", "off", prefix=prefix)
    waiting_bot(run)
    with subprocess.Popen(
        [*prefix, sys.executable, "-c", takes_room],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as other_program:
        assert other_program.stdout.readline() == b"taken\n"
        arena.write("gate", "")
        assert "the process limit leaves no room" in run.communicate(timeout=PATIENCE)[1]
    assert (run.returncode, arena.stored_matches()) == (1, 0)
