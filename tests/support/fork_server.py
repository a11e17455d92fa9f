"""A Python that has imported the commands once, and forks to run each of them.

Most of a short command's time goes on imports. A fork skips those and is still a process of its
own, with its own folder, environment, pipes, locks and exit status. Nothing needs restoring.
"""

import gc
import json
import os
import pkgutil
import runpy
import signal
import socket
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from importlib import import_module

# Python or a library may read any other variable as it loads, so a change takes a new server.
_READ_LATER = ("ARENA_HOME", "COLUMNS", "PYTEST_CURRENT_TEST", "PYTHONPATH")
_LONGEST_MESSAGE = 2**20
_busy = threading.Lock()


def run(command, cwd, env, timeout, input=""):
    """Run a Python script as `subprocess.run` would, or return None if a fork cannot do so."""
    if sys.platform != "linux" or not _busy.acquire(blocking=False):
        return None
    try:
        server = _server(frozenset(item for item in env.items() if item[0] not in _READ_LATER))
        if any(module.name in server.loaded for module in pkgutil.iter_modules(_python_path(env))):
            return None
        ours, theirs = _pipes()
        order = json.dumps([command, str(cwd), env, timeout]).encode()
        socket.send_fds(server.channel, [order], theirs)
        for descriptor in theirs:
            os.close(descriptor)
        with ThreadPoolExecutor(len(ours)) as threads:
            threads.submit(_write, ours[0], input)
            stdout, stderr, status = threads.map(_read, ours[1:])
    finally:
        _busy.release()
    if int(status) == -signal.SIGALRM:
        raise subprocess.TimeoutExpired(command, timeout, stdout, stderr)
    return subprocess.CompletedProcess(command, int(status), stdout, stderr)


class _Server:
    """The server's process, which ends when this object goes."""

    def __init__(self, environment):
        self.channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", __file__, str(theirs.fileno())],
                env={"OPENBLAS_NUM_THREADS": "1", **dict(environment)},  # Forks have no threads.
                pass_fds=[theirs.fileno()],
                # A fork keeps `sys.stdout` and the others, which must have been opened on pipes.
                **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
            )
        weakref.finalize(self, _stop, process, self.channel)
        modules = self.channel.recv(_LONGEST_MESSAGE).decode().split()
        assert modules, process.stderr.read().decode()
        self.loaded = {*modules, "sitecustomize"}
        """The modules that a folder on PYTHONPATH is too late to replace."""


_server = lru_cache(maxsize=2)(_Server)


def _stop(process, channel):
    with process, channel:
        process.kill()


def _python_path(env):
    return [folder for folder in env.get("PYTHONPATH", "").split(os.pathsep) if folder]


def _pipes():
    """Return our ends and the fork's, for stdin, stdout, stderr and the exit status."""
    stdin, *outputs = (os.pipe() for _ in range(4))
    return zip(reversed(stdin), *outputs, strict=True)


def _write(descriptor, text):
    with suppress(BrokenPipeError), open(descriptor, "w") as pipe:
        pipe.write(text)


def _read(descriptor):
    with open(descriptor) as pipe:
        return pipe.read()


def _load():
    from arena.cli.commands import arena
    from arena.languages import installed_tools

    for name in arena.list_commands(None):
        arena.get_command(None, name)
    for name in ("arena.sandbox.syscalls", "landlockpy", "numpy", "tabulate", "tqdm"):
        with suppress(RuntimeError, OSError):  # The host may have no libseccomp.
            import_module(name)
    installed_tools()  # It asks Node, Rust and Go where they are, and keeps the answers.
    gc.freeze()


def _serve(channel):
    """Fork at each order. Return that order in the fork, and exit when there are no more."""
    channel.send(" ".join(name for name in sys.modules if "." not in name).encode())
    while True:
        order, descriptors, _, _ = socket.recv_fds(channel, _LONGEST_MESSAGE, 4)
        if not order:
            sys.exit()
        *streams, status = descriptors
        if not (pid := os.fork()):
            for number, descriptor in enumerate(streams):
                os.dup2(descriptor, number)
            for descriptor in (*descriptors, channel.detach()):
                os.close(descriptor)
            return json.loads(order)
        for descriptor in streams:
            os.close(descriptor)
        _write(status, str(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])))


def _become(command, cwd, env, timeout):
    signal.alarm(timeout)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = command
    sys.path[:0] = [os.path.dirname(command[0]), *map(os.path.abspath, _python_path(env))]
    runpy.run_path(command[0], run_name="__main__")


if __name__ == "__main__":
    _load()
    _become(*_serve(socket.socket(fileno=int(sys.argv[1]))))
