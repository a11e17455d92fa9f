"""Whether the host can confine a program, and has room for one."""

import os
import subprocess
import tempfile
from functools import cache, partial
from pathlib import Path

from arena.errors import UnfitHostError
from arena.sandbox import kernel
from arena.sandbox.limits import MAX_THREADS

# The worker, its four bots, and the threads that carry its log.
_TASKS_PER_WORKER = 8


@cache
def obstacle() -> str | None:
    """Return why this host cannot confine programs, with the fix, or None if it can."""
    if not kernel.LINUX:
        return "the sandbox needs Linux. Use a Linux machine or virtual machine"
    if not landlock_version():
        return (
            "this kernel has no Landlock. Use Linux 5.13 or newer with `landlock` in its `lsm=` "
            "boot option; in a container, allow the landlock system calls"
        )
    try:
        import pyseccomp  # noqa: F401
    except (RuntimeError, OSError):
        return "libseccomp is missing. Install the package libseccomp2 (Debian) or libseccomp"
    return None


def landlock_version() -> int:
    import landlockpy

    try:
        return landlockpy.abi_version()
    except OSError:  # A container's own filter may refuse the question.
        return 0


@cache
def can_mount_read_only(workspace: str) -> bool:
    """Return whether a bot can have a mount namespace, which containers and some systems forbid."""
    try:
        with tempfile.TemporaryDirectory(dir=workspace) as folder:
            isolate = partial(kernel.isolate_mounts, folder, other_process_folders())
            subprocess.run(["true"], preexec_fn=isolate, check=True)
    except subprocess.SubprocessError:
        return False
    return True


@cache
def other_process_folders() -> tuple[str, ...]:
    """Return the places other than /proc that list the processes, as a chroot's /proc does."""
    mounts = (line.split() for line in Path("/proc/self/mounts").read_bytes().splitlines())
    places = (
        os.fsdecode(place.decode("unicode_escape").encode("latin-1"))  # A space is written \040.
        for _, place, kind, *_ in mounts
        if kind == b"proc"
    )
    return tuple(place for place in places if not Path(place).is_relative_to("/proc"))


def require_room_for_workers(workers: int) -> None:
    """Raise `UnfitHostError` unless one bot could start all of its threads beside these workers."""
    require_room_for_threads(MAX_THREADS + _TASKS_PER_WORKER * workers)


def require_room_for_threads(count: int) -> None:
    """Raise `UnfitHostError` unless this many more threads can be started.

    They are tried, since the limit may be the user's, a container's or the kernel's.
    """
    if kernel.LINUX and not kernel.can_start_threads(count):
        raise UnfitHostError(
            f"the process limit leaves no room for {count} more processes and threads, which "
            "bots may need. Raise `ulimit -u` or the container's limit on pids.",
            hint="It may help to use fewer --workers.",
        )
