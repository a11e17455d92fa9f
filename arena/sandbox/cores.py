"""Counting the usable cores, and keeping each referee and its bots on one of them.

They take turns, and waking another core is slow.
"""

import math
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.sandbox import kernel

_CGROUPS = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """Return how many cores a run may use, within any CPU quota, rounded up.

    A container sees all of its host's cores, so their number alone would be too high.
    """
    if sys.platform != "linux":
        return os.cpu_count() or 1
    return math.ceil(min([len(os.sched_getaffinity(0)), *_cpu_quotas()]))


@contextmanager
def own_core() -> Iterator[None]:
    """Pin this thread, and what it starts, to a core that no other referee has, if any is left."""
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


def _cpu_quotas() -> Iterator[float]:
    """Yield the quota, in cores, of each cgroup that has one and holds this process."""
    for membership in _text("/proc/self/cgroup").splitlines():
        _, controllers, path = membership.split(":", 2)
        if not controllers:  # Version 2.
            root, files = _CGROUPS, ["cpu.max"]
        elif "cpu" in controllers.split(","):
            root, files = _CGROUPS / "cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        # A container may have its own group mounted as the root, and the path missing below it.
        group = Path(path.lstrip("/"))
        for folder in (group, *group.parents):
            match " ".join(_text(root / folder / name) for name in files).split():
                case [quota, period] if quota not in ("max", "-1"):
                    yield int(quota) / int(period)


def _text(file: Path | str) -> str:
    with suppress(OSError):
        return Path(file).read_text(errors="surrogateescape")
    return ""
