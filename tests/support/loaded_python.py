"""The server behind `forks`: it loads the commands, and forks to run each one that is ordered."""

import atexit
import fcntl
import gc
import json
import multiprocessing.util
import os
import pkgutil
import runpy
import signal
import socket
import sys
import threading
from contextlib import suppress
from importlib import import_module

LONGEST_MESSAGE = 2**20

_MOST_DESCRIPTORS = 32
_LOADED_LATE = (
    *("arena.sandbox.syscalls", "landlockpy", "multiprocessing.popen_spawn_posix"),
    *("multiprocessing.queues", "multiprocessing.synchronize", "numpy.ma", "numpy.random", "tqdm"),
)
_COMMANDS_WITH_WORKERS = {"audit", "close", "compare", "import", "review", "run"}
_SPARES = 3  # Two workers, and the resource tracker.


def _load():
    """Do once what every command would do alike."""
    from arena.cli.commands import arena
    from arena.games.registry import installed
    from arena.languages import installed_tools

    for name in arena.list_commands(None):
        arena.get_command(None, name)
    for name in _LOADED_LATE:
        with suppress(RuntimeError, OSError):  # The host may have no libseccomp.
            import_module(name)
    for package in ("arena.rating", *(f"arena.games.{game}" for game in installed().games)):
        with suppress(ModuleNotFoundError):  # A plug-in's game is elsewhere.
            for module in pkgutil.iter_modules(import_module(package).__path__):
                import_module(f"{package}.{module.name}")
    installed_tools()  # It asks Node, Rust and Go where they are, and keeps the answers.
    gc.freeze()


def _serve(channel):
    """Fork at each order. Return that order in the fork, and exit when there are no more."""
    channel.send(" ".join(name for name in sys.modules if "." not in name).encode())
    while True:
        order, (*streams, status) = _next_order(channel)
        if not (pid := os.fork()):
            channel.close()
            os.close(status)
            _renumber(streams, range(3))
            return order
        for descriptor in streams:
            os.close(descriptor)
        with suppress(BrokenPipeError), open(status, "w") as pipe:
            pipe.write(str(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])))


def _next_order(channel):
    order, descriptors, _, _ = socket.recv_fds(channel, LONGEST_MESSAGE, _MOST_DESCRIPTORS)
    if not order:
        os._exit(0)
    return json.loads(order), descriptors


def _renumber(descriptors, numbers):
    above_all = max(*descriptors, *numbers) + 1
    copies = [fcntl.fcntl(descriptor, fcntl.F_DUPFD, above_all) for descriptor in descriptors]
    for descriptor in descriptors:
        os.close(descriptor)
    for copy, number in zip(copies, numbers, strict=True):
        os.dup2(copy, number)
        os.close(copy)


def _be_the_command(command, cwd, env, python_path, timeout):
    from arena.games.registry import installed

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = command
    sys.path[:0] = [os.path.dirname(command[0]), *map(os.path.abspath, python_path)]
    if python_path:
        installed.cache_clear()
    if _COMMANDS_WITH_WORKERS.intersection(command):
        _spawn_from_spares()
    signal.alarm(timeout)
    runpy.run_path(command[0], run_name="__main__")


def _spawn_from_spares():
    """Fork some children now, each to stand for a new Python that `multiprocessing` asks for.

    The command has opened nothing yet, so they share as little with it as new ones would.
    """
    spares, spawn = [], multiprocessing.util.spawnv_passfds
    for _ in range(_SPARES):
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        if not (pid := os.fork()):
            for channel in (ours, *(channel for _, channel in spares)):
                channel.close()
            _be_a_spare(theirs)
        theirs.close()
        spares.append((pid, ours))

    def from_a_spare(path, arguments, descriptors):
        if not spares:
            return spawn(path, arguments, descriptors)
        pid, channel = spares.pop()
        order = [arguments[arguments.index("-c") + 1 :], dict(os.environ), descriptors]
        with channel:
            socket.send_fds(channel, [json.dumps(order).encode()], descriptors)
        return pid

    multiprocessing.util.spawnv_passfds = from_a_spare


def _be_a_spare(channel):
    with channel:
        ((code, *arguments), env, numbers), descriptors = _next_order(channel)
    _renumber(descriptors, numbers)
    os.environ.update(env)
    sys.argv = ["-c", *arguments]
    exec(code, {})
    sys.exit()


def _exit_without_unloading(status):
    """Exit as Python does, but for unloading, which would copy each page that the fork shares."""
    threading._shutdown()
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        if not stream.closed:
            stream.flush()
    os._exit(status)


def main():
    _load()
    try:
        _be_the_command(*_serve(socket.socket(fileno=int(sys.argv[1]))))
    except SystemExit as ending:
        if isinstance(ending.code, str):
            raise
        _exit_without_unloading(ending.code or 0)


if __name__ == "__main__":
    main()
