"""Running a build, which unlike a bot may start programs and write to its folder."""

import errno
import os
import re
import resource
import select
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from typing import NamedTuple

from arena.errors import HostError, KilledError
from arena.sandbox import host, scratch, usage
from arena.sandbox.build_calls import BuildCalls
from arena.sandbox.confine import Launch, Pipe
from arena.sandbox.log import CappedLog
from arena.sandbox.program import MEGABYTE, Program, SandboxConfig

_TICK = 0.02
_MOST_TIMES_SLOWER = 4
_KILLED = (-signal.SIGKILL, 128 + signal.SIGKILL)  # A shell reports its child's end as the second.
# In the words of a shell, make, gcc, clang, Cargo and Go.
_CHILD_KILLED = re.compile(r"\bKilled\b|Error 137|SIGKILL|signal: killed")
# Leads the build's process group from outside the sandbox, and ends the group if we die.
_KEEPER = ("/bin/sh", "-c", "read line; kill -9 0")


class JobLimits(NamedTuple):
    seconds: float = 300
    memory_mb: int = 4096
    threads: int = 512
    disk_mb: int = 1024
    files: int = 50_000


class JobResult(NamedTuple):
    failure: str | None
    output: str
    was_stopped: bool = False
    """Whether it passed one of its limits, and did not just exit."""


def run_job(
    program: Program, sandbox_config: SandboxConfig, limits: JobLimits, blames_kills: bool = False
) -> JobResult:
    """Run a job to its end. If it seems to have been killed, raise, unless it `blames_kills`."""
    rlimits = {
        resource.RLIMIT_DATA: (2 * limits.memory_mb + 4096) * MEGABYTE,
        resource.RLIMIT_FSIZE: (limits.disk_mb + 1) * MEGABYTE,
    }
    log = CappedLog()
    with ExitStack() as stack:
        temporary = str(stack.enter_context(scratch.temporary(sandbox_config.workspace)))
        output = Pipe(*os.pipe())
        for end in output:
            stack.callback(os.close, end)
        keeper = subprocess.Popen(_KEEPER, stdin=subprocess.PIPE, process_group=0)
        stack.enter_context(keeper)
        ours, theirs = map(stack.enter_context, socket.socketpair())
        launch = Launch(program, temporary, sandbox_config, rlimits, keeper.pid, theirs)
        child = stack.enter_context(launch.start(subprocess.DEVNULL, output.write, output))
        try:
            calls = _calls_of(launch, ours, stack)
            watch = _Watch(child, launch, limits)
            while not watch.is_over():
                _serve(output.read, log, calls, _TICK)
        finally:
            with suppress(ProcessLookupError, PermissionError):  # The second is macOS's.
                os.killpg(keeper.pid, signal.SIGKILL)
        _serve(output.read, log, None, 0)
        if watch.failure:
            watch.require_sound_host(log.text())
            if not blames_kills and watch.saw_a_kill(log.text()):
                raise KilledError(
                    "a build or a download was killed, by `kill -9` or because memory ran out."
                )
    return JobResult(watch.failure, log.text(), was_stopped=not watch.has_exited)


def _calls_of(launch: Launch, channel: socket.socket, stack: ExitStack) -> BuildCalls | None:
    channel.setblocking(False)
    try:
        _, (listener,), _, _ = socket.recv_fds(channel, 1, 1)
    except BlockingIOError:
        return None
    from arena.sandbox import syscalls  # Importing it needs libseccomp.

    stack.callback(os.close, listener)
    folders = (launch.scratch, launch.program.folder)
    return BuildCalls(listener, syscalls.names_handed_over(), folders)


class _Watch:
    def __init__(self, child: "subprocess.Popen[bytes]", launch: Launch, limits: JobLimits) -> None:
        self.failure: str | None = None
        self.has_exited = self._saw_a_full_disk = False
        self._kills_for_memory = usage.kills_for_memory()
        self._child, self._launch, self._limits = child, launch, limits
        self._began = time.monotonic()
        self._queueing: dict[str, float] = {}
        self._excused = 0.0

    def is_over(self) -> bool:
        assert self._launch.build_group is not None
        status, pids = self._child.poll(), usage.group_members(self._launch.build_group)
        self._saw_a_full_disk |= scratch.is_full(self._launch.scratch)
        self.failure = self._excess(pids)
        if status is not None and not self.failure:
            self.has_exited = True
            self.failure = f"exited with status {status}" if status else None
        elif not self.failure and self._seconds_used(pids) > self._limits.seconds:
            self.failure = f"took more than {self._limits.seconds:g} s"
        return self.has_exited or self.failure is not None

    def require_sound_host(self, output: str) -> None:
        """Raise a `HostError` if the job's failure may be the host's."""
        if self._saw_a_full_disk:
            raise HostError(scratch.DISK_IS_FULL)
        # A compiler deletes the file that filled the disk. Any job can print these words, so they
        # count only on a disk with less room than the job may use.
        if os.strerror(errno.ENOSPC).lower() in output.lower():
            scratch.require_room(self._launch.scratch, self._limits.disk_mb)
        host.require_room_for_workers(1)

    def saw_a_kill(self, output: str) -> bool:
        lacked_memory = usage.kills_for_memory() > self._kills_for_memory
        is_killed = self._child.returncode in _KILLED or bool(_CHILD_KILLED.search(output))
        return self.has_exited and (lacked_memory or is_killed)

    def _excess(self, pids: list[int]) -> str | None:
        launch, limits = self._launch, self._limits
        members = list(map(usage.footprint, pids))
        if sum(member.threads for member in members) > limits.threads:
            return f"ran more than {limits.threads} processes and threads"
        if sum(member.memory for member in members) > limits.memory_mb * MEGABYTE:
            return f"needed more than {limits.memory_mb} MB of memory"
        deleted = sum(
            size or 0
            for member in members
            if member.task
            for size in usage.deleted_files(member.task, launch.scratch)
        )
        folders = [launch.scratch, launch.program.folder]
        if scratch.exceeds(folders, limits.disk_mb * MEGABYTE - deleted, limits.files):
            most = f"{limits.disk_mb} MB, {limits.files:,} files or {scratch.MAX_DEPTH} levels"
            return f"wrote more than {most}"
        return None

    def _seconds_used(self, pids: list[int]) -> float:
        """Return the time so far, less that spent waiting for a processor that others had."""
        before, self._queueing = self._queueing, usage.queueing_by_thread(pids)
        waits = (seconds - before.get(task, 0) for task, seconds in self._queueing.items())
        self._excused += max([0, *waits])
        elapsed = time.monotonic() - self._began
        return max(elapsed - self._excused, elapsed / _MOST_TIMES_SLOWER)


def _serve(output: int, log: CappedLog, calls: BuildCalls | None, seconds: float) -> None:
    """Take in the build's output and answer its calls, for this long."""
    poller = select.poll()
    for descriptor in (output, calls.listener) if calls else (output,):
        poller.register(descriptor, select.POLLIN)
    deadline = time.monotonic() + seconds
    while True:
        for descriptor, events in poller.poll(max(0, deadline - time.monotonic()) * 1000):
            if descriptor == output:
                log.write(os.read(output, MEGABYTE))
            elif calls and events & select.POLLIN:
                calls.answer_next()
            else:
                poller.unregister(descriptor)
        if time.monotonic() >= deadline:
            return
