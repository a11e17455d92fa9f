"""What runs in a warm interpreter: a loop that forks, and a child that becomes a bot's script.

The loop runs outside the sandbox, and each bot starts with a copy of its memory. So it reads
nothing about any bot, and is not even their parent, to learn how they end.
"""

import atexit
import gc
import io
import marshal
import os
import socket
import sys
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import NamedTuple, NoReturn

from arena.sandbox import kernel
from arena.sandbox.guards import Guards, require_reach

READY = b"ready"
DESCRIPTORS = 5
"""Each request brings a socket to the new child, the rules for its files, and its three streams."""


class Script(NamedTuple):
    argv: list[str]
    folder: str
    environment: dict[str, str]
    search_path: list[str]


def serve(clone: int) -> None:
    """Fork for each request until the referee goes. Each child runs its script here."""
    fork = kernel.sibling_fork(clone)
    gc.freeze()  # Or a child's collections would write to every page, and so copy it.
    with socket.socket(fileno=os.dup(0)) as referee:
        referee.send(READY)
        while True:
            request, descriptors, _, _ = socket.recv_fds(referee, 1, DESCRIPTORS)
            if not request:
                return
            if not (pid := fork()):
                break
            for descriptor in descriptors:
                os.close(descriptor)
            referee.send(b"%d" % pid)
    _run(_confined(*descriptors))
    _exit()


def _confined(channel: int, file_rules: int, *streams: int) -> Script:
    """Return the script to run. Closing the channel with no word says that the guards are up."""
    try:
        with open(channel, "rb", closefd=False) as request:
            of_guards, calls, of_script = marshal.loads(request.read())
        guards, script = Guards(*of_guards), Script(*of_script)
        os.setsid()
        os.chdir(script.folder)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
        guards.confine(file_rules, will_exec=False)
        kernel.load_filter(calls)
        require_reach((script.folder, guards.scratch))
        kernel.close_others()
    except BaseException as error:
        try:
            os.write(channel, os.fsencode(str(error) or repr(error)))
        finally:
            os._exit(1)
    return script


def _run(script: Script) -> None:
    """Do what `python SCRIPT` does."""
    os.environ.clear()
    os.environ.update(script.environment)
    sys.path[:0] = script.search_path
    sys.argv = script.argv
    sys.orig_argv = [sys.executable, *script.argv]
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = path = os.path.join(script.folder, script.argv[0])
    main.__loader__ = loader = SourceFileLoader("__main__", path)
    vars(main).update(__builtins__=sys.modules["builtins"], __annotations__={}, __cached__=None)
    try:
        exec(compile(loader.get_data(path), path, "exec", dont_inherit=True), vars(main))
    except SystemExit:
        raise
    except BaseException as error:
        own = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(own), own)
        sys.exit(1)


def _exit() -> NoReturn:
    """End as Python does, except that freeing every module would take longer than the start."""
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    for each in (*gc.get_objects(), sys.__stdout__, sys.__stderr__):
        if type(each) in (io.TextIOWrapper, io.BufferedWriter) and each is not None:
            with suppress(OSError, ValueError):
                each.flush()
    os._exit(0)
