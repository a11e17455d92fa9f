"""The watch on those limits of a running bot that the kernel cannot enforce."""

import re
import resource
import signal

from arena.errors import FaultError, KilledError
from arena.sandbox import scratch, usage
from arena.sandbox.program import MEGABYTE

MAX_THREADS = 64
MAX_OPEN_FILES = 1024  # Node opens all the modules that a package imports at once.
SCRATCH_MB = 64
SCRATCH_FILES = 1000

_QUICK_INSPECTIONS = 8
_FORK_MB = 8
# The last words of Python, Java, C++, Rust and Node when they are refused memory.
_OUT_OF_MEMORY = re.compile(rb"MemoryError|bad_alloc|memory allocation of|heap out of memory")


class ExitError(FaultError):
    """A bot's exit before it replied. A negative `status` is the signal that ended it."""

    def __init__(self, status: int) -> None:
        if status < 0:
            detail = f"was ended by signal {-status}: {signal.strsignal(-status)}"
        else:
            detail = f"exited with status {status}"
        super().__init__("crash", detail)
        self.status = status


class Watch:
    def __init__(self, folder: str, memory_mb: int) -> None:
        self._scratch = folder
        self._memory_mb = memory_mb
        self._inspections = 0

    def rlimits(self) -> dict[int, int]:
        return {
            # A backstop only: runtimes reserve far more than they touch.
            resource.RLIMIT_DATA: (2 * self._memory_mb + 4096) * MEGABYTE,
            resource.RLIMIT_FSIZE: (SCRATCH_MB + 1) * MEGABYTE,
            resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        }

    def inspect(self, pid: int) -> None:
        memory, threads, task = usage.footprint(pid)
        if memory > self._memory_mb * MEGABYTE:
            raise self._out_of_memory()
        if threads > MAX_THREADS:
            raise FaultError("limit", f"ran more than {MAX_THREADS} threads")
        # A bot can set the folder's time back, so now and then look anyway.
        self._inspections += 1
        if scratch.was_used(self._scratch) or self._inspections % _QUICK_INSPECTIONS == 0:
            room = SCRATCH_MB * MEGABYTE
            deleted = usage.deleted_files(task, self._scratch) if task else []
            room -= sum(room // 4 if size is None else size for size in deleted)
            if scratch.exceeds([self._scratch], room, SCRATCH_FILES):
                raise _scratch_full()

    def cause_of_death(self, status: int, peak_memory: int, last_words: bytes) -> FaultError:
        """Return the bot's fault, or raise a `HostError` if its death is none."""
        if status == -signal.SIGKILL:
            # The kernel may kill a greedy bot before we see it. The peak includes our own fork.
            ours = usage.peak_memory(resource.getrusage(resource.RUSAGE_SELF))
            if peak_memory > max(self._memory_mb * MEGABYTE, ours + _FORK_MB * MEGABYTE):
                return self._out_of_memory()
            raise KilledError(
                "a bot was killed from outside, by `kill -9` or because memory ran out. Allow "
                "four times `memory_mb` per worker.",
                hint="It may help to use fewer --workers.",
            )
        scratch.require_room(self._scratch)
        if status == -signal.SIGSYS:
            return FaultError("crash", "killed itself")
        if status == -signal.SIGXFSZ:
            return _scratch_full()
        if _OUT_OF_MEMORY.search(last_words):
            return self._out_of_memory()
        return ExitError(status)

    def _out_of_memory(self) -> FaultError:
        return FaultError("memory", f"needed more than {self._memory_mb} MB of memory")


def _scratch_full() -> FaultError:
    limits = f"{SCRATCH_MB} MB, {SCRATCH_FILES:,} files or {scratch.MAX_DEPTH} levels"
    return FaultError("limit", f"kept more than {limits} in its scratch folder")
