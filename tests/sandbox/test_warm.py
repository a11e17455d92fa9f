"""A script from the warm interpreter: it behaves as usual, and inherits nothing of another bot."""

import errno
import os
import signal
from contextlib import closing
from pathlib import Path
from textwrap import dedent

import pytest
from msgspec.structs import replace

from arena.sandbox import host, syscalls, warm
from arena.sandbox.log import CappedLog
from arena.sandbox.process import Process
from tests.support.command import is_alive, wait_until
from tests.support.sources import bot

IS_WARM = 'say("arena.sandbox.warm_child" in sys.modules)\n'
SCRIPTS = {
    "its surroundings": """
        say(__name__, __file__, sys.argv, sys.path, os.getcwd(), sorted(globals()), hash("7H"))
        say(sorted(os.environ), sys.stdin.encoding, sys.stdin.seekable(), sys.stdout.line_buffering)
    """,
    "a traceback": "def fail():\n    1 / 0\nfail()",
    "a syntax error": "def",
    "an exit": "sys.exit('giving up')",
    "its last words": """
        import atexit, threading
        atexit.register(say, "at exit")
        unclosed = open("/dev/stderr", "w")
        unclosed.write("left in a buffer")
    """,
    "a signal to its first thread": """
        import signal, threading
        signal.signal(signal.SIGUSR1, lambda *_: say("heard"))
        first = threading.get_ident()
        say(time.clock_gettime(time.pthread_getcpuclockid(first)) > 0)
        signal.pthread_kill(first, signal.SIGUSR1)
    """,
    "a print after importing the SDK": "import arena.sdk; print('not a reply'); sys.exit()",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_behaves_as_it_does_in_a_new_python(referee, monkeypatch, name):
    def outcome():
        table = referee.table({"bot.py": bot(start=SCRIPTS[name]), "notes.txt": ""})
        return table.log, table.faults

    from_warm = outcome()
    monkeypatch.setattr("arena.sandbox.confine.script_of", lambda *arguments: None)
    assert from_warm == outcome()
    assert from_warm[0]


@pytest.mark.parametrize(
    ("files", "is_warm"),
    [
        ({"helper.py": ""}, True),
        ({"select.py": ""}, False),
        ({"run.sh": "export PYTHONOPTIMIZE=1\npython bot.py\n"}, False),
    ],
)
def test_a_bot_that_would_start_otherwise_gets_a_new_python(arena, files, is_warm):
    for name, text in {"bot.py": bot(start=IS_WARM), **files}.items():
        arena.write(f"x/{name}", text)
    arena("run", arena.write("t.toml", 'games = "coch"\nboards = 1\nbots = ["x", "passive"]'))
    assert arena("logs", "x").stdout.count(f"| {is_warm}") == 4


def started(referee, program):
    process = Process(program, referee.bot_store.sandbox_config, 512, CappedLog())
    process.exchange(b'{"type":"hello"}\n', 60)
    return closing(process)


def writable_memory(pid):
    """Yield the flags and the content of each mapping that the process can write to."""
    with open(f"/proc/{pid}/mem", "rb") as memory:
        for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
            span, flags, *_ = line.split()
            start, end = (int(each, 16) for each in span.split("-"))
            if "w" in flags:
                memory.seek(start)
                yield flags, memory.read(end - start)


def test_a_bots_memory_holds_nothing_of_an_earlier_bot_or_the_referee_and_is_not_shared(referee):
    earlier, later = (referee.program(bot(start=f"# {name}")) for name in ("earlier", "later"))
    with started(referee, replace(earlier, environment=earlier.environment | {"A": "a canary"})):
        (scratch,) = os.listdir(referee.workspace)
        with started(referee, later) as process:
            flags, contents = zip(*writable_memory(process.pid), strict=True)
    memory = b"".join(contents)
    assert later.folder.encode() in memory
    password = (syscalls.EXEC_PASSWORD & 0xFFFFFFFF).to_bytes(4, "little")
    for secret in (earlier.folder.encode(), scratch.encode(), b"a canary"):
        assert secret not in memory
    assert password not in syscalls.compiled(False, True, will_exec=False)
    assert password in syscalls.compiled(False, True)
    assert all(each.endswith("p") for each in flags)


def test_no_link_leads_it_to_the_interpreter_on_a_mount_that_is_not_read_only(referee):
    if not host.can_mount_read_only(str(referee.workspace)):
        pytest.skip("this host allows no mount namespace")
    attempts = """
        for link in ("/proc/self/exe", "/proc/self/fd/../exe"):
            try:
                os.chmod(link, os.stat(link).st_mode)
            except OSError as error:
                say(error.errno)
        say(os.path.lexists("/proc/self/map_files"))
    """
    table = referee.table(bot(start=IS_WARM + dedent(attempts)))
    assert table.log.split() == ["True", str(errno.EROFS), str(errno.EROFS), "False"]


def test_a_killed_interpreter_takes_no_bot_with_it_and_is_started_again(referee):
    program = referee.program(bot())
    with started(referee, program) as process:
        interpreter = warm.warm_interpreter(program.interpreter, syscalls.CLONE)._process.pid
        os.kill(interpreter, signal.SIGKILL)
        wait_until(lambda: not is_alive(interpreter))
        assert process.exchange(b'{"type":"hello"}\n', 60)
    assert referee.table(bot(start=IS_WARM)).log.strip() == "True"


def test_a_host_on_which_it_cannot_start_gives_each_bot_a_new_python(referee):
    program = referee.program(bot(start=IS_WARM))
    broken = replace(program, interpreter=replace(program.interpreter, preload="raise OSError"))
    with started(referee, broken) as process:
        assert process._log.text().strip() == "False"
