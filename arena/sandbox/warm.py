"""A warm interpreter, which starts a Python script in a fraction of the time that Python takes.

It has loaded only Python and modules of ours. Its child is confined as any other is, before the
script's first line. `warm_child` has the code that runs in it.
"""

import marshal
import os
import socket
import subprocess
import sys
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from arena.errors import HostError
from arena.sandbox import kernel
from arena.sandbox.guards import Guards
from arena.sandbox.program import Interpreter, Program
from arena.sandbox.warm_child import READY, Script

# Python and the C library read these as they start, and later it is too late.
_READ_AT_THE_START = ("PYTHON", "LANG", "LC_", "LD_", "MALLOC_", "GLIBC_", "TZ")
_LOADED_ALREADY = {*sys.stdlib_module_names, "arena", "sitecustomize", "usercustomize"}

# A child dies with the thread that started its interpreter, so each thread has its own.
_of_thread = threading.local()


class Forked:
    """A child of ours that `subprocess` did not start."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.returncode: int | None = None

    def wait(self) -> int:
        if self.returncode is None:
            self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return self.returncode


def script_of(program: Program, argv: Sequence[str], environment: dict[str, str]) -> Script | None:
    """Return the script that a program runs, if it would behave alike in a warm interpreter."""
    if not program.interpreter or argv[0] != program.interpreter.executable:
        return None
    is_alone = argv[1:2] == ["-P"]
    words, folder = [*argv[1 + is_alone :]], os.path.realpath(program.folder)
    usual = dict(program.interpreter.environment)
    changed = (name for name in {*environment, *usual} if environment.get(name) != usual.get(name))
    if any(name.startswith(_READ_AT_THE_START) and name != "PYTHONPATH" for name in changed):
        return None
    if not words or words[0].startswith("-") or not words[0].endswith(".py"):
        return None
    if not os.path.isfile(file := os.path.join(folder, words[0])):
        return None
    paths = [] if is_alone else [os.path.dirname(os.path.realpath(file))]
    if added := environment.get("PYTHONPATH"):
        own = (path for path in added.split(":") if path != usual.get("PYTHONPATH"))
        paths += (os.path.normpath(os.path.join(folder, path)) for path in own)
    with suppress(OSError):
        names = (name.partition(".")[0] for path in paths for name in os.listdir(path))
        if _LOADED_ALREADY.isdisjoint(names):
            return Script(words, folder, environment, paths)
    return None


def warm_interpreter(interpreter: Interpreter, clone: int) -> "WarmInterpreter | None":
    """Return this thread's, or None on a host where it cannot fork as it must."""
    started = vars(_of_thread).setdefault("started", {})
    key = (os.getpid(), interpreter)
    if key not in started or (started[key] and started[key].has_ended()):
        warm = WarmInterpreter(interpreter, clone)
        started[key] = warm if warm.is_ready() else None
    found: WarmInterpreter | None = started[key]
    return found


class WarmInterpreter:
    def __init__(self, interpreter: Interpreter, clone: int) -> None:
        code = f"{interpreter.preload}\nfrom arena.sandbox.warm_child import serve\nserve({clone})"
        self._channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            # Its streams cannot seek, as a bot's cannot: Python's objects for them remember that.
            self._process = subprocess.Popen(
                (interpreter.executable, "-P", "-c", code),
                cwd="/",
                env={**dict(interpreter.environment), "HOME": os.devnull},
                stdin=theirs.fileno(),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                preexec_fn=partial(kernel.die_with, os.getpid()),
            )
        weakref.finalize(self, _end, self._process, self._channel, os.getpid())

    def is_ready(self) -> bool:
        return self._channel.recv(len(READY)) == READY

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def start(
        self, script: Script, guards: Guards, calls: bytes, descriptors: Sequence[int]
    ) -> tuple[Forked, str]:
        """Return the child, and why it could not be confined, if it could not.

        The `descriptors` are the rules for its files, and its three streams.
        """
        os.sched_setaffinity(self._process.pid, os.sched_getaffinity(0))
        ours, theirs = socket.socketpair()
        with ours:
            try:
                with theirs:
                    socket.send_fds(self._channel, [b"."], [theirs.fileno(), *descriptors])
                child = Forked(int(self._channel.recv(32)))
            except BaseException as error:
                self._process.kill()  # Or its answer could be taken for the next one.
                self._process.wait()
                if isinstance(error, OSError | ValueError):
                    raise HostError(
                        "the Python process that starts bots was killed, or could not fork."
                    ) from None
                raise
            with suppress(ConnectionError):  # It was killed, as the caller will find.
                ours.sendall(marshal.dumps(((*guards,), calls, (*script,))))
                ours.shutdown(socket.SHUT_WR)
                return child, os.fsdecode(ours.recv(4096))
        return child, ""


def _end(process: "subprocess.Popen[bytes]", channel: socket.socket, owner: int) -> None:
    channel.close()
    if os.getpid() == owner:
        with process:
            process.kill()
