"""Plays matches on a dask.distributed cluster whose workers share no disk with us."""

import asyncio
import secrets
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from arena.errors import HostError, InputError, Warn
from arena.execution import cluster_worker
from arena.execution.cluster_connection import Connection, open_connection
from arena.execution.cluster_members import Workers
from arena.execution.pool import MAX_TRIES, giving_up
from arena.execution.runtime import Runtime
from arena.records.match import MatchRecord, MatchSpec
from arena.records.settings import Entry, Limits, Recipe, Tournament
from arena.sandbox.program import Program, SandboxConfig

_MATCHES_QUEUED_PER_WORKER = 2


class Cluster:
    def __init__(
        self, connection: Connection, workers: Workers, runtime: Runtime, confined: bool
    ) -> None:
        self.sandbox_config = SandboxConfig("", confined)  # Each worker has a workspace of its own.
        self._connection = connection
        self._workers = workers
        self._watch = connection.start(workers.watch())
        self._runtime = runtime
        self._archives: dict[str, Any] = {}
        self._recipes: dict[str, Recipe] = {}

    @property
    def workers(self) -> int:
        """It changes as machines come and go."""
        return max(1, sum(self._workers.threads.values()))

    def prepare(self, entries: Iterable[Entry], tournament: Tournament) -> dict[str, Program]:
        self._recipes = tournament.pins.recipes
        limits = tournament.settings.limits
        builds = {}
        for entry in entries:
            if entry.version not in self._archives:
                archive = self._runtime.bot_store.archive(entry.version)
                self._connection.run(self._send_archive(entry.version, archive))
            builds[entry.name] = self._connection.start(self._build(entry, limits))
        for name, build in builds.items():
            if refusal := self._connection.wait([build, self._watch]).result():
                raise InputError(f"{name}: {refusal}")
        return {}

    def play(self, specs: Iterable[MatchSpec]) -> Generator[MatchRecord, None, None]:
        unplayed = iter(specs)
        log = self._runtime.home.log
        running: dict[asyncio.Task[Any], tuple[MatchSpec, int]] = {}

        def send(spec: MatchSpec, tries: int) -> None:
            archives = [self._archives[version] for version in spec.fixture.versions]
            recipes = [self._recipes.get(version) for version in spec.fixture.versions]
            call = self._workers.call(cluster_worker.play, spec, archives, recipes)
            running[self._connection.start(call)] = spec, tries

        while True:
            room = _MATCHES_QUEUED_PER_WORKER * self.workers - len(running)
            for spec in islice(unplayed, max(room, 0)):
                send(spec, 1)
            if not running:
                return
            task = self._connection.wait([*running, self._watch])
            spec, tries = running.pop(task)
            if task.result() is None:
                raise giving_up(spec, "its workers died.", log)
            outcome, lines = task.result()
            with log.open("a", encoding="utf-8") as file:
                file.writelines(line + "\n" for line in lines)
            if isinstance(outcome, MatchRecord):
                yield outcome
            elif tries < MAX_TRIES:
                send(spec, tries + 1)
            else:
                raise giving_up(spec, outcome, log)

    async def _send_archive(self, version: str, archive: bytes) -> None:
        # A task, which unlike scattered data outlives the worker that holds it. Dask copies its
        # result to each worker that needs it, once.
        key = f"bot-{version}-{secrets.token_hex(4)}"
        self._archives[version] = self._connection.client.submit(bytes, archive, key=key)

    async def _build(self, entry: Entry, limits: Limits) -> str:
        archive, recipe = self._archives[entry.version], self._recipes.get(entry.version)
        refusal = await self._workers.call(
            cluster_worker.build, entry.version, archive, recipe, limits
        )
        if refusal is None:
            raise HostError(f"the workers that built {entry.name} died. Their logs may say why.")
        return refusal


@contextmanager
def open_cluster(address: str, runtime: Runtime, confined: bool, warn: Warn) -> Iterator[Cluster]:
    with open_connection(address) as connection:
        workers = Workers(connection.client, confined, warn)
        connection.run(workers.wait_for_first())
        yield Cluster(connection, workers, runtime, confined)
