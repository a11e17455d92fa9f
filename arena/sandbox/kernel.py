"""The Linux calls that Python does not offer."""

import ctypes
import os
import signal
import struct
import sys
from collections.abc import Mapping, Sequence

LINUX = sys.platform == "linux"

_PR_SET_PDEATHSIG = 1
_PR_SET_SECCOMP = 22
_PR_SET_NO_NEW_PRIVS = 38
_SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION_3 = 0x20080522
_CLOSE_RANGE_CLOEXEC = 4
_MFD_CLOEXEC = 1
_CLONE_NEWNS = 0x20000
_CLONE_NEWUSER = 0x10000000
_MS_BIND = 0x1000
_MS_PRIVATE = 0x40000
_MS_REC = 0x4000
_AT_FDCWD = -100
_AT_RECURSIVE = 0x8000
_MOUNT_ATTR_RDONLY = 1
# Calls this recent have one number on every architecture.
_CLOSE_RANGE = 436
_MOUNT_SETATTR = 442

_libc = ctypes.CDLL(None, use_errno=True)


def die_with(parent: int) -> None:
    """Be killed when the thread that started this process ends."""
    if LINUX:
        _call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != parent:
        os._exit(1)


def current_core() -> int:
    return int(_libc.sched_getcpu())


def drop_privileges() -> None:
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call("capset", struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24))


def close_others_on_exec() -> None:
    _call("syscall", _CLOSE_RANGE, 3, 2**32 - 1, _CLOSE_RANGE_CLOEXEC)


def load_filter(code: bytes) -> None:
    instructions = ctypes.create_string_buffer(code)
    header = struct.pack("HP", len(code) // 8, ctypes.addressof(instructions))
    _call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, header, 0, 0)


def execute(call: int, argv: Sequence[str], environment: Mapping[str, str], password: int) -> None:
    """`execve`, with a fourth argument that the kernel ignores and the filter checks."""
    variables = [f"{name}={value}" for name, value in environment.items()]
    _call("syscall", call, os.fsencode(argv[0]), _strings(argv), _strings(variables), password)


def memory_file(call: int) -> int:
    """Make a file with `memfd_create`, which Pythons built against an old C library lack."""
    return _call("syscall", call, b"arena", _MFD_CLOEXEC)


def mount_read_only(writable: str) -> None:
    """Move to a private view of the file system, in which reading leaves no access time."""
    user, group = os.geteuid(), os.getegid()
    _call("unshare", _CLONE_NEWNS | (_CLONE_NEWUSER if user else 0))
    if user:
        write_setting("setgroups", "deny")
        write_setting("uid_map", f"{user} {user} 1")
        write_setting("gid_map", f"{group} {group} 1")
    folder = os.fsencode(writable)
    _call("mount", None, b"/", None, _MS_REC | _MS_PRIVATE, None)
    _call("mount", folder, folder, None, _MS_BIND, None)
    _set_mount_flags(b"/", add=_MOUNT_ATTR_RDONLY, remove=0)
    _set_mount_flags(folder, add=0, remove=_MOUNT_ATTR_RDONLY)


def write_setting(name: str, value: str) -> None:
    with open(f"/proc/self/{name}", "wb", buffering=0) as setting:
        setting.write(value.encode())


def _set_mount_flags(path: bytes, add: int, remove: int) -> None:
    flags = struct.pack("4Q", add, remove, 0, 0)
    _call("syscall", _MOUNT_SETATTR, _AT_FDCWD, path, _AT_RECURSIVE, flags, len(flags))


def _strings(items: Sequence[str]) -> "ctypes.Array[ctypes.c_char_p]":
    return (ctypes.c_char_p * (len(items) + 1))(*map(os.fsencode, items), None)


def _call(function: str, *arguments: object) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = getattr(_libc, function)(*words)
    if result == -1:
        number = ctypes.get_errno()
        raise OSError(number, f"{function}: {os.strerror(number)}")
    return result
