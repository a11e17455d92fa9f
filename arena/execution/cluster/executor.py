"""The executor that sends bots and matches to a cluster."""

import asyncio
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from arena.errors import HostError, InputError, Warn
from arena.execution.cluster import worker
from arena.execution.cluster.connection import Connection, open_connection
from arena.execution.cluster.members import Members
from arena.execution.cluster.versions import game_release
from arena.execution.executor import Ended, Unplayable
from arena.execution.loop import given_up
from arena.execution.runtime import Runtime
from arena.records.match import MatchSpec
from arena.records.packages import Package
from arena.records.settings import Entry, Limits, Recipe, Tournament
from arena.sandbox.program import Sandbox, SandboxConfig
from arena.text import about

_MATCHES_QUEUED_PER_WORKER = 2


class ClusterExecutor:
    def __init__(
        self, connection: Connection, members: Members, runtime: Runtime, sandbox: Sandbox
    ) -> None:
        # Each worker has a workspace of its own, and refuses to play if it cannot confine.
        self.sandbox_config = SandboxConfig("", sandbox)
        self._connection = connection
        self._members = members
        self._watch = connection.start(members.watch())
        self._runtime = runtime
        self.log = runtime.home.log
        self._in_hand: dict[asyncio.Task[Any], MatchSpec] = {}
        self._archives: dict[str, Any] = {}
        self._recipes: dict[str, Recipe] = {}

    @property
    def workers(self) -> int:
        """Return how many matches can be played at once, which changes as machines come and go."""
        return max(1, sum(self._members.threads.values()))

    @property
    def has_room(self) -> bool:
        return len(self._in_hand) < _MATCHES_QUEUED_PER_WORKER * self.workers

    @property
    def is_busy(self) -> bool:
        return bool(self._in_hand)

    def build(self, entries: Iterable[Entry], tournament: Tournament) -> Unplayable | None:
        self._recipes = tournament.pins.recipes
        limits = tournament.settings.limits
        builds = {}
        for entry in entries:
            self._send_files(entry)
            builds[entry] = self._connection.start(self._build(entry, limits))
        for entry, build in builds.items():
            refusal = self._connection.wait([build, self._watch]).result()
            if isinstance(refusal, InputError):
                return Unplayable(entry.name, refusal)
        return None

    def start(self, spec: MatchSpec) -> None:
        archives = [self._archives_of(version) for version in spec.fixture.versions]
        recipes = [self._recipes.get(version) for version in spec.fixture.versions]
        call = self._members.call(
            worker.play, spec, game_release(spec.game.name), archives, recipes
        )
        self._in_hand[self._connection.start(call)] = spec

    def next_to_end(self, seconds: float) -> Ended | None:
        alarm = self._connection.start(asyncio.sleep(seconds))
        task = self._connection.wait([*self._in_hand, self._watch, alarm])
        alarm.cancel()
        if task is alarm:
            return None
        spec = self._in_hand.pop(task)
        if task.result() is None:  # Other workers have been tried already.
            raise given_up(spec.fixture, HostError("its workers died."), self.log)
        outcome, lines = task.result()
        with self.log.open("a", encoding="utf-8") as file:
            file.writelines(line + "\n" for line in lines)
        return spec, outcome

    def drop(self, match: str) -> None:
        for task in [task for task, spec in self._in_hand.items() if spec.fixture.id == match]:
            del self._in_hand[task]
            task.cancel()

    def stop(self) -> None:
        while self._in_hand:  # So that no worker begins a match that is not wanted.
            self._in_hand.popitem()[0].cancel()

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
        refusal = await self._members.call(worker.build, entry.version, archives, recipe, limits)
        if refusal is None:
            raise HostError(f"the workers that built {entry.name} died. Their logs may say why.")
        return refusal


@contextmanager
def open_cluster(
    address: str, runtime: Runtime, sandbox: Sandbox, warn: Warn
) -> Iterator[ClusterExecutor]:
    with open_connection(address) as connection:
        members = Members(connection.client, sandbox, warn)
        connection.run(members.wait_for_first())
        yield ClusterExecutor(connection, members, runtime, sandbox)
