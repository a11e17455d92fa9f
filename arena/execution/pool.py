"""This module plays a run's matches on this machine, and again those that the host failed."""

from collections.abc import Generator, Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from arena.errors import CheckError, HostError, InputError
from arena.execution.executor import SecondsLeft
from arena.execution.retries import MatchQueue
from arena.execution.runtime import Runtime
from arena.execution.workers import Workers
from arena.records.match import MatchRecord, MatchSpec
from arena.records.settings import Entry, Tournament
from arena.sandbox.program import Program, SandboxConfig

MAX_WORKERS = 512


class Pool(NamedTuple):
    runtime: Runtime
    workers: int

    @property
    def sandbox_config(self) -> SandboxConfig:
        return self.runtime.sandbox_config

    def prepare(self, entries: Iterable[Entry], tournament: Tournament) -> dict[str, Program]:
        programs = {}
        limits = tournament.settings.limits
        self.runtime.bot_store.trusted.update(e.version for e in tournament.pins.bundled.values())
        for entry in entries:
            recipe = tournament.pins.recipes.get(entry.version)
            try:
                programs[entry.version] = self.runtime.program(entry.version, limits, recipe)
            except (InputError, CheckError) as error:
                raise InputError(f"{entry.name}: {error}", error.hint) from None
        return programs

    def play(
        self, specs: Iterable[MatchSpec], seconds_left: SecondsLeft
    ) -> Generator[MatchRecord, None, None]:
        return play_all(specs, self.workers, self.runtime.home.log, seconds_left)


def play_all(
    specs: Iterable[MatchSpec], workers: int, log: Path, seconds_left: SecondsLeft = lambda: None
) -> Generator[MatchRecord, None, None]:
    """Yield each match as it ends. Closing the iterator kills the workers, and so their bots."""
    queue = MatchQueue(specs, log)
    with closing(Workers(workers, log)) as processes:

        def dispatch() -> None:
            while processes.has_room and (spec := queue.take()):
                processes.start(spec)

        dispatch()
        while processes.is_busy and (seconds := seconds_left()) != 0:
            if (ended := processes.next_to_end(seconds)) is None:
                continue
            spec, outcome = ended
            if isinstance(outcome, HostError):
                queue.retry(spec, outcome)
            dispatch()
            if isinstance(outcome, MatchRecord):
                yield outcome
