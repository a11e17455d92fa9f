"""Noticing that the referee has been suspended and resumed, as by Ctrl-Z and `fg`.

Bots have sessions of their own, so one that is awake then runs on, and its clock with it.
"""

import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from arena.errors import SuspendedError

MAX_SUSPENSIONS = 20

_HANDLER_SECONDS = 0.03

resumptions = 0
"""How often this process has been resumed since `watch` was called."""

Result = TypeVar("Result")


def watch() -> None:
    """Start counting `resumptions`. Python lets only the main thread do so."""
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGCONT, _count)


def was_resumed(since: int) -> bool:
    time.sleep(_HANDLER_SECONDS)  # Another thread may have been given the signal.
    return resumptions != since


def again_if_suspended(play: Callable[[], Result]) -> Result:
    """Call `play` until a suspension does not spoil it, up to `MAX_SUSPENSIONS` times."""
    for _ in range(MAX_SUSPENSIONS - 1):
        with suppress(SuspendedError):
            return play()
    return play()


def _count(number: int, frame: object) -> None:
    global resumptions
    resumptions += 1
