"""Keeps a referee and its bots on one core. They take turns, and waking another core is slow."""

import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from arena.sandbox import kernel


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def own_core() -> Iterator[None]:
    """Pins this thread, and what it starts, to a core that no other referee has, if any is left."""
    if sys.platform != "linux":
        yield
        return
    allowed = os.sched_getaffinity(0)
    # An abstract socket's name is a claim that all users' runs see, and that a death releases.
    with socket.socket(socket.AF_UNIX) as claim:
        # The scheduler put us where other programs leave most room, so try that core first.
        for core in dict.fromkeys((kernel.current_core(), *sorted(allowed))):
            try:
                claim.bind(f"\0trick-arena-core-{core}")
            except OSError:
                continue
            os.sched_setaffinity(0, {core})
            break
        try:
            yield
        finally:
            os.sched_setaffinity(0, allowed)
