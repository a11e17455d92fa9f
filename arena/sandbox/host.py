"""What this machine can do to confine a program."""

import subprocess
import tempfile
from functools import cache, partial

from arena.sandbox import kernel


@cache
def obstacle() -> str | None:
    """Why this host cannot confine programs, and the cure; None if it can."""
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
    """Whether a bot can have a mount namespace, which containers and some systems forbid."""
    try:
        with tempfile.TemporaryDirectory(dir=workspace) as folder:
            subprocess.run(["true"], preexec_fn=partial(kernel.mount_read_only, folder), check=True)
    except subprocess.SubprocessError:
        return False
    return True
