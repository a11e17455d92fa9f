"""A program that answers each line with a line, and is paused in between."""

import os
import re
import resource
import select
import signal
import time
from contextlib import ExitStack, suppress

from arena.errors import FaultError
from arena.sandbox import scratch, usage
from arena.sandbox.clock import TICK, Clock
from arena.sandbox.confine import Launch, Pipe
from arena.sandbox.log import CappedLog
from arena.sandbox.program import MEGABYTE, Cell, Program
from arena.text import quoted

MAX_LINE = 64 * 1024
MAX_THREADS = 64
MAX_OPEN_FILES = 256
SCRATCH_MB = 64
SCRATCH_FILES = 1000

_PIPE_SIZE = 64 * 1024
_CPU_BETWEEN_INSPECTIONS = 0.002
_QUICK_INSPECTIONS = 8
_GOODBYE_SECONDS = 0.25
_EXIT_SECONDS = 2.0
# The last words of Python, Java, C++, Rust and Node when they are refused memory.
_OUT_OF_MEMORY = re.compile(rb"MemoryError|bad_alloc|memory allocation of|heap out of memory")


class Process:
    def __init__(self, program: Program, cell: Cell, memory_mb: int, log: CappedLog) -> None:
        self.last_reply_seconds = 0.0
        self._memory_mb = memory_mb
        self._log = log
        self._log_start = log.written
        self._unread = b""
        self._cpu = 0.0
        self._next_inspection = 0.0
        self._inspections = 0
        rlimits = {
            # A backstop only: runtimes reserve far more than they touch.
            resource.RLIMIT_DATA: (2 * memory_mb + 4096) * MEGABYTE,
            resource.RLIMIT_FSIZE: (SCRATCH_MB + 1) * MEGABYTE,
            resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        }
        with ExitStack() as ours, ExitStack() as childs:
            self._scratch = str(ours.enter_context(scratch.temporary(cell.workspace)))
            stdin, stdout, stderr = (Pipe(*os.pipe()) for _ in range(3))
            self._stdin = ours.enter_context(open(stdin.write, "wb", buffering=0))
            self._stdout, self._stderr = stdout.read, stderr.read
            for end in (stdout.read, stderr.read):
                ours.callback(os.close, end)
            for end in (stdin.read, stdout.write, stderr.write):
                childs.callback(os.close, end)
            launch = Launch(program, self._scratch, cell.confined, rlimits)
            self._child = launch.start(stdin.read, stdout.write, stderr)
            self._resources = ours.pop_all()
        self.pid = self._child.pid
        self._poller = select.poll()
        for end in (stdin.write, stdout.read, stderr.read):
            os.set_blocking(end, False)
        for end in (stdout.read, stderr.read):
            self._poller.register(end, select.POLLIN)

    def exchange(self, request: bytes, seconds: float) -> bytes:
        """Send a line, and return the next one that is not blank. Raises `FaultError`."""
        clock = Clock(self.pid, self._cpu, seconds)
        unsent = self._send(request)
        self._signal(signal.SIGCONT)
        logged = self._log.written
        while unsent or b"\n" not in self._unread:
            if (wait := clock.until_look()) <= 0:
                self._inspect()
                clock.look(is_logging=self._log.written > logged)
                logged, wait = self._log.written, TICK
            if not self._receive(wait):
                raise self._cause_of_death()
            if len(self._unread) > MAX_LINE + len(b"\r\n"):
                self._refuse_flood(unsent)
            if unsent:
                unsent = self._send(unsent)
        self._signal(signal.SIGSTOP)
        clock.stop()
        self._cpu, self.last_reply_seconds = clock.cpu, clock.used
        if self._cpu >= self._next_inspection:
            self._next_inspection = self._cpu + _CPU_BETWEEN_INSPECTIONS
            self._inspect()
        line, _, rest = self._unread.partition(b"\n")
        self._unread = rest.lstrip()
        if len(line := line.rstrip(b"\r")) > MAX_LINE:
            raise _too_long(line)
        return line

    def unfinished_line(self) -> bytes:
        return self._unread

    def dismiss(self, last_line: bytes) -> None:
        """Send a last line and close stdin, and give the program a moment to exit."""
        self._send(last_line)
        self._stdin.close()
        self._signal(signal.SIGCONT)
        with suppress(FaultError):
            self._await_exit(_GOODBYE_SECONDS)

    def close(self) -> None:
        self._signal(signal.SIGKILL)
        self._child.wait()
        self._read_log()
        self._resources.close()

    def _signal(self, number: int) -> None:
        # macOS gives the second error for a group whose last member has just exited.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, number)

    def _send(self, data: bytes) -> bytes:
        try:
            return data[self._stdin.write(data) or 0 :]
        except BrokenPipeError:
            return b""  # Its silence or its exit will be the fault.

    def _receive(self, seconds: float) -> bool:
        """Wait for output. False once stdout is closed."""
        is_open = True
        for end, _ in self._poller.poll(seconds * 1000):
            if end == self._stdout:
                chunk = os.read(end, _PIPE_SIZE)
                self._unread = (self._unread + chunk).lstrip()
                is_open = bool(chunk)
            elif not self._read_log():
                self._poller.unregister(end)
        return is_open

    def _read_log(self) -> bool:
        """False once stderr is closed."""
        try:
            chunk = os.read(self._stderr, _PIPE_SIZE)
        except BlockingIOError:
            return True
        self._log.write(chunk)
        return bool(chunk)

    def _refuse_flood(self, unsent: bytes) -> None:
        if b"\n" not in self._unread:
            raise _too_long(self._unread)
        if unsent:
            raise FaultError("malformed", "kept writing to stdout without reading stdin")

    def _inspect(self) -> None:
        memory, threads, task = usage.footprint(self.pid)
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

    def _await_exit(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        pause = TICK / 20
        while self._child.poll() is None:
            if time.monotonic() > deadline:
                return False
            self._inspect()
            self._read_log()
            time.sleep(pause)
            pause = min(TICK, pause * 1.5)
        return True

    def _cause_of_death(self) -> FaultError:
        if not self._await_exit(_EXIT_SECONDS):
            return FaultError("crash", "closed its stdout")
        self._inspect()
        scratch.require_room(self._scratch)
        status = self._child.wait()
        self._read_log()
        if status == -signal.SIGXFSZ:
            return _scratch_full()
        if _OUT_OF_MEMORY.search(self._log.last(min(4096, self._log.written - self._log_start))):
            return self._out_of_memory()
        if status < 0:
            return FaultError(
                "crash", f"was ended by signal {-status}: {signal.strsignal(-status)}"
            )
        return FaultError("crash", f"exited with status {status}")

    def _out_of_memory(self) -> FaultError:
        return FaultError("memory", f"needed more than {self._memory_mb} MB of memory")


def _too_long(line: bytes) -> FaultError:
    start = quoted(line[:1024].decode(errors="backslashreplace"))
    return FaultError("malformed", f"wrote a line longer than {MAX_LINE // 1024} KiB: {start}")


def _scratch_full() -> FaultError:
    limits = f"{SCRATCH_MB} MB, {SCRATCH_FILES:,} files or {scratch.MAX_DEPTH} levels"
    return FaultError("limit", f"kept more than {limits} in its scratch folder")
