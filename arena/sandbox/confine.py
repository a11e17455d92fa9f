"""Starting a program. All that can be prepared is prepared before the fork."""

import errno
import os
import resource
import socket
import subprocess
from collections.abc import Mapping
from contextlib import ExitStack
from typing import NamedTuple, NoReturn

from arena.errors import HostError, UnfitHostError
from arena.sandbox import files, host, kernel
from arena.sandbox.program import SCRATCH, Program, SandboxConfig

_CANNOT_RUN = 127
# A program's own files can cause any other error of execve.
_HOST_ERRORS = (errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ETXTBSY)
# The child writes this before a path that it cannot reach. No other message starts with it.
_OUT_OF_REACH = "\0"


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
                cause = os.read(stderr.read, 4096).decode(errors="replace").strip()
                if cause.startswith(_OUT_OF_REACH):
                    raise UnfitHostError(
                        f"bots cannot reach {cause.removeprefix(_OUT_OF_REACH)}. A bot has none of "
                        "root's rights, so its user needs permission for that path and each folder "
                        "above it. Run as their owner, or use another place."
                    ) from None
                raise HostError(f"the sandbox failed: {cause}.") from None


class _Child:
    """What the forked child runs in place of the exec that `subprocess` would make."""

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._parent = os.getpid()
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
            self._require_reach()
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

    def _require_reach(self) -> None:
        # The working folder is inherited, but runtimes open it again by its whole path.
        for path in (self._launch.program.folder, self._launch.scratch, self._argv[0]):
            if not os.access(path, os.X_OK, effective_ids=True):
                raise OSError(f"{_OUT_OF_REACH}{path}")

    def _restrict(self) -> None:
        kernel.die_with(self._parent)
        # A core limit of 0 would still let a dump be piped to the system's crash reporter.
        for kind, limit in {**self._launch.rlimits, resource.RLIMIT_CORE: 1}.items():
            ceiling = resource.getrlimit(kind)[1]
            lowered = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
            try:
                resource.setrlimit(kind, (lowered, lowered))
            except ValueError:
                # macOS refuses this one, which is only a backstop.
                if self._launch.config.confined or kind != resource.RLIMIT_DATA:
                    raise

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
        self._process_folders = host.other_process_folders() if self._read_only_mounts else ()
        self._filter = syscalls.compiled(is_build, self._read_only_mounts)
        if launch.listener_to:
            self._listening = syscalls.listening(with_renames=host.landlock_version() < 2)
            self._filter_beside_listener = syscalls.compiled(is_build, False, has_listener=True)
        writable = [launch.scratch, program.folder] if is_build else [launch.scratch]
        rules = files.ruleset([program.folder, *program.runtime], writable)
        self._files = resources.enter_context(rules)

    def _restrict(self) -> None:
        kernel.close_others_on_exec()
        kernel.write_setting("oom_score_adj", "1000")  # Never the referee in its place.
        if self._read_only_mounts:
            kernel.isolate_mounts(self._launch.scratch, self._process_folders)
        kernel.drop_privileges()
        super()._restrict()  # Not sooner: a change of privileges clears the parent-death signal.
        self._files.restrict()
        if self._launch.listener_to:
            self._send_listener(self._launch.listener_to)
        kernel.load_filter(self._syscalls.for_this_process(self._filter))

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
