"""A cluster's workers. Each is checked as it joins, and gets tasks only if it passes."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from distributed.scheduler import KilledWorker

from arena.errors import HostError, Warn
from arena.execution.cluster.versions import (
    release,
    release_reader,
    require_same_python_and_dask,
    require_same_release,
)
from arena.execution.cluster.worker import Demands, refusal, refusing
from arena.execution.loop import MAX_TRIES
from arena.sandbox.program import Sandbox
from arena.text import printable

_POLL_SECONDS = 0.25

Result = TypeVar("Result")


class Members:
    def __init__(self, client: Any, sandbox: Sandbox, warn: Warn) -> None:
        self.threads: dict[str, int] = {}
        """The thread count of each worker that has passed, and is still there."""
        self._client = client
        self._demands = Demands(release(), sandbox)
        self._warn = warn
        self._unanswered: set[str] = set()
        self._warned_of: set[str] = set()

    async def wait_for_first(self) -> None:
        await self._refresh()
        if not self.threads:
            self._warn("the cluster has no workers yet. Waiting for one.")
        while not self.threads:
            await asyncio.sleep(_POLL_SECONDS)
            await self._refresh()
        if max(self.threads.values()) > 1:
            self._warn(
                "a worker's threads slow one another. Start them with --nworkers N --nthreads 1."
            )

    async def watch(self) -> None:
        """Check workers as they join. This ends only by raising, as when one is refused."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            await self._refresh()

    async def call(self, task: Callable[..., Result], *arguments: object) -> Result | None:
        """Return what `task(demands, *arguments)` returns, or None if its workers kept dying."""
        for _ in range(MAX_TRIES):
            while not (allowed := list(self.threads)):
                await asyncio.sleep(_POLL_SECONDS)
            future = self._client.submit(
                task, self._demands, *arguments, workers=allowed, pure=False
            )
            result: asyncio.Future[Result] = asyncio.ensure_future(future)
            try:
                # Dask gives a lost worker's task to another allowed one, while any is left.
                while any(worker in self.threads for worker in allowed):
                    if (await asyncio.wait([result], timeout=_POLL_SECONDS))[0]:
                        return result.result()
            except KilledWorker:
                break
            finally:
                result.cancel()
                future.release()
        return None

    async def _refresh(self) -> None:
        present: dict[str, int] = await self._client.nthreads()
        # Only now is it plain that these were not just leaving.
        for worker in sorted((self._unanswered & present.keys()) - self._warned_of):
            self._warn(f"the scheduler cannot reach the worker {printable(worker)}.")
            self._warned_of.add(worker)
        new = [worker for worker in present if worker not in self.threads]
        self._unanswered = set(new) - set(await self._check(new) if new else ())
        self.threads = {w: count for w, count in present.items() if w not in self._unanswered}

    async def _check(self, workers: list[str]) -> list[str]:
        """Check the workers, and return those that answered.

        Each question is safe only once the one before has passed.
        """
        versions = await self._client.scheduler.broadcast(
            msg={"op": "versions"}, workers=workers, on_error="ignore"
        )
        for worker in sorted(versions):
            require_same_python_and_dask(f"the worker {worker}", versions[worker])
        releases = await self._ask(list(versions), release_reader())
        for worker in releases:
            require_same_release(f"the worker {worker}", releases[worker])
        causes = await self._ask(list(releases), refusal, self._demands)
        for worker, cause in causes.items():
            if cause:
                raise refusing(worker, cause)
        return list(causes)

    async def _ask(
        self, workers: list[str], question: Callable[..., Result], *arguments: object
    ) -> dict[str, Result]:
        answers = await self._client.run(question, *arguments, workers=workers, on_error="return")
        for worker, answer in answers.items():
            if isinstance(answer, Exception) and not isinstance(answer, OSError):
                raise HostError(
                    f"the worker {printable(worker)} failed its check: {printable(repr(answer))}. "
                    "Install Trick Arena there again, and restart it."
                )
        return {w: answers[w] for w in sorted(answers) if not isinstance(answers[w], OSError)}
