"""Starting a program. All that can be prepared is prepared before the fork."""

import errno
import os
import socket
import subprocess
from collections.abc import Mapping
from contextlib import ExitStack
from typing import NamedTuple, NoReturn

from arena.errors import HostError, UnfitHostError
from arena.sandbox import files, host, kernel
from arena.sandbox.guards import OUT_OF_REACH, Guards, require_reach
from arena.sandbox.program import SCRATCH, Program, SandboxConfig
from arena.sandbox.warm import Forked, script_of, warm_interpreter

_CANNOT_RUN = 127
# A program's own files can cause any other error of execve.
_HOST_ERRORS = (errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ETXTBSY)


class Pipe(NamedTuple):
    read: int
    write: int


class Launch(NamedTuple):
    program: Program
    scratch: str
    config: SandboxConfig
    rlimits: Mapping[int, int]
    build_group: int | None = None
    """The process group that a build joins. A build may fork, and may write to its folder."""
    listener_to: socket.socket | None = None
    """Where a confined build sends the listener for `build_calls`, if it can have one."""

    def start(self, stdin: int, stdout: int, stderr: Pipe) -> "subprocess.Popen[bytes]":
        self.config.require_may_start(is_trusted=self.program.is_trusted)
        with ExitStack() as resources:
            child = _ConfinedChild(self, resources) if self.config.confined else _Child(self)
            try:
                return subprocess.Popen(
                    self.program.argv,
                    cwd=self.program.folder,
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr.write,
                    start_new_session=self.build_group is None,
                    process_group=self.build_group,
                    preexec_fn=child.become_program,
                )
            except subprocess.SubprocessError:
                os.write(stderr.write, b"\n")  # So that the read cannot block.
                raise _failure(os.read(stderr.read, 4096).decode(errors="replace")) from None

    def start_bot(
        self, stdin: int, stdout: int, stderr: Pipe
    ) -> "subprocess.Popen[bytes] | Forked":
        """Start it from a warm interpreter, if it is a script for one, or else as any program."""
        self.config.require_may_start(is_trusted=self.program.is_trusted)
        if self.config.confined and self.program.interpreter:
            with ExitStack() as resources:
                if forked := _ConfinedChild(self, resources).start_warm(
                    stdin, stdout, stderr.write
                ):
                    return forked
        return self.start(stdin, stdout, stderr)


def _failure(cause: str) -> HostError:
    if cause.startswith(OUT_OF_REACH):
        return UnfitHostError(
            f"bots cannot reach {cause.removeprefix(OUT_OF_REACH).strip()}. Bots never have "
            "root's rights, so they need ordinary permission for that path and each folder above "
            "it. Run the command as the owner of those folders, or use another place."
        )
    return HostError(f"the sandbox failed: {cause.strip()}.")


class _Child:
    """What the forked child runs in place of the exec that `subprocess` would make."""

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._guards = Guards(os.getpid(), launch.scratch, dict(launch.rlimits), None)
        self._argv = [word.replace(SCRATCH, launch.scratch) for word in launch.program.argv]
        variables = launch.program.environment.items()
        self._environment = {
            **{name: text.replace(SCRATCH, launch.scratch) for name, text in variables},
            "HOME": launch.scratch,
            "TMPDIR": launch.scratch,
        }

    def become_program(self) -> NoReturn:
        """Raise if the host is to blame for a failure, and exit as the program if it is."""
        try:
            self._restrict()
            # The working folder is inherited, but runtimes open it again by its whole path.
            require_reach((self._launch.program.folder, self._launch.scratch, self._argv[0]))
            try:
                self._execute()
            except OSError as error:
                failure = f"cannot run {self._argv[0]}: {os.strerror(error.errno or 0)}"
                if error.errno in _HOST_ERRORS:
                    raise OSError(failure) from None
                os.write(2, os.fsencode(failure + "\n"))
        except OSError as error:
            os.write(2, os.fsencode(str(error)))
            raise
        os._exit(_CANNOT_RUN)

    def start_warm(self, *streams: int) -> Forked | None:
        return None

    def _restrict(self) -> None:
        self._guards.limit(is_confined=False)

    def _execute(self) -> None:
        os.execve(self._argv[0], self._argv, self._environment)


class _ConfinedChild(_Child):
    def __init__(self, launch: Launch, resources: ExitStack) -> None:
        from arena.sandbox import syscalls  # Importing it needs libseccomp.

        super().__init__(launch)
        is_build = launch.build_group is not None
        program = launch.program
        self._syscalls = syscalls
        self._read_only_mounts = not is_build and host.can_mount_read_only(
            os.path.dirname(launch.scratch)
        )
        if self._read_only_mounts:
            self._guards = self._guards._replace(process_folders=host.other_process_folders())
        self._filter = syscalls.compiled(is_build, self._read_only_mounts)
        if launch.listener_to:
            self._listening = syscalls.listening(with_renames=host.landlock_version() < 2)
            self._filter_beside_listener = syscalls.compiled(is_build, False, has_listener=True)
        writable = [launch.scratch, program.folder] if is_build else [launch.scratch]
        rules = files.ruleset([program.folder, *program.runtime], writable)
        self._files = resources.enter_context(rules)

    def start_warm(self, *streams: int) -> Forked | None:
        program, syscalls = self._launch.program, self._syscalls
        if not (script := script_of(program, self._argv, self._environment)):
            return None
        if not (
            program.interpreter and (warm := warm_interpreter(program.interpreter, syscalls.CLONE))
        ):
            return None
        calls = syscalls.compiled(False, self._read_only_mounts, will_exec=False)
        child, cause = warm.start(script, self._guards, calls, (self._files.fileno(), *streams))
        if cause:
            child.wait()
            raise _failure(cause)
        return child

    def _restrict(self) -> None:
        kernel.close_others_on_exec()
        self._guards.confine(self._files.fileno(), will_exec=True)
        if self._launch.listener_to:
            self._send_listener(self._launch.listener_to)
        kernel.load_filter(self._filter)

    def _send_listener(self, channel: socket.socket) -> None:
        try:
            listener = kernel.load_listening_filter(self._syscalls.SECCOMP, self._listening)
        except OSError:
            return  # A process has one listener at most, and a container's may have come first.
        socket.send_fds(channel, [b"."], [listener])
        self._filter = self._filter_beside_listener

    def _execute(self) -> None:
        call, password = self._syscalls.EXECVE, self._syscalls.EXEC_PASSWORD
        kernel.execute(call, self._argv, self._environment, password)
