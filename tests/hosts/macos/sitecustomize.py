"""Makes this Python lack the calls that macOS lacks, and fail those that macOS fails."""

import ctypes
import errno
import fcntl
import importlib
import os
import resource
import select
import signal
import socket
import sys
import sysconfig
import time
from contextlib import suppress

MISSING_PREFIXES = {
    fcntl: ("F_ADD_SEALS", "F_GET_SEALS", "F_SEAL_", "F_GETPIPE_SZ", "F_SETPIPE_SZ"),
    os: (
        *("CLONE_", "MFD_", "O_NOATIME", "O_PATH", "O_TMPFILE", "P_PIDFD"),
        *("copy_file_range", "eventfd", "fdatasync", "getrandom", "getresgid", "getresuid"),
        *("getxattr", "listxattr", "removexattr", "setxattr", "memfd_create", "pidfd_", "pipe2"),
        *("posix_fadvise", "posix_fallocate", "sched_getaffinity", "sched_setaffinity", "setns"),
        *("splice", "timerfd_", "unshare", "waitid"),
    ),
    resource: ("RUSAGE_THREAD", "prlimit"),
    select: ("POLLRDHUP", "epoll"),
    signal: ("SIGRT", "pidfd_", "sigtimedwait", "sigwaitinfo"),
    socket: ("SOCK_CLOEXEC", "SOCK_NONBLOCK", "SO_PEERCRED"),
    time: ("CLOCK_BOOTTIME", "pthread_getcpuclockid"),
}
MISSING_FROM_LIBC = {"capset", "clock_getcpuclockid", "prctl", "sched_getcpu", "unshare"}

waitid, wait4 = os.waitid, os.wait4


def refuse(owner, name, when, error, *details):
    real = getattr(owner, name)

    def call(*arguments):
        if when(*arguments):
            raise error(*details)
        return real(*arguments)

    setattr(owner, name, call)


def is_led_by_a_zombie(group, number):
    with suppress(ChildProcessError):
        return waitid(os.P_PID, group, os.WEXITED | os.WNOHANG | os.WNOWAIT)


def is_abstract(claim, address):
    return address[:1] in ("\0", b"\0")


def is_of_memory(kind, limits):
    return kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)


def wait4_in_bytes(pid, options):
    pid, status, used = wait4(pid, options)
    return pid, status, resource.struct_rusage((*used[:2], used.ru_maxrss * 1024, *used[3:]))


os.wait4 = wait4_in_bytes
refuse(resource, "setrlimit", is_of_memory, ValueError, "current limit exceeds maximum limit")
refuse(os, "killpg", is_led_by_a_zombie, OSError, errno.EPERM, "Operation not permitted")
refuse(socket.socket, "bind", is_abstract, OSError, errno.ENOENT, "No such file or directory")
refuse(time, "clock_gettime", lambda clock: clock < 0, OSError, errno.EINVAL, "Invalid argument")
refuse(ctypes.CDLL, "__getitem__", lambda _, name: name in MISSING_FROM_LIBC, AttributeError)

for module, prefixes in MISSING_PREFIXES.items():
    for name in dir(module):
        if name.startswith(prefixes):
            delattr(module, name)

# Imported only now, because modules such as shutil look at what `os` has when they load.
queues = importlib.import_module("multiprocessing.queues")
refuse(queues.Queue, "qsize", lambda _: True, NotImplementedError)
# Under the other name, these would look for modules that only a Mac has.
sysconfig.get_config_vars()
importlib.import_module("urllib.request")
sys.platform = "darwin"
sys.modules.update(dict.fromkeys(("landlockpy", "pyseccomp")))
