"""What every Python bot loads as it starts: locks for `multiprocessing` that work in the sandbox.

Its own locks are named semaphores, which the sandbox forbids because other processes could open
them. Even its `ThreadPool` makes some. A bot has one process, so locks between threads will do.
"""

from __future__ import annotations

import _multiprocessing  # type: ignore[import-not-found]
import os
import sys
from _thread import get_ident
from importlib.machinery import PathFinder

_NAMED = _multiprocessing.SemLock
_RECURSIVE = 0


class SemLock:
    """The interface of `_multiprocessing.SemLock`, within one process."""

    SEM_VALUE_MAX = _NAMED.SEM_VALUE_MAX
    _rebuild = _NAMED._rebuild
    handle, name = 0, None

    def __new__(cls, *arguments: object, **options: object) -> SemLock:
        try:
            return _NAMED(*arguments, **options)  # type: ignore[no-any-return]
        except FileExistsError:
            raise
        except OSError:
            return super().__new__(cls)

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        from threading import Condition  # Most bots never need it.

        self.kind, self.maxvalue = kind, maxvalue
        self._value, self._held, self._holder = value, 0, 0
        self._changed = Condition()

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        with self._changed:
            if not (self.kind == _RECURSIVE and self._is_mine()):
                if not self._changed.wait_for(self._get_value, timeout if block else 0):
                    return False
                self._value -= 1
            self._held, self._holder = self._held + 1, get_ident()
            return True

    def release(self) -> None:
        with self._changed:
            if self.kind == _RECURSIVE and not self._is_mine():
                raise AssertionError("attempt to release recursive lock not owned by thread")
            if self._value >= self.maxvalue:
                raise ValueError("semaphore or lock released too many times")
            self._held -= 1
            if self.kind != _RECURSIVE or not self._held:
                self._value += 1
                self._changed.notify()

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *_: object) -> None:
        self.release()

    def _count(self) -> int:
        return self._held

    def _is_mine(self) -> bool:
        return self._held > 0 and self._holder == get_ident()

    def _get_value(self) -> int:
        return self._value

    def _is_zero(self) -> bool:
        return not self._value

    def _after_fork(self) -> None:
        self._held = 0


_multiprocessing.SemLock = SemLock

if "ARENA_DEBUG" in os.environ:
    __import__("arena_debugger").install()  # The file is beside this one.

# The host's Python may have a module of this name, which this one hides.
_later = sys.path[sys.path.index(os.path.dirname(__file__)) + 1 :]
if (_hidden := PathFinder.find_spec(__name__, _later)) and _hidden.loader:
    from importlib.util import module_from_spec

    _hidden.loader.exec_module(module_from_spec(_hidden))
