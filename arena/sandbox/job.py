"""This module runs a build, which unlike a bot may start programs and write to its folder."""

import os
import resource
import select
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import NamedTuple

from arena.sandbox import scratch, usage
from arena.sandbox.build_calls import BuildCalls
from arena.sandbox.confine import Launch, Pipe
from arena.sandbox.log import CappedLog
from arena.sandbox.program import MEGABYTE, Program, SandboxConfig

_TICK = 0.02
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


def run_job(program: Program, sandbox_config: SandboxConfig, limits: JobLimits) -> JobResult:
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
            failure = _watch(child, launch, limits, partial(_attend, output.read, log, calls))
        finally:
            with suppress(ProcessLookupError, PermissionError):  # The second is macOS's.
                os.killpg(keeper.pid, signal.SIGKILL)
        _attend(output.read, log, None, 0)
        if failure:
            scratch.require_room(temporary)
    return JobResult(failure, log.text())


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


def _watch(
    child: "subprocess.Popen[bytes]",
    launch: Launch,
    limits: JobLimits,
    attend: Callable[[float], None],
) -> str | None:
    assert launch.build_group is not None
    folders = [launch.scratch, launch.program.folder]
    deadline = time.monotonic() + limits.seconds
    while True:
        attend(_TICK)
        status = child.poll()
        members = [usage.footprint(pid) for pid in usage.group_members(launch.build_group)]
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
        if scratch.exceeds(folders, limits.disk_mb * MEGABYTE - deleted, limits.files):
            most = f"{limits.disk_mb} MB, {limits.files:,} files or {scratch.MAX_DEPTH} levels"
            return f"wrote more than {most}"
        if status is not None:
            return f"exited with status {status}" if status else None
        if time.monotonic() > deadline:
            return f"took more than {limits.seconds:g} s"


def _attend(output: int, log: CappedLog, calls: BuildCalls | None, seconds: float) -> None:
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
