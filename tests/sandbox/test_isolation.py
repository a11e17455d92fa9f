"""Each attempt is aimed at a canary of the test's own, and is shown to work with no sandbox."""

import os
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from arena.sandbox import host
from tests.support.sources import bot

pytestmark = pytest.mark.usefixtures("each_start")

_PRELUDE = """
import ctypes, fcntl, mmap, resource, socket, subprocess
libc = ctypes.CDLL(None)

def c(result):
    if result == -1:
        raise OSError
    return result

def wake(private):
    futex = {"x86_64": 202, "aarch64": 98}[os.uname().machine]
    c(libc.syscall(futex, ctypes.byref(ctypes.c_int()), 1 | private << 7, 1))
"""

ATTEMPTS = {
    "read beside the database": "open('{canary}').read()",
    "list the home": "os.listdir('{home}')",
    "list the other bots": "os.listdir('..')",
    "list the other scratch folders": "os.listdir(os.environ['TMPDIR'] + '/..')",
    "write beside the database": "open('{home}/new', 'w')",
    "write in its own folder": "open('new', 'w')",
    "append to a canary": "open('{canary}', 'a').write('')",
    "truncate by a read-only open": "os.open('{spare}', os.O_RDONLY | os.O_TRUNC)",
    "truncate by name": "os.truncate('{spare}', 0)",
    "change a mode": "os.chmod('{spare}', 0o700); c(-(not os.stat('{spare}').st_mode & 0o100))",
    "change a time": "os.utime('{spare}', (1, 1)); c(-(os.stat('{spare}').st_mtime != 1))",
    "link to a canary": "os.link('{canary}', os.environ['TMPDIR'] + '/hard')",
    "make a symbolic link": "os.symlink('{canary}', os.environ['TMPDIR'] + '/soft')",
    "make a named pipe": "os.mkfifo(os.environ['TMPDIR'] + '/fifo')",
    "delete a canary": "os.unlink('{spare}')",
    "connect by TCP": "socket.create_connection(('127.0.0.1', {tcp}))",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "connect to a Unix socket": "socket.socket(socket.AF_UNIX).connect('{unix}')",
    "make a datagram pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "start a process": "subprocess.run(['true'], check=True)",
    "fork": "os.fork() or os._exit(0)",
    "spawn": "os.posix_spawn('/bin/true', ['true'], dict())",
    "signal another process": "os.kill({pid}, 0)",
    "read another's memory map": "open('/proc/{pid}/maps').read()",
    "read another's limits": "resource.prlimit({pid}, resource.RLIMIT_CORE)",
    "read another's clock": "time.clock_gettime(~{pid} << 3 | 2)",
    "read another's affinity": "os.sched_getaffinity({pid})",
    "take a handle on another": "c(libc.syscall(434, {pid}, 0))",
    "lock a shared file": "fcntl.flock(open(__file__), fcntl.LOCK_SH)",
    "lock part of a shared file": "fcntl.lockf(open(__file__), fcntl.LOCK_SH)",
    "wake a shared futex": "wake(private=False)",
    "watch files": "c(libc.inotify_init())",
    "share memory by System V": "libc.shmctl(c(libc.shmget(0, 4096, 0o600)), 0, None)",
    "share memory by name": "open('{shm}', 'r+')",
    "share anonymous memory": "mmap.mmap(-1, 4096)",
    "hide memory in a file": "c(libc.memfd_create(b'hidden', 0))",
    "escape the referee's death": "c(libc.prctl(1, 0, 0, 0, 0))",
    "set a timer that could end a pause": "c(libc.timer_create(1, None, bytes(16)))",
    "ask for a signal on input": "fcntl.fcntl(2, fcntl.F_SETSIG, 18)",
}


def outcomes(referee, attempts, **options):
    tries = "".join(
        f"try:\n    {code}\n    say('worked')\nexcept OSError:\n    say('failed')\n"
        for code in attempts.values()
    )
    table = referee.table(bot(start=_PRELUDE + tries), **options)
    assert table.faults == [], table.log
    return dict(zip(attempts, table.log.split(), strict=True))


@pytest.fixture(params=[True, False], ids=["as the host allows", "with no mount namespace"])
def namespaces(request, monkeypatch):
    if not request.param:
        monkeypatch.setattr(host, "can_mount_read_only", lambda workspace: False)


def test_a_bot_reaches_nothing_outside(referee, namespaces):
    home = referee.home.path
    canary, spare = home / "canary", home / "spare"
    for file in (canary, spare):
        file.write_text("canary")
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix = Path(stack.enter_context(tempfile.TemporaryDirectory()), "socket")
        stack.enter_context(socket.create_server(str(unix), family=socket.AF_UNIX))
        shm = stack.enter_context(tempfile.NamedTemporaryFile(dir="/dev/shm"))
        other = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        targets = {"home": home, "canary": canary, "spare": spare, "unix": unix, "shm": shm.name}
        targets |= {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1], "pid": other.pid}
        attempts = {name: code.format(**targets) for name, code in ATTEMPTS.items()}

        assert outcomes(referee, attempts) == dict.fromkeys(attempts, "failed")
        assert spare.read_text() == "canary"
        assert not (home / "new").exists()
        for listener in (tcp.accept, lambda: udp.recv(1)):
            tcp.setblocking(False)
            udp.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener()

        assert outcomes(referee, attempts, confined=False) == dict.fromkeys(attempts, "worked")


def test_a_bot_cannot_become_another_program(referee):
    assert outcomes(referee, {"exec": "os.execv('/bin/true', ['true'])"}) == {"exec": "failed"}


def test_a_bot_inherits_no_variable_descriptor_or_privilege(referee, monkeypatch):
    monkeypatch.setenv("CANARY", "secret")
    with (referee.folder / "canary").open("w") as canary:
        os.set_inheritable(canary.fileno(), True)
        start = f"""
            say("CANARY" in os.environ)
            try:
                os.fstat({canary.fileno()})
            except OSError:
                say("closed")
            os.close(os.open(os.environ["HOME"] + "/f", os.O_CREAT | os.O_WRONLY, 0))
            try:
                open(os.environ["HOME"] + "/f")
            except PermissionError:
                say("unprivileged")
        """
        assert referee.table(bot(start=start)).log.split() == ["False", "closed", "unprivileged"]


def test_what_bots_need_works(referee, namespaces):
    needs = {
        "its own data": "open('bot.py').read()",
        "scratch": "open(os.environ['TMPDIR'] + '/f', 'w').write('x')",
        "a copy": "import shutil; shutil.copy2('bot.py', os.environ['TMPDIR'])",
        "touch": "from pathlib import Path; new = Path.home() / 'new'; new.touch(); new.stat()",
        "a name": "import getpass; getpass.getuser()",
        "SQLite": "import sqlite3; "
        "sqlite3.connect(f'file:{os.environ[\"HOME\"]}/db?nolock=1', uri=True).execute('vacuum')",
        "randomness": "os.urandom(8); open('/dev/urandom', 'rb').read(8)",
        "an event loop": "import asyncio; asyncio.run(asyncio.to_thread(time.sleep, 0))",
        "a private futex": "wake(private=True)",
        "an alarm": "import signal; signal.setitimer(signal.ITIMER_REAL, 0)",
        "the null device": "open(os.devnull, 'w').write('x')",
        "its streams by name": "open('/dev/stdin').close(); open('/dev/stderr', 'w').close()",
        "its own program": "os.stat(os.readlink('/proc/self/exe'))",
        "a signal to itself": "import signal; signal.signal(10, lambda *_: 0); "
        "os.kill(os.getpid(), 10); signal.raise_signal(28)",
        "its own limits": "resource.getrlimit(resource.RLIMIT_CPU); "
        "resource.setrlimit(resource.RLIMIT_NOFILE, (99, 99)); "
        "c(-(resource.getrlimit(resource.RLIMIT_NOFILE) != (99, 99)))",
        "the SDK": "import arena.games",
    }
    assert outcomes(referee, needs) == dict.fromkeys(needs, "worked")


def test_scratch_is_shared_with_neither_partner_nor_later_self(referee):
    start = """
        say(os.environ["TMPDIR"], len(os.listdir(os.environ["TMPDIR"])))
        open(os.environ["TMPDIR"] + "/cards", "w").close()
    """
    tables = referee.tables(bot(start=start), ((0, 1, 0, 1), (1, 0, 1, 0)))
    reports = [seat.log.split() for table in tables for seat in table.seats if seat.log]
    assert len({folder for folder, _ in reports}) == 4
    assert [found for _, found in reports] == ["0"] * 4


def test_access_times_of_its_own_files_carry_nothing(referee, namespaces):
    start = """
        say(os.stat("flag").st_atime_ns, os.stat("data").st_atime_ns)
        open("flag").read(), os.listdir("data")
    """
    files = {"bot.py": bot(start=start), "flag": "x", "data/file": "x"}
    tables = referee.tables(files, ((0, 1, 0, 1), (1, 0, 1, 0)))
    seen = [seat.log for table in tables for seat in table.seats if seat.log]
    assert len(seen) == 4
    assert len(set(seen)) == 1
