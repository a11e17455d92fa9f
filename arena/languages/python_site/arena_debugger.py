"""What runs inside a Python bot under `arena debug`. `analysis/debugging.py` is the other end.

The bot's stdin and stdout carry the protocol. So pdb writes to stderr, and gets each command as a
file in the scratch folder.
"""

import os
import signal
import sys
import time
from functools import cache
from types import FrameType, TracebackType
from typing import Any

VARIABLE, PROFILING = "ARENA_DEBUG", "profile"
INSTALLED_FILE, COMMAND_FILE = ".debugger", ".debugger-command"
WANTS_COMMAND = "\x05"
"""What ends a prompt on stderr."""
BEGIN, REPORT, PAUSE = signal.SIGUSR1, signal.SIGUSR2, signal.SIGINT

_LOOK_SECONDS = 0.02
_FUNCTIONS_REPORTED = 20


def install() -> None:
    """Wait for the signal to begin. Until then, `breakpoint()` does nothing, as at a table."""
    if os.environ[VARIABLE] == PROFILING:
        _prepare_to_profile()
    else:
        signal.signal(BEGIN, _take_breakpoints)
    _take_over_pdb()
    with open(_in_scratch(INSTALLED_FILE), "w"):
        pass


def _in_scratch(name: str) -> str:
    return os.path.join(os.environ["TMPDIR"], name)


def _take_over_pdb() -> None:
    """Make `pdb.set_trace()` a `breakpoint()`, or it would wait for commands on stdin."""
    import pdb

    for name in ("cmd", "code"):  # A bot may have modules of these names.
        sys.modules.pop(name, None)
    pdb.set_trace = breakpoint


def _take_breakpoints(number: int, frame: FrameType | None) -> None:
    sys.breakpointhook = lambda *_, **__: _debugger().set_trace(sys._getframe(1))
    sys.excepthook = _post_mortem
    signal.signal(PAUSE, lambda number, frame: _debugger().set_trace(frame))


def _post_mortem(
    kind: type[BaseException], error: BaseException, traceback: TracebackType | None
) -> None:
    sys.__excepthook__(kind, error, traceback)
    _debugger().reset()
    _debugger().interaction(None, traceback)


@cache
def _debugger() -> Any:
    from pdb import Pdb

    class Debugger(Pdb):
        def do_interact(self, arg: str) -> None:
            self.error("interact needs the bot's stdin. Type your Python at this prompt.")

    commands: Any = _Commands()
    return Debugger(
        stdin=commands, stdout=sys.stderr, skip=["arena.*"], nosigint=True, readrc=False
    )


class _Commands:
    def readline(self) -> str:
        print(WANTS_COMMAND, end="", file=sys.stderr, flush=True)
        while True:
            if os.path.exists(path := _in_scratch(COMMAND_FILE)):
                with open(path, encoding="utf-8", errors="replace") as file:
                    line = file.read()
                if line.endswith("\n"):
                    os.remove(path)
                    return line
            time.sleep(_LOOK_SECONDS)


def _prepare_to_profile() -> None:
    from cProfile import Profile
    from json import dumps

    # The time in which it is paused, between its turns, is not the bot's.
    profile, replies = Profile(time.process_time), os.dup(1)

    def report(number: int, frame: FrameType | None) -> None:
        profile.disable()
        rows = [
            (each.totaltime, each.inlinetime, each.callcount, _name_of(each.code))
            for each in profile.getstats()
            if getattr(each.code, "co_filename", "") != __file__ and "_lsprof" not in str(each.code)
        ]
        os.write(replies, dumps(sorted(rows, reverse=True)[:_FUNCTIONS_REPORTED]).encode() + b"\n")

    signal.signal(BEGIN, lambda number, frame: profile.enable())
    signal.signal(REPORT, report)


def _name_of(code: Any) -> str:
    if isinstance(code, str):
        return code.strip("<>")
    return f"{code.co_qualname} ({code.co_filename}:{code.co_firstlineno})"
