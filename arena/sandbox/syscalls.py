"""Linux's seccomp allow-list, which closes what Landlock leaves open.

A call that is not listed fails with ENOSYS, so that libraries fall back as on an old kernel.
"""

import errno
import fcntl
import mmap
import os
import resource
import secrets
import signal
import socket
import termios
from functools import cache

import pyseccomp
from pyseccomp import ALLOW, EQ, ERRNO, KILL_PROCESS, LT, MASKED_EQ, NE, NOTIFY, Arg

from arena.sandbox import kernel


def _number_of(name: str) -> int:
    return int(pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name))


SECCOMP = _number_of("seccomp")
CLONE = _number_of("clone")
EXECVE = _number_of("execve")
# Lets our one execve through. A second, from another thread, would undo the parent-death signal.
EXEC_PASSWORD = secrets.randbits(63)

_HARMLESS = """
    read readv pread64 preadv write writev pwrite64 pwritev lseek sendfile close close_range
    dup dup2 dup3 pipe pipe2 eventfd eventfd2 ftruncate umask
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 recvfrom sendto shutdown getsockname getsockopt
    brk munmap mremap mprotect msync
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack restart_syscall pause alarm setitimer getitimer nanosleep
    timerfd_create timerfd_settime timerfd_gettime gettimeofday time times getrusage
    getpid gettid getppid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups
    getrlimit getrandom getcpu uname sysinfo
    arch_prctl set_tid_address set_robust_list rseq sched_yield
    sched_get_priority_max sched_get_priority_min exit exit_group
"""
_ABOUT_A_PROCESS = "sched_getaffinity sched_getparam sched_getscheduler getpgid getsid"
_MODES = "chmod fchmod fchmodat"
_RENAMES = "rename renameat renameat2"
_OWNERS = "chown fchown lchown fchownat"

_PR_SET_NAME, _PR_GET_NAME = 15, 16
_FUTEX_WAIT, _FUTEX_WAKE, _FUTEX_WAIT_BITSET, _FUTEX_PRIVATE, _FUTEX_REALTIME = 0, 1, 9, 128, 256
_CLONE_FILES, _CLONE_THREAD, _CLONE_NAMESPACES = 0x400, 0x10000, 0x7E020000
_MAP_GROWSDOWN, _MAP_HUGETLB = 0x100, 0x40000
_MADV_COLD = 20
_INT, _LONG = 2**32 - 1, 2**64 - 1
_KINDS_OF_LIMIT = 16


class _Rules:
    def __init__(self, otherwise: int) -> None:
        self.filter = pyseccomp.SyscallFilter(otherwise)

    def allow(self, names: str, *conditions: Arg) -> None:
        self._add(ALLOW, names, conditions)

    def answer(self, error: int, names: str, *conditions: Arg) -> None:
        """Skip the call and give this error; 0 pretends success."""
        self._add(ERRNO(error), names, conditions)

    def end_process(self, names: str, *conditions: Arg) -> None:
        """End the caller with SIGSYS, which it cannot catch."""
        self._add(KILL_PROCESS, names, conditions)

    def hand_to_referee(self, names: str) -> None:
        self._add(NOTIFY, names, ())

    def code(self) -> bytes:
        with open(kernel.memory_file(_number_of("memfd_create")), "w+b") as file:
            self.filter.export_bpf(file)
            file.seek(0)
            return file.read()

    def _add(self, action: int, names: str, conditions: tuple[Arg, ...]) -> None:
        for name in names.split():
            # An older libseccomp does not know the newest names.
            if _number_of(name) != -1:
                self.filter.add_rule(action, name, *conditions)


@cache
def compiled(
    may_fork: bool, read_only_mounts: bool, has_listener: bool = False, will_exec: bool = True
) -> bytes:
    """Return the allow-list. With a listener, the `listening` filter governs `chmod`."""
    rules = _Rules(ERRNO(errno.ENOSYS))
    rules.allow(f"{_HARMLESS} {_RENAMES}")
    _files(rules)
    _memory(rules)
    _futexes(rules)
    _own_process(rules)
    _signals_and_limits(rules)
    # Copying a file needs these, and Landlock does not cover them. Unless a read-only mount keeps
    # them to the scratch folder, they only pretend to work.
    if read_only_mounts or has_listener:
        rules.allow(_MODES)
    else:
        rules.answer(0, _MODES)
    if read_only_mounts:
        rules.allow("utime utimes utimensat")
    else:
        rules.answer(0, "utime utimes")
        # Not "set this path to now": Python's touch takes success to mean that the file exists.
        rules.answer(0, "utimensat", Arg(1, EQ, 0))
        rules.answer(0, "utimensat", Arg(2, NE, 0))
    if may_fork:
        _build(rules)
    else:
        _bot(rules, will_exec)
    return rules.code()


@cache
def listening(with_renames: bool) -> bytes:
    """Return a second filter for a build, which hands some of its calls to `build_calls`."""
    rules = _Rules(ALLOW)
    rules.hand_to_referee(f"{_MODES} {_RENAMES}" if with_renames else _MODES)
    return rules.code()


def names_handed_over() -> dict[int, str]:
    return {_number_of(name): name for name in f"{_MODES} {_RENAMES}".split()}


def _bits(argument: int, mask: int, value: int) -> Arg:
    return Arg(argument, MASKED_EQ, mask, value)


def _files(rules: _Rules) -> None:
    # A nameless file would escape the scratch folder's limit, and early versions of Landlock let
    # a read-only open truncate.
    nameless = os.O_TMPFILE & ~os.O_DIRECTORY
    for name, flags in (("open", 1), ("openat", 2)):
        rules.allow(name, _bits(flags, nameless | os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.allow(name, _bits(flags, nameless | os.O_ACCMODE, mode))
    rules.allow("creat")
    # No locks or leases, which others can observe, and no signal on input, which ends a pause.
    for command in ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "GETPIPE_SZ"):
        rules.allow("fcntl", _bits(1, _INT, getattr(fcntl, f"F_{command}")))
    for request in ("FIONREAD", "FIONBIO", "FIOCLEX", "FIONCLEX", "TCGETS", "TIOCGWINSZ"):
        rules.allow("ioctl", _bits(1, _INT, getattr(termios, request)))
    rules.answer(0, "fsync fdatasync")  # Flushing the disk would stall other tables.
    rules.answer(errno.ENOTSUP, "getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr")
    # Event loops wake themselves through a pair. A datagram pair could be aimed elsewhere.
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
        rules.allow("socketpair", Arg(0, EQ, socket.AF_UNIX), _bits(1, 0xF, kind))
    rules.answer(errno.EPERM, "socket")


def _memory(rules: _Rules) -> None:
    # These kinds of mapping escape the memory limit.
    uncounted = _MAP_GROWSDOWN | _MAP_HUGETLB
    rules.allow("mmap", _bits(3, uncounted | mmap.MAP_SHARED, 0))
    rules.allow("mmap", _bits(3, uncounted | mmap.MAP_ANONYMOUS, 0))
    rules.allow("madvise", Arg(2, LT, _MADV_COLD))  # Later ones evict pages that others use.


def _futexes(rules: _Rules) -> None:
    rules.allow("futex", _bits(1, _FUTEX_PRIVATE, _FUTEX_PRIVATE))
    operation = _INT & ~_FUTEX_REALTIME
    # Waking a shared futex could signal to another bot, through a library that both have mapped.
    rules.answer(errno.EINVAL, "futex", _bits(1, operation, _FUTEX_WAKE))
    # Joining a thread waits on one in this way, and the kernel ends that wait.
    rules.allow("futex", _bits(1, operation, _FUTEX_WAIT_BITSET))
    # libstdc++ waits on one for a future or a static. With no timeout and no waking it would
    # sleep for ever, so the wait returns at once, and the caller checks its condition again.
    wait = _bits(1, operation, _FUTEX_WAIT)
    rules.allow("futex", wait, Arg(3, NE, 0))
    rules.answer(errno.EINTR, "futex", wait, Arg(3, EQ, 0))


def _own_process(rules: _Rules) -> None:
    rules.allow(_ABOUT_A_PROCESS, Arg(0, EQ, 0))
    rules.allow(_ABOUT_A_PROCESS, Arg(0, EQ, kernel.SOME_PID))
    for option in (_PR_SET_NAME, _PR_GET_NAME):
        rules.allow("prctl", Arg(0, EQ, option))
    # A negative id names a CPU clock: allow a thread's and this process's, and no other's.
    for mask, value in ((0xFFFFFFF0, 0), (4, 4), (0xFFFFFFF8, 0xFFFFFFF8)):
        rules.allow("clock_gettime clock_getres clock_nanosleep", _bits(0, mask, value))


def _signals_and_limits(rules: _Rules) -> None:
    """Leave a program no way to die of SIGKILL, so that such a death is always the host's doing."""
    itself = Arg(0, EQ, kernel.SOME_PID)
    for name, number in (("kill", 1), ("tgkill", 2)):
        rules.end_process(name, itself, Arg(number, EQ, signal.SIGKILL))
        # With an upper bound, since the kernel would ignore the high bits of a larger number.
        rules.allow(name, itself, Arg(number, LT, signal.SIGKILL))
        for other in range(signal.SIGKILL + 1, 16):
            rules.allow(name, itself, Arg(number, EQ, other))
        for sixteens in range(16, signal.NSIG, 16):
            rules.allow(name, itself, _bits(number, _LONG & ~15, sixteens))
    # The kernel sends SIGKILL at a limit on CPU time, so setting that one only pretends to work.
    for process in (Arg(0, EQ, 0), itself):
        rules.allow("prlimit64", process, Arg(2, EQ, 0))
        rules.answer(0, "prlimit64", process, Arg(1, EQ, resource.RLIMIT_CPU), Arg(2, NE, 0))
        for other in range(resource.RLIMIT_CPU + 1, _KINDS_OF_LIMIT):
            rules.allow("prlimit64", process, Arg(1, EQ, other))


def _bot(rules: _Rules, will_exec: bool) -> None:
    thread = _CLONE_THREAD | _CLONE_FILES
    rules.allow("clone", _bits(0, thread | _CLONE_NAMESPACES, thread))
    rules.answer(errno.EPERM, "clone", _bits(0, _CLONE_THREAD, 0))
    if will_exec:
        rules.allow("execve", Arg(3, EQ, EXEC_PASSWORD))
        rules.answer(errno.EPERM, "execve", Arg(3, NE, EXEC_PASSWORD))
    else:  # Its memory keeps the filter, in which it could read the password.
        rules.answer(errno.EPERM, "execve")
    rules.answer(errno.EPERM, f"fork vfork {_OWNERS}")


def _build(rules: _Rules) -> None:
    # With no setsid or setpgid, every child stays in the group that is killed at the end.
    rules.allow("clone", _bits(0, _CLONE_NAMESPACES, 0))
    rules.allow("fork vfork execve wait4 waitid")
    rules.answer(0, "flock")  # Go insists on locking its cache, which no other build shares.
    # Room that is only reserved would not count against the limit. Go's linker goes on without.
    rules.answer(errno.ENOTSUP, "fallocate")
    rules.answer(0, f"{_OWNERS} setuid setgid setresuid setresgid")
