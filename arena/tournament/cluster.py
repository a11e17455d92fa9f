"""Plays matches on a dask.distributed cluster whose workers share no disk with us."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import islice
from typing import Any

import dask
import distributed
from distributed.comm.core import CommClosedError, connect
from distributed.scheduler import KilledWorker

from arena.errors import HostError, InputError
from arena.records.match import MatchRecord, MatchSpec
from arena.records.settings import Entry, Limits
from arena.sandbox.program import Cell, Program
from arena.text import printable, quoted
from arena.tournament import outpost
from arena.tournament.entries import Warn
from arena.tournament.pool import MAX_TRIES, giving_up
from arena.tournament.workshop import Workshop

_CONNECT_SECONDS = 10
_MATCHES_QUEUED_A_WORKER = 2


class Cluster:
    def __init__(self, client: Any, workshop: Workshop, confined: bool) -> None:
        self.cell = Cell("", confined)  # Each worker has a workspace of its own.
        self._client = client
        self._workshop = workshop
        self._archives: dict[str, Any] = {}

    @property
    def workers(self) -> int:
        """It changes as machines come and go."""
        return max(1, sum(self._client.nthreads().values()))

    def prepare(self, entries: Iterable[Entry], limits: Limits) -> dict[str, Program]:
        builds = {}
        for entry in entries:
            if entry.version not in self._archives:
                # A task, which unlike scattered data outlives the worker that holds it. Dask
                # copies its result to each worker that needs it, once.
                archive = self._workshop.shelf.archive(entry.version)
                key = f"bot-{entry.version}-{secrets.token_hex(4)}"
                self._archives[entry.version] = self._client.submit(bytes, archive, key=key)
            archive = self._archives[entry.version]
            builds[entry.name] = self._submit(outpost.build, entry.version, archive, limits)
        for name, build in builds.items():
            if refusal := build.result():
                raise InputError(f"{name}: {refusal}")
        return {}

    def play(self, specs: Iterable[MatchSpec]) -> Generator[MatchRecord, None, None]:
        unplayed = iter(specs)
        tries: Counter[object] = Counter()
        running: dict[Any, MatchSpec] = {}
        finished = distributed.as_completed(loop=self._client.loop)

        def send(spec: MatchSpec) -> None:
            archives = [self._archives[version] for version in spec.fixture.versions]
            future = self._submit(outpost.play, spec, archives)
            running[future] = spec
            finished.add(future)

        def fill() -> None:
            room = _MATCHES_QUEUED_A_WORKER * self.workers - len(running)
            for spec in islice(unplayed, max(room, 0)):
                send(spec)

        fill()
        for future in finished:
            spec = running.pop(future)
            try:
                # Dask plays a lost worker's matches again by itself, under the same future.
                outcome, log = future.result()
            except KilledWorker:
                raise giving_up(spec, "its workers died.", self._workshop.home.log) from None
            future.release()
            with self._workshop.home.log.open("a", encoding="utf-8") as file:
                file.writelines(line + "\n" for line in log)
            if isinstance(outcome, MatchRecord):
                fill()
                yield outcome
                continue
            tries[spec.fixture.id, spec.seatings] += 1
            if tries[spec.fixture.id, spec.seatings] >= MAX_TRIES:
                raise giving_up(spec, outcome, self._workshop.home.log)
            send(spec)

    def _submit(self, task: Any, *arguments: object) -> Any:
        terms = outpost.Terms(outpost.release(), self.cell.confined)
        return self._client.submit(task, terms, *arguments, pure=False)


@contextmanager
def open_cluster(address: str, workshop: Workshop, confined: bool, warn: Warn) -> Iterator[Cluster]:
    try:
        asyncio.run(_knock(address))
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"no Dask scheduler answers at {quoted(address)}: {printable(str(error))}. Give the "
            "address that `dask scheduler` printed."
        ) from None
    # A bot of many megabytes is sent whole, on purpose.
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"}):
        try:
            _inspect(client, confined, warn)
            yield Cluster(client, workshop, confined)
        except (CancelledError, CommClosedError, KilledWorker) as error:
            raise HostError(
                f"the cluster failed ({type(error).__name__}). Finished matches are stored, and "
                "the same command goes on from them."
            ) from None


async def _knock(address: str) -> None:
    """A client that fails to connect hangs as it is cleaned up, so try without one first."""
    security = distributed.Security().get_connection_args("client")
    await (await connect(address, timeout=_CONNECT_SECONDS, **security)).close()


def _inspect(client: Any, confined: bool, warn: Warn) -> None:
    threads = client.nthreads()
    if not threads:
        warn("the cluster has no workers yet. Waiting for one.")
        client.wait_for_workers(1)
    elif max(threads.values()) > 1:
        warn("a worker's threads slow one another. Start them with --nworkers N --nthreads 1.")

    def refusal(release: str, confined: bool) -> str | None:
        """Sent by value, so that a worker without the package can say so."""
        try:
            from arena.tournament.outpost import Terms, refusal
        except ImportError:
            return "Trick Arena is not installed there"
        return refusal(Terms(release, confined))

    for worker, cause in sorted(client.run(refusal, outpost.release(), confined).items()):
        if cause:
            raise HostError(f"the worker {printable(worker)} refuses to play: {cause}.")
