"""This module runs calls side by side, for work that stores nothing and so needs no retries."""

import multiprocessing
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from typing import TypeVar

from arena.errors import HostError
from arena.execution.workers import become_worker, interruptions_blocked, prepare_to_spawn

Result = TypeVar("Result")


class CallPool:
    """Closing the pool kills its processes, and so their bots."""

    def __init__(self, workers: int) -> None:
        prepare_to_spawn(workers)
        self._workers = workers
        self._executor = ProcessPoolExecutor(workers, None, become_worker, (os.getpid(),))

    def as_finished(self, calls: Iterable[Callable[[], Result]]) -> Iterator[tuple[int, Result]]:
        """Yield each call's index and result. A call is taken only when a process is free."""
        waiting = enumerate(calls)
        running: dict[Future[Result], int] = {}
        try:
            while True:
                for index, call in islice(waiting, self._workers - len(running)):
                    with interruptions_blocked():
                        running[self._executor.submit(call)] = index
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        except BrokenProcessPool:
            raise HostError("a worker died.", hint="It may help to use fewer --workers.") from None

    def close(self) -> None:
        for process in multiprocessing.active_children():
            process.kill()
        self._executor.shutdown(cancel_futures=True)
