"""A connection to a Dask scheduler, which ends every wait as soon as that is lost.

Dask's blocking client cannot: it retries for a while, and some of its waits never end.
"""

import asyncio
import logging
import warnings
from collections.abc import Collection, Coroutine, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

import dask
import distributed
from distributed.comm.core import Comm, connect
from distributed.core import send_recv
from distributed.versions import VersionMismatchWarning

from arena.errors import ArenaError, HostError, InputError
from arena.execution.cluster.versions import (
    release_reader,
    require_same_python_and_dask,
    require_same_release,
)
from arena.text import printable, quoted

_CONNECT_SECONDS = 10
_CLOSE_SECONDS = 2
_NOTHING_IS_LOST = "Finished matches are stored. Run the same command again to continue."

Result = TypeVar("Result")


class Connection:
    """A connection whose coroutines, and the client's, run only during `wait` and `run`."""

    client: Any

    def __init__(self, name: str, runner: asyncio.Runner, comm: Comm) -> None:
        self._name = name
        self._runner = runner
        self._tasks: set[asyncio.Task[Any]] = set()
        # The scheduler sends nothing unasked on this channel, so a read ends only when it closes.
        self._lost = self.start(comm.read())

    def start(self, work: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
        task = self._runner.get_loop().create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def wait(self, tasks: Collection[asyncio.Task[Any]]) -> asyncio.Task[Any]:
        """Return a task that has ended well, or raise an `ArenaError` for one that failed."""
        return self._runner.run(self._first_of(tasks))

    def run(self, work: Coroutine[Any, Any, Result]) -> Result:
        task = self.start(work)
        self.wait([task])
        return task.result()

    def cancel_all(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _first_of(self, tasks: Collection[asyncio.Task[Any]]) -> asyncio.Task[Any]:
        done, _ = await asyncio.wait([*tasks, self._lost], return_when=asyncio.FIRST_COMPLETED)
        if not self._lost.done():
            task = done.pop()
            error = asyncio.CancelledError() if task.cancelled() else task.exception()
            if error is None:
                return task
            if isinstance(error, ArenaError):
                raise error
            # A scheduler that is shutting down fails requests before it closes our channel.
            if not (await asyncio.wait([self._lost], timeout=_CLOSE_SECONDS))[0]:
                cause = printable(f"{type(error).__name__}: {error}")
                raise HostError(f"the cluster failed ({cause}). {_NOTHING_IS_LOST}")
        raise HostError(
            f"{self._name} was lost. Start it and its workers again. {_NOTHING_IS_LOST}"
        )


@contextmanager
def open_connection(address: str) -> Iterator[Connection]:
    # Dask and asyncio log tracebacks, even at exit, for failures that are reported here in words.
    logging.disable()
    warnings.simplefilter("ignore", VersionMismatchWarning)
    # A client warns of this at exit if Ctrl-C came while it was starting or closing.
    warnings.filterwarnings("ignore", "coroutine .* was never awaited", module="distributed")
    name = f"the scheduler {printable(address)}"
    with ExitStack() as stack:
        # A bot of many megabytes is sent whole, on purpose.
        stack.enter_context(
            dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"})
        )
        runner = stack.enter_context(asyncio.Runner())
        comm, versions = runner.run(_ask_versions(address))
        stack.callback(comm.abort)
        require_same_python_and_dask(name, versions)
        connection = Connection(name, runner, comm)
        client = connection.client = runner.run(_new_client(address))
        stack.callback(lambda: runner.run(_close(client)))
        stack.callback(connection.cancel_all)
        # The scheduler unpickles each task, so it needs the package too.
        require_same_release(name, connection.run(_ask_release(client)))
        yield connection


async def _ask_versions(address: str) -> tuple[Comm, dict[str, Any]]:
    """Ask the scheduler for its versions. A client might not start against another Dask."""
    try:
        security = distributed.Security().get_connection_args("client")
        comm = await connect(address, timeout=_CONNECT_SECONDS, **security)
        return comm, await asyncio.wait_for(send_recv(comm, op="versions"), _CONNECT_SECONDS)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"no Dask scheduler answers at {quoted(address)}: {printable(str(error))}. Give the "
            "address that `dask scheduler` printed."
        ) from None


async def _new_client(address: str) -> Any:
    return distributed.Client(
        address, timeout=_CONNECT_SECONDS, set_as_default=False, asynchronous=True
    )


async def _ask_release(client: Any) -> str | None:
    await client
    release: str | None = await client.run_on_scheduler(release_reader())
    return release


async def _close(client: Any) -> None:
    with suppress(OSError):
        await client.close(timeout=_CLOSE_SECONDS)
