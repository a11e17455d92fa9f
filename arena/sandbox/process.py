"""A running program that answers each line with a line, and is paused in between.

Pausing costs more than a trivial bot's whole move, so a process that keeps answering at once is
left awake. That gains it nothing: what it computes out of turn is charged to its next reply, one
slow reply brings the pauses back, and all are paused as soon as any of them keeps us waiting.
"""

import os
import select
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, suppress
from functools import partial

from arena.errors import FaultError, SuspendedError
from arena.sandbox import scratch, suspension, usage
from arena.sandbox.clock import FINE_TICK, TICK, Clock, FineClock, LateError
from arena.sandbox.confine import Launch, Pipe
from arena.sandbox.kernel import LINUX
from arena.sandbox.limits import Watch
from arena.sandbox.log import CappedLog
from arena.sandbox.program import CACHE, Program, SandboxConfig
from arena.text import quoted

MAX_LINE = 64 * 1024

_PIPE_SIZE = 64 * 1024
_USUAL_LINE = 400
_OPENING_BRACE = ord("{")
_QUICK_SECONDS = 0.0009  # Below the least that a move may be allowed.
_QUICK_REPLIES_TO_STAY_AWAKE = 16
# The gap grows with the CPU time used, up to the `TICK` at which a long move is inspected.
_CPU_BETWEEN_INSPECTIONS, _SHARE_BETWEEN_INSPECTIONS = 0.002, 1 / 16
_GOODBYE_SECONDS = 0.25
_EXIT_SECONDS = 2.0
_CHARGED_EXIT_SECONDS = 0.05
_SETTLING_SECONDS = 0.0001
# Only Linux has a parent-death signal. Elsewhere this ends the given process group if we die.
_KEEPER = ("/bin/sh", "-c", 'read line; kill -9 "-$0"')

Awake = set["Process"]
"""Those of one table's processes that are not paused."""


class ClosedStdoutError(FaultError):
    """The fault of a bot that closed its stdout, and went on running."""

    def __init__(self) -> None:
        super().__init__("crash", "closed its stdout")


class Process:
    def __init__(
        self,
        program: Program,
        sandbox_config: SandboxConfig,
        memory_mb: int,
        log: CappedLog,
        awake: Awake | None = None,
        has_bank: bool = False,
    ) -> None:
        """Start the program. With no `awake` to join, it is paused after every reply.

        If it `has_bank`, its charges add up, so it is timed by a `FineClock`.
        """
        self.last_reply_seconds = 0.0
        """The charge for the last exchange, even if that ended in a fault."""
        self._has_bank = has_bank
        self._log = log
        self._log_start = log.written
        self._awake = set() if awake is None else awake
        self._may_stay_awake = awake is not None and LINUX
        self._quick_replies = 0
        self._unread = b""
        self._cpu = self._next_inspection = 0.0
        self._peak_memory = 0
        suspension.watch()
        self._resumptions = suspension.resumptions
        with ExitStack() as ours, ExitStack() as childs:
            self.scratch = ours.enter_context(scratch.temporary(sandbox_config.workspace))
            if program.cache:
                shutil.copytree(program.cache, self.scratch / CACHE)
            folder = str(self.scratch)
            self._watch = Watch(folder, memory_mb)
            stdin, stdout, stderr = (Pipe(*os.pipe()) for _ in range(3))
            self._stdin = ours.enter_context(open(stdin.write, "wb", buffering=0))
            self._stdout, self._stderr = stdout.read, stderr.read
            for end in (stdout.read, stderr.read):
                ours.callback(os.close, end)
            for end in (stdin.read, stdout.write, stderr.write):
                childs.callback(os.close, end)
            launch = Launch(program, folder, sandbox_config, self._watch.rlimits())
            self._child = launch.start_bot(stdin.read, stdout.write, stderr)
            if not LINUX:
                argv = (*_KEEPER, str(self._child.pid))
                keeper = subprocess.Popen(argv, stdin=subprocess.PIPE, process_group=0)
                ours.callback(ours.enter_context(keeper).kill)
            # Where there is no such descriptor, polling for the exit is only a sleep.
            self._exit_poller = select.poll()
            with suppress(AttributeError, OSError):
                ours.callback(os.close, watched := os.pidfd_open(self._child.pid))
                self._exit_poller.register(watched, select.POLLIN)
            self._resources = ours.pop_all()
        self.pid = self._child.pid
        self._cpu_now = usage.cpu_clock(self.pid)
        self._poller = select.poll()
        self._only_a_reply = [(self._stdout, select.POLLIN)]
        for end in (stdin.write, stdout.read, stderr.read):
            os.set_blocking(end, False)
        for end in (stdout.read, stderr.read):
            self._poller.register(end, select.POLLIN)

    def exchange(self, request: bytes, seconds: float) -> bytes:
        """Send a line, and return the next one that is not blank, or raise `FaultError`."""
        # The charge runs from the last reply, so a suspension counts from the last request.
        # A bank carries charges forward, so there it counts from the start.
        resumptions = self._resumptions
        if not self._has_bank:
            self._resumptions = suspension.resumptions
        unsent = self._send(request)
        is_awake = self in self._awake
        if not is_awake and self._quick_replies > _QUICK_REPLIES_TO_STAY_AWAKE:
            self._signal(signal.SIGCONT)
            self._awake.add(self)
            is_awake = True
        if is_awake and not unsent and self._poller.poll(1) == self._only_a_reply:
            line, newline, rest = os.read(self._stdout, _USUAL_LINE).partition(b"\n")
            cpu = self._cpu_now()
            used = cpu - self._cpu
            is_whole = newline and not rest and line and line[0] == _OPENING_BRACE
            if is_whole and used < _QUICK_SECONDS and used <= seconds:
                self._cpu, self.last_reply_seconds = cpu, used
                if cpu >= self._next_inspection:
                    self._inspect()
                return line
            self._unread = (line + newline + rest).lstrip()
        clock = (FineClock if self._has_bank else Clock)(self.pid, self._cpu, seconds)
        self.last_reply_seconds = 0.0
        try:
            return self._await_reply(unsent, clock)
        except LateError:
            self._signal(signal.SIGSTOP)
            if suspension.was_resumed(since=resumptions):
                raise SuspendedError("the referee was suspended during a bot's move.") from None
            raise
        finally:
            self.last_reply_seconds += clock.used

    def unfinished_line(self) -> bytes:
        return self._unread

    def dismiss(self, last_line: bytes, seconds: float = _GOODBYE_SECONDS) -> None:
        """Send a last line and close stdin, and give the program a moment to exit.

        The moment is cut short after `seconds`.
        """
        self._send(last_line)
        self._stdin.close()
        self._wake_alone()
        with suppress(FaultError):
            self._await_exit(min(seconds, _GOODBYE_SECONDS))

    def close(self) -> None:
        self._awake.discard(self)
        self._signal(signal.SIGKILL)
        self._child.wait()
        self._read_log()
        self._resources.close()

    def _await_reply(self, unsent: bytes, clock: Clock) -> bytes:
        self._wake_alone()
        if isinstance(clock, FineClock):
            self._await_line_finely(unsent, clock)
        else:
            self._await_line(unsent, clock)
        line, _, rest = self._unread.partition(b"\n")
        self._unread = rest.lstrip()
        self._signal(signal.SIGSTOP)
        clock.stop()
        is_quick = self._may_stay_awake and clock.used < _QUICK_SECONDS and not self._unread
        self._quick_replies = self._quick_replies + 1 if is_quick else 0
        self._cpu = clock.cpu
        if self._cpu >= self._next_inspection:
            self._inspect()
        if len(line := line.rstrip(b"\r")) > MAX_LINE:
            raise _too_long(line)
        return line

    def _await_line(self, unsent: bytes, clock: Clock) -> None:
        logged = self._log.written
        while unsent or b"\n" not in self._unread:
            # Straight after some output a bot is always awake, so wait a little for a quiet moment.
            wait = clock.until_look()
            if wait <= -TICK or (wait <= 0 and not self._poller.poll(1)):
                self._watch.inspect(self.pid)
                clock.look(is_logging=self._log.written > logged)
                logged, wait = self._log.written, TICK
            unsent = self._transfer(unsent, max(wait, 0), clock)

    def _await_line_finely(self, unsent: bytes, clock: FineClock) -> None:
        inspected = time.monotonic()
        is_quiet = True
        while unsent or b"\n" not in self._unread:
            if (wait := clock.until_look()) > 0:
                is_quiet = not self._poller.poll(wait * 1000)
            else:
                if not is_quiet:  # Straight after some output a bot is always awake.
                    time.sleep(_SETTLING_SECONDS)
                if (now := time.monotonic()) > inspected + TICK:
                    self._watch.inspect(self.pid)
                    inspected = now
                clock.look_closely(partial(self._is_waiting_for_us, unsent))
            unsent = self._transfer(unsent, 0, clock)

    def _is_waiting_for_us(self, unsent: bytes) -> bool:
        """Take in any output, and return whether it has replied, ended or filled its stderr."""
        logged = self._log.written
        is_open = self._receive(0)
        has_replied = not unsent and b"\n" in self._unread
        return not is_open or has_replied or self._log.written > logged + _PIPE_SIZE // 2

    def _transfer(self, unsent: bytes, seconds: float, clock: Clock) -> bytes:
        """Wait for output, send what it will take of the request, and return the rest."""
        if not self._receive(seconds):
            raise self._cause_of_death(clock)
        if len(self._unread) > MAX_LINE + len(b"\r\n"):
            self._refuse_flood(unsent)
        return unsent and self._send(unsent)

    def _wake_alone(self) -> None:
        for other in self._awake - {self}:
            other._signal(signal.SIGSTOP)
        self._awake.clear()
        self._signal(signal.SIGCONT)

    def _signal(self, number: int) -> None:
        try:
            os.killpg(self.pid, number)
        except (ProcessLookupError, PermissionError):
            return  # macOS gives the second for a group whose last member has just exited.

    def _send(self, data: bytes) -> bytes:
        try:
            return data[self._stdin.write(data) or 0 :]
        except BrokenPipeError:
            return b""  # Its silence or its exit will be the fault.

    def _receive(self, seconds: float) -> bool:
        """Wait for output, and return whether stdout is still open."""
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
        """Copy any waiting stderr to the log, and return whether stderr is still open."""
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
        gap = max(_CPU_BETWEEN_INSPECTIONS, self._cpu * _SHARE_BETWEEN_INSPECTIONS)
        self._next_inspection = self._cpu + min(gap, TICK)
        self._watch.inspect(self.pid)

    def _await_exit(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        pause = FINE_TICK
        while not self._has_exited():
            if time.monotonic() > deadline:
                return False
            self._inspect()
            self._read_log()
            self._exit_poller.poll(pause * 1000)
            pause = min(TICK, pause * 1.5)
        return True

    def _has_exited(self) -> bool:
        if self._child.returncode is None:
            pid, status, used = os.wait4(self.pid, os.WNOHANG)
            if pid:
                self._child.returncode = os.waitstatus_to_exitcode(status)
                self._peak_memory = usage.peak_memory(used)
        return self._child.returncode is not None

    def _await_exit_charged(self) -> bool:
        """Wait for the exit for as long as the host delays it, but hardly at all if it dawdles."""
        clock = FineClock(self.pid, self._cpu_now(), _CHARGED_EXIT_SECONDS)
        try:
            while not self._await_exit(FINE_TICK):
                clock.look_closely(lambda: False)
        except LateError:
            return self._has_exited()
        finally:
            self.last_reply_seconds += clock.used
        return True

    def _cause_of_death(self, clock: Clock) -> FaultError:
        clock.cpu = self._cpu_now()
        if not (self._await_exit_charged() if self._has_bank else self._await_exit(_EXIT_SECONDS)):
            return ClosedStdoutError()
        self._inspect()
        self._read_log()
        last_words = self._log.last(min(4096, self._log.written - self._log_start))
        return self._watch.cause_of_death(self._child.wait(), self._peak_memory, last_words)


def _too_long(line: bytes) -> FaultError:
    start = quoted(line[:1024].decode(errors="backslashreplace"))
    return FaultError("malformed", f"wrote a line longer than {MAX_LINE // 1024} KiB: {start}")
