"""The Linux calls that Python does not offer."""

import ctypes
import os
import signal
import struct
import sys
from collections.abc import Callable, Mapping, Sequence

LINUX = sys.platform == "linux"

_PR_SET_PDEATHSIG = 1
_PR_SET_SECCOMP = 22
_PR_SET_NO_NEW_PRIVS = 38
_PR_GET_TID_ADDRESS = 40
_SECCOMP_MODE_FILTER = 2
_SECCOMP_SET_MODE_FILTER = 1
_SECCOMP_FILTER_FLAG_NEW_LISTENER = 8
_CAPABILITY_VERSION_3 = 0x20080522
_CLOSE_RANGE_CLOEXEC = 4
_MFD_CLOEXEC = 1
_OPAQUE_BYTES = 256
_SMALL_STACK = 256 * 1024
_CLONE_PARENT = 0x8000
_CLONE_CHILD_CLEARTID = 0x200000
_CLONE_CHILD_SETTID = 0x1000000
_CLONE_NEWNS = 0x20000
_CLONE_NEWUSER = 0x10000000
_MS_BIND = 0x1000
_MS_PRIVATE = 0x40000
_MS_REC = 0x4000
_AT_FDCWD = -100
_AT_RECURSIVE = 0x8000
_MOUNT_ATTR_RDONLY = 1
_OPEN_TREE_CLONE = 1
_MOVE_MOUNT_F_EMPTY_PATH = 4
_LANDLOCK_RULE_PATH_BENEATH = 1
# Calls this recent have one number on every architecture.
_OPEN_TREE = 428
_MOVE_MOUNT = 429
_CLOSE_RANGE = 436
_MOUNT_SETATTR = 442
_LANDLOCK_ADD_RULE = 445
_LANDLOCK_RESTRICT_SELF = 446

SOME_PID = 0x7A5E1F1D
"""A filter is compiled once with this, and `load_filter` writes each process's own id over it."""

_libc = ctypes.CDLL(None, use_errno=True)


def die_with(parent: int) -> None:
    """Have the kernel kill this process when the thread that started it ends."""
    if LINUX:
        _call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != parent:
        os._exit(1)


def current_core() -> int:
    return int(_libc.sched_getcpu())


def can_start_threads(count: int) -> bool:
    """Return whether this many threads can run side by side, by starting and ending them.

    Python's own would each reserve 64 MB of address space for good, and take turns to start.
    """
    attributes, gate = (ctypes.create_string_buffer(_OPAQUE_BYTES) for _ in range(2))
    _libc.pthread_attr_init(attributes)
    _libc.pthread_attr_setstacksize(attributes, ctypes.c_size_t(_SMALL_STACK))
    _libc.pthread_rwlock_init(gate, None)
    _libc.pthread_rwlock_wrlock(gate)
    started = []
    try:
        for thread in (ctypes.c_void_p() for _ in range(count)):
            wait_at = _libc.pthread_rwlock_rdlock
            if _libc.pthread_create(ctypes.byref(thread), attributes, wait_at, gate):
                return False
            started.append(thread)
        return True
    finally:
        _libc.pthread_rwlock_unlock(gate)
        for thread in started:
            _libc.pthread_join(thread, None)


def sibling_fork(call: int) -> Callable[[], int]:
    """Return an `os.fork`, by the `clone` of this number, whose child has our parent for its own.

    The caller must have one thread. It raises `OSError` unless the C library is like GNU's.
    """
    own_id = ctypes.POINTER(ctypes.c_int)()
    _call("prctl", _PR_GET_TID_ADDRESS, ctypes.byref(own_id), 0, 0, 0)
    if not own_id or own_id[0] != os.getpid() or len(os.listdir("/proc/self/task")) > 1:
        raise OSError("this process cannot be cloned")
    # As in the library's own fork, the kernel writes the new id where the library keeps it.
    flags = _CLONE_PARENT | _CLONE_CHILD_SETTID | _CLONE_CHILD_CLEARTID | signal.SIGCHLD
    python, zero = ctypes.pythonapi, ctypes.c_long(0)

    def fork() -> int:
        python.PyOS_BeforeFork()
        # Processors differ in which of the last two is the address. The other is ignored.
        pid = python.syscall(ctypes.c_long(call), ctypes.c_long(flags), zero, zero, own_id, own_id)
        (python.PyOS_AfterFork_Parent if pid else python.PyOS_AfterFork_Child)()
        if pid < 0:
            raise OSError("clone failed")
        return int(pid)

    return fork


def drop_privileges() -> None:
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call("capset", struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24))


def close_others_on_exec() -> None:
    _call("syscall", _CLOSE_RANGE, 3, 2**32 - 1, _CLOSE_RANGE_CLOEXEC)


def close_others() -> None:
    _call("syscall", _CLOSE_RANGE, 3, 2**32 - 1, 0)


def allow_path(ruleset: int, path: str, access: int) -> None:
    """Add a rule to a Landlock ruleset, in a fifth of the time that landlockpy takes."""
    place = os.open(path, os.O_PATH)
    try:
        rule = struct.pack("=Qi", access, place)
        _call("syscall", _LANDLOCK_ADD_RULE, ruleset, _LANDLOCK_RULE_PATH_BENEATH, rule, 0)
    finally:
        os.close(place)


def restrict_files(ruleset: int) -> None:
    _call("syscall", _LANDLOCK_RESTRICT_SELF, ruleset, 0)


def load_filter(code: bytes) -> None:
    code = code.replace(struct.pack("I", SOME_PID), struct.pack("I", os.getpid()))
    instructions = ctypes.create_string_buffer(code)
    header = struct.pack("HP", len(code) // 8, ctypes.addressof(instructions))
    _call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, header, 0, 0)


def load_listening_filter(call: int, code: bytes) -> int:
    """Load a filter with `seccomp`, and return the descriptor at which its calls arrive."""
    instructions = ctypes.create_string_buffer(code)
    header = struct.pack("HP", len(code) // 8, ctypes.addressof(instructions))
    flags = _SECCOMP_FILTER_FLAG_NEW_LISTENER
    return _call("syscall", call, _SECCOMP_SET_MODE_FILTER, flags, header)


def execute(call: int, argv: Sequence[str], environment: Mapping[str, str], password: int) -> None:
    """Call `execve`, with a fourth argument that the kernel ignores and the filter checks."""
    variables = [f"{name}={value}" for name, value in environment.items()]
    _call("syscall", call, os.fsencode(argv[0]), _strings(argv), _strings(variables), password)


def memory_file(call: int) -> int:
    """Make a file with `memfd_create`, which Pythons built against an old C library lack."""
    return _call("syscall", call, b"arena", _MFD_CLOEXEC)


def isolate_mounts(writable: str, process_folders: Sequence[str], will_exec: bool = True) -> None:
    """Move to a private view of the file system, in which no other process can be seen.

    All but `writable` is read-only there, so that reading leaves no access time.
    `process_folders` are the places other than /proc at which that file system is mounted.
    """
    user, group = os.geteuid(), os.getegid()
    _call("unshare", _CLONE_NEWNS | (_CLONE_NEWUSER if user else 0))
    if user:
        write_setting("setgroups", "deny")
        write_setting("uid_map", f"{user} {user} 1")
        write_setting("gid_map", f"{group} {group} 1")
    folder = os.fsencode(writable)
    _call("mount", None, b"/", None, _MS_REC | _MS_PRIVATE, None)
    _call("mount", folder, folder, None, _MS_BIND, None)
    for place in filter(os.path.isdir, process_folders):
        _cover(place)
    # Its own entry stays: runtimes find themselves through it, and /dev/stdin leads there.
    # With no exec, the real `exe` would lead to a mount that is not read-only, so only `fd` stays.
    part, program = b"" if will_exec else b"/fd", os.readlink("/proc/self/exe")
    own = _call("syscall", _OPEN_TREE, _AT_FDCWD, b"/proc/self" + part, _OPEN_TREE_CLONE)
    _cover("/proc")
    os.makedirs(entry := b"/proc/%d" % os.getpid() + part)
    os.symlink(str(os.getpid()), "/proc/self")
    if not will_exec:
        os.symlink(program, "/proc/self/exe")
    _call("syscall", _MOVE_MOUNT, own, b"", _AT_FDCWD, entry, _MOVE_MOUNT_F_EMPTY_PATH)
    os.close(own)
    _set_mount_flags(b"/", add=_MOUNT_ATTR_RDONLY, remove=0)
    _set_mount_flags(folder, add=0, remove=_MOUNT_ATTR_RDONLY)


def write_setting(name: str, value: str) -> None:
    with open(f"/proc/self/{name}", "wb", buffering=0) as setting:
        setting.write(value.encode())


def _cover(folder: str) -> None:
    _call("mount", b"none", os.fsencode(folder), b"tmpfs", 0, None)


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
