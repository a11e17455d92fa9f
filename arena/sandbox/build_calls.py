"""Two system calls made on behalf of a confined build, inside the build's own folders only.

Landlock does not govern `chmod`, without which a linker makes nothing executable. Its first
version also forbids a `rename` between folders, which Cargo needs. So seccomp hands those calls to
the referee. That opens each path once and checks what it opened, so no race leads it outside.
"""

import ctypes
import fcntl
import os
import struct
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_REQUEST, _RESPONSE = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")
_LEAVE_TO_THE_KERNEL = 1
_AT_FDCWD = -100
_PATH_MAX = 4096


class BuildCalls:
    def __init__(self, listener: int, names: Mapping[int, str], folders: Iterable[str]) -> None:
        self.listener = listener
        self._names = names
        self._folders = [os.path.realpath(folder) for folder in folders]

    def answer_next(self) -> None:
        request = bytearray(_REQUEST.size)
        with suppress(FileNotFoundError):  # The caller was killed or interrupted meanwhile.
            fcntl.ioctl(self.listener, _RECEIVE, request)
            key, pid, _, number, _, _, *arguments = _REQUEST.unpack(request)
            name = self._names[number]
            error: int | None = 0
            if "chmod" in name:
                self._make_executable(pid, name, arguments)
            else:
                error = self._rename(pid, name, arguments)
            flags = _LEAVE_TO_THE_KERNEL if error is None else 0
            fcntl.ioctl(self.listener, _SEND, _RESPONSE.pack(key, 0, -(error or 0), flags))

    def _make_executable(self, pid: int, name: str, arguments: list[int]) -> None:
        """Give a file the mode that all of a bot's files get. Elsewhere, only pretend to."""
        with suppress(OSError), ExitStack() as stack:
            if name == "fchmod":
                path = f"/proc/{pid}/fd/{ctypes.c_int(arguments[0]).value}"
            else:
                path = _path(pid, *(arguments[:2] if name == "fchmodat" else (None, arguments[0])))
            os.chmod(f"/proc/self/fd/{self._open_inside(path, stack)}", 0o700)

    def _rename(self, pid: int, name: str, arguments: list[int]) -> int | None:
        """Return the error number of a move between the build's folders, or None for any other."""
        first, second, third, fourth, flags, _ = arguments
        if name == "renameat2" and ctypes.c_uint(flags).value:
            return None
        given = ((first, second), (third, fourth))
        with ExitStack() as stack:
            try:
                (old_folder, old), (new_folder, new) = (
                    os.path.split(_path(pid, *each).rstrip("/"))
                    for each in (((None, first), (None, second)) if name == "rename" else given)
                )
                source = self._open_inside(old_folder, stack)
                target = self._open_inside(new_folder, stack)
            except OSError:
                return None
            if os.path.sameopenfile(source, target):
                return None
            try:
                os.rename(old, new, src_dir_fd=source, dst_dir_fd=target)
            except OSError as error:
                return error.errno
        return 0

    def _open_inside(self, path: str, stack: ExitStack) -> int:
        opened = os.open(path, os.O_PATH)
        stack.callback(os.close, opened)
        if not any(map(Path(os.readlink(f"/proc/self/fd/{opened}")).is_relative_to, self._folders)):
            raise PermissionError(path)
        return opened


def _path(pid: int, folder: int | None, address: int) -> str:
    """Return the path at an address in a process, joined to the folder that it is relative to."""
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        content = os.pread(memory.fileno(), _PATH_MAX, ctypes.c_int64(address).value)
    number = _AT_FDCWD if folder is None else ctypes.c_int(folder).value
    start = f"/proc/{pid}/cwd" if number == _AT_FDCWD else f"/proc/{pid}/fd/{number}"
    return os.path.join(start, os.fsdecode(content.partition(b"\0")[0]))
