"""What a running process uses, as Linux reports it. Elsewhere nothing is reported."""

import os
import re
import resource
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from arena.sandbox.kernel import LINUX

# The kernel escapes any newline in the program's name, which is the first field.
_STATUS_FIELD = re.compile(rb"\n(VmHWM|VmRSS|VmSwap|VmPTE|Threads):\s+(\d+)")
_READ_SIZE = 16 * 1024
_CPUCLOCK_SCHED = 2


class Footprint(NamedTuple):
    memory: int = 0
    """The most memory that the process has held, in bytes."""
    threads: int = 0
    task: str | None = None
    """The folder in /proc of one of the process's living threads."""


def cpu_clock(pid: int) -> Callable[[], float]:
    """Return a function that gives the process's CPU seconds, until the process is reaped."""
    return partial(time.clock_gettime, ~pid << 3 | _CPUCLOCK_SCHED) if LINUX else lambda: 0.0


def cpu_seconds(pid: int) -> float:
    return cpu_clock(pid)()


def own_delay() -> float:
    """Return how long this thread has been running or queueing, and so not waiting on its pipes."""
    return time.thread_time() + _queueing_seconds("/proc/thread-self")


def queueing_by_thread(pids: Iterable[int]) -> dict[str, float]:
    """Return how long each thread of these processes has waited for a processor."""
    return {task: _queueing_seconds(task) for pid in pids for task in _tasks(pid)}


def _queueing_seconds(task: str) -> float:
    return sum(map(int, _read(f"{task}/schedstat").split()[1:2])) / 1e9


def kills_for_memory() -> int:
    """Return how many processes the kernel has killed for want of memory since it started."""
    return sum(map(int, re.findall(rb"^oom_kill (\d+)", _read("/proc/vmstat"), re.MULTILINE)))


def wants_to_run(pid: int) -> bool:
    """Return whether a thread is running, or is waiting for the host's processors or disks."""
    return any(_stat_fields(task)[:1] in ([b"R"], [b"D"]) for task in _tasks(pid))


def footprint(pid: int) -> Footprint:
    # The first thread reports no memory once it has ended, though the others may go on.
    for task in _tasks(pid):
        status = {key: int(value) for key, value in _STATUS_FIELD.findall(_read(f"{task}/status"))}
        if b"VmHWM" in status:
            held = max(status[b"VmHWM"], status[b"VmRSS"] + status[b"VmSwap"])
            return Footprint((held + status[b"VmPTE"]) * 1024, status[b"Threads"], task)
    return Footprint()


def peak_memory(used: resource.struct_rusage) -> int:
    """Return the most bytes that a process held, from the kernel's account of it."""
    return used.ru_maxrss * 1024 if LINUX else 0


def deleted_files(task: str, folder: str) -> list[int | None]:
    """Return the sizes of the folder's deleted files that still take up room.

    A size that is unknown is None.
    """
    inside = os.fsencode(os.path.basename(folder))
    maps = _read(f"{task}/maps")
    lines = maps.split(b"\n") if inside in maps else ()  # A file's name may hold a return.
    sizes: dict[int, int | None] = {
        int(line.split()[4]): None
        for line in lines
        if inside in line and line.endswith(b"(deleted)")
    }
    for descriptor in _list(f"{task}/fd"):
        with suppress(OSError):
            file = os.stat(f"{task}/fd/{descriptor}")
            if file.st_nlink == 0:
                sizes[file.st_ino] = file.st_size
    return list(sizes.values())


def group_members(group: int) -> list[int]:
    pids = filter(str.isdigit, _list("/proc"))
    return [int(pid) for pid in pids if _stat_fields(f"/proc/{pid}")[2:3] == [b"%d" % group]]


def _tasks(pid: int) -> Iterator[str]:
    yield f"/proc/{pid}/task/{pid}"
    yield from (f"/proc/{pid}/task/{tid}" for tid in _list(f"/proc/{pid}/task") if tid != str(pid))


def _stat_fields(task: str) -> list[bytes]:
    """Return a task's stat fields from the state on, since the program chooses the name before."""
    return _read(f"{task}/stat").rpartition(b")")[2].split()


# Threads and processes end at any moment, and their entries go with them.


def _read(path: str) -> bytes:
    try:
        file = os.open(path, os.O_RDONLY)
        try:
            return b"".join(iter(partial(os.read, file, _READ_SIZE), b""))
        finally:
            os.close(file)
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return b""


def _list(path: str) -> list[str]:
    try:
        return os.listdir(path)
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return []
