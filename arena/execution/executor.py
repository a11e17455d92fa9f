"""This module defines the interface that the process pool and the cluster share."""

from collections.abc import Callable, Generator, Iterable
from typing import Protocol

from arena.records.match import MatchRecord, MatchSpec
from arena.records.settings import Entry, Tournament
from arena.sandbox.program import Program, SandboxConfig

SecondsLeft = Callable[[], float | None]
"""This returns the time that remains, down to 0, or None if there is no limit."""


class Executor(Protocol):
    """An executor plays matches, in a pool of processes here or on a cluster."""

    @property
    def workers(self) -> int: ...

    @property
    def sandbox_config(self) -> SandboxConfig: ...

    def prepare(self, entries: Iterable[Entry], tournament: Tournament) -> dict[str, Program]:
        """Build the bots, and return their programs by version if all workers share them."""

    def play(
        self, specs: Iterable[MatchSpec], seconds_left: SecondsLeft
    ) -> Generator[MatchRecord, None, None]:
        """Yield each spec's record once, in any order, and drop the rest when the time is up."""
