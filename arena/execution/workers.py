"""This module plays matches in worker processes, and survives their deaths.

`multiprocessing.Pool` waits for ever on a dead worker, and `ProcessPoolExecutor` loses every
match in hand. Here each worker has its own pipe and its own log queue, so a death spoils no other.
"""

import logging
import multiprocessing
import os
import resource
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection, wait
from pathlib import Path
from queue import Queue

from multiprocessing_logging import MultiProcessingHandler

from arena.checks.preflight import require_loadable
from arena.errors import ArenaError, GameError, HostError
from arena.records.match import MatchRecord, MatchSpec
from arena.referee.match import play_match
from arena.sandbox.host import require_room_for_workers
from arena.sandbox.kernel import die_with

LOG_FORMAT = logging.Formatter("%(asctime)s %(levelname)s [%(process)d] %(message)s")
_STOP_SECONDS = 2
_FILES_PER_WORKER = 8

logger = logging.getLogger(__name__)


class Workers:
    """Up to `count` processes start as matches need them. Closing kills them and their bots."""

    def __init__(self, count: int, log: Path) -> None:
        prepare_to_spawn(count)
        self.count, self._log = count, log
        self._busy: dict[object, _Worker] = {}
        self._idle: list[_Worker] = []

    @property
    def has_room(self) -> bool:
        return len(self._busy) < self.count

    @property
    def is_busy(self) -> bool:
        return bool(self._busy)

    def start(self, spec: MatchSpec) -> None:
        worker = self._idle.pop() if self._idle else _Worker(self._log)
        self._busy[worker.connection] = worker
        worker.assign(spec)

    def next_to_end(
        self, seconds: float | None
    ) -> tuple[MatchSpec, MatchRecord | HostError] | None:
        """Return a match with its record or its failure, or None if none ends in that time."""
        if not (ready := wait([each.connection for each in self._busy.values()], seconds)):
            return None
        worker = self._busy[ready[0]]
        outcome = worker.outcome()
        del self._busy[worker.connection]
        if isinstance(outcome, MatchRecord):
            self._idle.append(worker)
        else:
            worker.note(f"match {worker.spec.fixture.id} failed: {outcome}")
            worker.stop()
        return worker.spec, outcome

    def drop(self, match: str) -> None:
        """End a match that is in hand, and leave no record of it."""
        worker = next(each for each in self._busy.values() if each.spec.fixture.id == match)
        del self._busy[worker.connection]
        worker.kill()
        worker.stop()

    def close(self) -> None:
        with ExitStack() as stops:
            for worker in (*self._busy.values(), *self._idle):
                stops.callback(worker.stop)
            for worker in self._busy.values():
                worker.kill()


def prepare_to_spawn(workers: int) -> None:
    require_room_for_workers(workers)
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


@contextmanager
def interruptions_blocked() -> Iterator[None]:
    """Hold back Ctrl-C, which reaches the whole group, from a worker until it can ignore it."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def become_worker(parent: int) -> None:
    """Make this process die with its parent, and leave Ctrl-C to that parent."""
    die_with(parent)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


class _Worker:
    spec: MatchSpec

    def __init__(self, log: Path) -> None:
        file = logging.FileHandler(log, encoding="utf-8")
        file.setFormatter(LOG_FORMAT)
        self._log = MultiProcessingHandler("arena-log", file)
        self.connection, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.Process(
            target=_serve, args=(theirs, self._log.queue, os.getpid()), daemon=True
        )
        with interruptions_blocked():
            self._process.start()
            theirs.close()
            # With no other writer, the worker's death ends even a half-written record.
            self._log.queue._writer.close()

    def assign(self, spec: MatchSpec) -> None:
        self.spec = spec
        with suppress(ConnectionError):  # `outcome` reports the death.
            self.connection.send(spec)

    def outcome(self) -> MatchRecord | HostError:
        """Return the match's record, or the failure that left it without one."""
        try:
            outcome: MatchRecord | HostError = self.connection.recv()
        except (EOFError, OSError):
            self._process.join(_STOP_SECONDS)
            return HostError(f"its worker died, with exit code {self._process.exitcode}.")
        return outcome

    def note(self, message: str) -> None:
        record = logger.makeRecord(logger.name, logging.ERROR, __file__, 0, message, (), None)
        self._log.sub_handler.handle(record)

    def kill(self) -> None:
        self._process.kill()

    def stop(self) -> None:
        self.connection.close()
        self._process.join(_STOP_SECONDS)
        self.kill()
        self._process.join()
        # Closed sooner, the handler asks for the queue's size, which macOS cannot tell.
        self._log._receive_thread.join(_STOP_SECONDS)
        with suppress(OSError):
            self._log.close()


def _serve(connection: Connection, log_queue: "Queue[logging.LogRecord]", parent: int) -> None:
    become_worker(parent)
    logging.basicConfig(
        level=logging.INFO, format="%(message)s", handlers=[QueueHandler(log_queue)]
    )
    with suppress(EOFError, ConnectionError):
        while True:
            connection.send(attempt(connection.recv()))


def attempt(spec: MatchSpec) -> MatchRecord | HostError:
    try:
        require_loadable(spec.game.name, spec.sandbox_config)
        return play_match(spec)
    except Exception as error:
        logger.exception("match %s could not be played", spec.fixture.id)
        if isinstance(error, HostError):
            return error
        if isinstance(error, GameError):
            return HostError(f"in the game {spec.game.name}: {error}")
        return HostError(str(error) if isinstance(error, ArenaError | OSError) else repr(error))
