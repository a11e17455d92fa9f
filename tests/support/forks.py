"""Runs a command as a fork of `loaded_python`, a server that has imported the commands once.

Most of a short command's time goes on imports. A fork skips those and is still a process of its
own, with its own folder, environment, pipes, locks and exit status. Nothing needs restoring.
"""

import json
import os
import pkgutil
import signal
import socket
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache

from tests.support import loaded_python

# Python or a library may read any other variable as it loads, so a change takes a new server.
_READ_LATER = ("ARENA_HOME", "COLUMNS", "PYTEST_CURRENT_TEST", "PYTHONPATH")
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
        order = json.dumps([command, str(cwd), env, _python_path(env), timeout]).encode()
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
                [sys.executable, "-P", loaded_python.__file__, str(theirs.fileno())],
                env={"OPENBLAS_NUM_THREADS": "1", **dict(environment)},  # Forks have no threads.
                pass_fds=[theirs.fileno()],
                # A fork keeps `sys.stdout` and the others, which must have been opened on pipes.
                **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
            )
        weakref.finalize(self, _stop, process, self.channel)
        modules = self.channel.recv(loaded_python.LONGEST_MESSAGE).decode().split()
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
