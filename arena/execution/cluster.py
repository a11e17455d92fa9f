"""This module plays matches on a Dask cluster whose workers share no disk with us."""

import asyncio
import secrets
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from arena.errors import HostError, InputError, Warn
from arena.execution import cluster_worker
from arena.execution.cluster_connection import Connection, open_connection
from arena.execution.cluster_members import Workers
from arena.execution.cluster_versions import game_release
from arena.execution.executor import SecondsLeft
from arena.execution.retries import MAX_TRIES, MatchQueue
from arena.execution.runtime import Runtime
from arena.records.match import MatchRecord, MatchSpec
from arena.records.packages import Package
from arena.records.settings import Entry, Limits, Recipe, Tournament
from arena.sandbox.program import Program, Sandbox, SandboxConfig
from arena.text import about

_MATCHES_QUEUED_PER_WORKER = 2
_LONGEST_WAIT_SECONDS = 1


class Cluster:
    def __init__(
        self, connection: Connection, workers: Workers, runtime: Runtime, sandbox: Sandbox
    ) -> None:
        # Each worker has a workspace of its own, and refuses to play if it cannot confine.
        self.sandbox_config = SandboxConfig("", sandbox)
        self._connection = connection
        self._workers = workers
        self._watch = connection.start(workers.watch())
        self._runtime = runtime
        self._archives: dict[str, Any] = {}
        self._recipes: dict[str, Recipe] = {}

    @property
    def workers(self) -> int:
        """Return how many matches can be played at once, which changes as machines come and go."""
        return max(1, sum(self._workers.threads.values()))

    def prepare(self, entries: Iterable[Entry], tournament: Tournament) -> dict[str, Program]:
        self._recipes = tournament.pins.recipes
        limits = tournament.settings.limits
        builds = {}
        for entry in entries:
            self._send_files(entry)
            builds[entry] = self._connection.start(self._build(entry, limits))
        for entry, build in builds.items():
            refusal = self._connection.wait([build, self._watch]).result()
            if isinstance(refusal, InputError):
                raise refusal.about(entry.name)
        return {}

    def play(
        self, specs: Iterable[MatchSpec], seconds_left: SecondsLeft
    ) -> Generator[MatchRecord, None, None]:
        running: dict[asyncio.Task[Any], MatchSpec] = {}
        try:
            yield from self._play(specs, seconds_left, running)
        finally:
            for task in running:  # So that no worker begins a match that is not wanted.
                task.cancel()

    def _play(
        self,
        specs: Iterable[MatchSpec],
        seconds_left: SecondsLeft,
        running: dict[asyncio.Task[Any], MatchSpec],
    ) -> Iterator[MatchRecord]:
        log = self._runtime.home.log
        queue = MatchQueue(specs, log)
        while (seconds := seconds_left()) != 0:
            most = _MATCHES_QUEUED_PER_WORKER * self.workers
            while len(running) < most and (spec := queue.take()):
                running[self._send_match(spec)] = spec
            if not running:
                return
            alarm = self._connection.start(asyncio.sleep(seconds or _LONGEST_WAIT_SECONDS))
            task = self._connection.wait([*running, self._watch, alarm])
            alarm.cancel()
            if task is alarm:
                continue
            spec = running.pop(task)
            if task.result() is None:  # Other workers have been tried already.
                queue.retry(spec, HostError("its workers died."), tries=MAX_TRIES)
            outcome, lines = task.result()
            with log.open("a", encoding="utf-8") as file:
                file.writelines(line + "\n" for line in lines)
            if isinstance(outcome, MatchRecord):
                yield outcome
            else:
                queue.retry(spec, outcome)

    def _send_match(self, spec: MatchSpec) -> asyncio.Task[Any]:
        archives = [self._archives_of(version) for version in spec.fixture.versions]
        recipes = [self._recipes.get(version) for version in spec.fixture.versions]
        call = self._workers.call(
            cluster_worker.play, spec, game_release(spec.game.name), archives, recipes
        )
        return self._connection.start(call)

    def _send_files(self, entry: Entry) -> None:
        bot_store = self._runtime.bot_store
        if entry.version not in self._archives:
            archive = bot_store.archive(entry.version)
            self._connection.run(self._send_archive(entry.version, archive))
        for package in self._packages_of(entry.version):
            if package.sha256 not in self._archives:
                with about(entry.name):
                    archive = bot_store.packages.archive(package).read_bytes()
                self._connection.run(self._send_archive(package.sha256, archive))

    def _packages_of(self, version: str) -> tuple[Package, ...]:
        recipe = self._recipes.get(version)
        return recipe.packages if recipe else ()

    def _archives_of(self, version: str) -> list[Any]:
        """Return a bot's own archive, followed by that of each of its packages."""
        hashes = (version, *(package.sha256 for package in self._packages_of(version)))
        return [self._archives[each] for each in hashes]

    async def _send_archive(self, its_hash: str, archive: bytes) -> None:
        # A task, which unlike scattered data outlives the worker that holds it. Dask copies its
        # result to each worker that needs it, once.
        key = f"archive-{its_hash}-{secrets.token_hex(4)}"
        self._archives[its_hash] = self._connection.client.submit(bytes, archive, key=key)

    async def _build(self, entry: Entry, limits: Limits) -> InputError | Literal["built"]:
        archives, recipe = self._archives_of(entry.version), self._recipes.get(entry.version)
        refusal = await self._workers.call(
            cluster_worker.build, entry.version, archives, recipe, limits
        )
        if refusal is None:
            raise HostError(f"the workers that built {entry.name} died. Their logs may say why.")
        return refusal


@contextmanager
def open_cluster(address: str, runtime: Runtime, sandbox: Sandbox, warn: Warn) -> Iterator[Cluster]:
    with open_connection(address) as connection:
        workers = Workers(connection.client, sandbox, warn)
        connection.run(workers.wait_for_first())
        yield Cluster(connection, workers, runtime, sandbox)
