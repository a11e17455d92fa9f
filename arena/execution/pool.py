"""The pool of child processes, which runs any callable and survives a process's death.

`multiprocessing.Pool` waits for ever on a dead worker, and `ProcessPoolExecutor` loses every
call in hand. Here each worker has its own pipe and its own log queue, so a death spoils no other.
Threads would not do, since starting a sandboxed program among them is unsafe.
"""

import logging
import multiprocessing
import os
import resource
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import islice
from logging.handlers import QueueHandler
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from pathlib import Path
from queue import Queue
from typing import Any, Generic, TypeVar

from multiprocessing_logging import MultiProcessingHandler

from arena.errors import ArenaError, HostError
from arena.sandbox.kernel import die_with

MAX_WORKERS = 512
LOG_FORMAT = logging.Formatter("%(asctime)s %(levelname)s [%(process)d] %(message)s")
_STOP_SECONDS = 2
_FILES_PER_WORKER = 8

Key = TypeVar("Key")
Result = TypeVar("Result")

logger = logging.getLogger(__name__)


class WorkerDiedError(HostError):
    """A process of the pool ended in the middle of a call."""


class Pool(Generic[Key, Result]):
    """Up to `size` processes, which start as calls need them and die with the calling thread.

    What they log goes to the file `log`, if there is one. In an `isolated` pool each process
    has a session of its own, where Ctrl-C cannot reach a bot and pass for its crash. In a `fresh`
    one each call has a new process, which has cached nothing about the host.
    """

    def __init__(
        self, size: int, log: Path | None = None, isolated: bool = False, fresh: bool = False
    ) -> None:
        _prepare_to_spawn(size)
        self.size, self._log, self._isolated, self._fresh = size, log, isolated, fresh
        self._busy: dict[_Worker, Key] = {}
        self._idle: list[_Worker] = []

    @property
    def in_hand(self) -> list[Key]:
        return list(self._busy.values())

    @property
    def has_room(self) -> bool:
        return len(self._busy) < self.size

    def start(self, key: Key, call: Callable[[], Result]) -> None:
        worker = self._idle.pop() if self._idle else _Worker(self._log, self._isolated)
        self._busy[worker] = key
        with suppress(ConnectionError):  # `next_to_end` reports the death.
            worker.connection.send(call)

    def next_to_end(self, seconds: float | None = None) -> tuple[Key, Result | ArenaError] | None:
        """Return a call's key with its result or its failure, or None if none ends in that time."""
        if not (ready := wait([worker.connection for worker in self._busy], seconds)):
            return None
        worker = next(each for each in self._busy if each.connection is ready[0])
        outcome: Result | ArenaError = worker.outcome()
        key = self._busy.pop(worker)
        if self._fresh or isinstance(outcome, ArenaError):
            worker.stop()
        else:
            self._idle.append(worker)
        return key, outcome

    def as_finished(
        self, calls: Iterable[tuple[Key, Callable[[], Result]]]
    ) -> Iterator[tuple[Key, Result | ArenaError]]:
        """Yield each call's key and outcome. A call is taken only when a process is free."""
        waiting = iter(calls)
        while True:
            for key, call in islice(waiting, self.size - len(self._busy)):
                self.start(key, call)
            if not (self._busy and (ended := self.next_to_end())):
                return
            yield ended

    def drop(self, is_unwanted: Callable[[Key], bool]) -> None:
        """Kill the processes of these calls, and so their bots."""
        unwanted = [worker for worker, key in self._busy.items() if is_unwanted(key)]
        with ExitStack() as stops:
            for worker in unwanted:
                del self._busy[worker]
                stops.callback(worker.stop)
                worker.kill()

    def close(self) -> None:
        """End every process. A later call starts a new one."""
        with ExitStack() as stops:
            while self._idle:
                stops.callback(self._idle.pop().stop)
            self.drop(lambda key: True)


def call_in_process(call: Callable[[], Result]) -> Result | ArenaError:
    """Return the result or the failure of one call in an isolated process."""
    with closing(Pool[None, Result](1, isolated=True)) as pool:
        return next(pool.as_finished([(None, call)]))[1]


def _prepare_to_spawn(workers: int) -> None:
    # The log queues take the default method, and forking would share the database's descriptors.
    multiprocessing.set_start_method("spawn", force=True)
    # Or an entrant's random.py in the current folder would be imported, outside the sandbox.
    os.environ["PYTHONSAFEPATH"] = "1"
    # If we are killed, the tracker removes the log queues' semaphores, and need not call it a leak.
    os.environ["PYTHONWARNINGS"] = "ignore:::multiprocessing.resource_tracker"
    logging.raiseExceptions = False  # The database reports a full disk.
    open_files, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = min(most, _FILES_PER_WORKER * workers + 256)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(open_files, wanted), most))


class _Worker:
    def __init__(self, log: Path | None, isolated: bool) -> None:
        self._log = None
        if log:
            file = logging.FileHandler(log, encoding="utf-8")
            file.setFormatter(LOG_FORMAT)
            self._log = MultiProcessingHandler("arena-log", file)
        self.connection, theirs = multiprocessing.Pipe()
        arguments = (theirs, self._log and self._log.queue, os.getpid(), isolated)
        self._process = multiprocessing.Process(target=_serve, args=arguments, daemon=True)
        # Starting it unblocks Ctrl-C, so it must not be left to the first worker.
        resource_tracker.ensure_running()
        with _interruptions_blocked():
            self._process.start()
            theirs.close()
            if self._log:
                # With no other writer, the worker's death ends even a half-written record.
                self._log.queue._writer.close()

    def outcome(self) -> Any:
        try:
            return self.connection.recv()
        except (EOFError, OSError):
            self._process.join(_STOP_SECONDS)
        return WorkerDiedError(f"its worker died, with exit code {self._process.exitcode}.")

    def kill(self) -> None:
        self._process.kill()

    def stop(self) -> None:
        self.connection.close()
        self._process.join(_STOP_SECONDS)
        self.kill()
        self._process.join()
        if self._log:
            # Closed sooner, the handler asks for the queue's size, which macOS cannot tell.
            self._log._receive_thread.join(_STOP_SECONDS)
            with suppress(OSError):
                self._log.close()


@contextmanager
def _interruptions_blocked() -> Iterator[None]:
    """Hold back Ctrl-C, which reaches the whole group, from a worker until it can ignore it."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _serve(
    connection: Connection,
    log_queue: "Queue[logging.LogRecord] | None",
    parent: int,
    isolated: bool,
) -> None:
    die_with(parent)
    if isolated:
        os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C ends.
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    multiprocessing.current_process().daemon = False  # A ladder has a pool of its own.
    sys.stdout = sys.stderr  # A game's code may print, and stdout is for the command's result.
    if log_queue:
        handlers = [QueueHandler(log_queue)]
        logging.basicConfig(level=logging.INFO, format="%(message)s", handlers=handlers)
    with suppress(EOFError, ConnectionError):
        while True:
            connection.send(_outcome_of(connection.recv()))


def _outcome_of(call: Callable[[], Result]) -> Result | ArenaError:
    """Return a call's result, or its failure in words."""
    try:
        return call()
    except ArenaError as error:
        return error
    except OSError as error:
        return HostError(str(error))
    except Exception as error:
        logger.exception("a worker's call failed")
        return HostError(repr(error))
