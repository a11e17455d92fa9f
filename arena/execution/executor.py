"""What plays matches: the interface, and this machine's pool behind it."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from arena.bots.bot_store import BotStore
from arena.checks.preflight import require_loadable
from arena.errors import ArenaError, CheckError, GameError, HostError, InputError, OverrunError
from arena.execution.pool import LOG_FORMAT, Pool, WorkerDiedError
from arena.execution.runtime import Runtime, ready_program
from arena.records.match import MatchRecord, MatchSpec
from arena.records.settings import Entry, Tournament
from arena.referee.match import play_match
from arena.sandbox.host import require_room_for_workers
from arena.sandbox.program import Program, SandboxConfig

Ended = tuple[MatchSpec, MatchRecord | ArenaError]
"""A match with its record, or with the failure that left it without one."""

logger = logging.getLogger(__name__)


class Unplayable(NamedTuple):
    """A bot that does not build or cannot start."""

    bot: str
    cause: ArenaError


class Executor(Protocol):
    """A place where matches are played side by side: this machine, or a cluster."""

    @property
    def workers(self) -> int: ...

    @property
    def sandbox_config(self) -> SandboxConfig: ...

    @property
    def log(self) -> Path: ...

    @property
    def has_room(self) -> bool: ...

    @property
    def is_busy(self) -> bool: ...

    def build(self, entries: Iterable[Entry], tournament: Tournament) -> Unplayable | None:
        """Make the bots ready to play, or return the first that cannot."""

    def start(self, spec: MatchSpec) -> None:
        """Start a match, with the programs that were built for its versions."""

    def next_to_end(self, seconds: float) -> Ended | None:
        """Return a match that ends within this time, if one does."""

    def drop(self, match: str) -> None:
        """End a match if it is in hand, and leave no record of it."""

    def stop(self) -> None:
        """Drop every match in hand."""


class LocalExecutor:
    """The executor for the run's own machine, with a process for each match in hand."""

    def __init__(self, runtime: Runtime, workers: int) -> None:
        self.workers, self.log = workers, runtime.home.log
        self.sandbox_config = runtime.sandbox_config
        self.programs: dict[str, Program] = {}
        """The built bots, by version."""
        self._bot_store = runtime.bot_store

    @cached_property
    def _pool(self) -> Pool[MatchSpec, MatchRecord | HostError]:
        require_room_for_workers(self.workers)
        return Pool(self.workers, self.log)

    @property
    def has_room(self) -> bool:
        return self._pool.has_room

    @property
    def is_busy(self) -> bool:
        return bool(self._pool.in_hand)

    def build(self, entries: Iterable[Entry], tournament: Tournament) -> Unplayable | None:
        for entry in entries:
            try:
                self.programs[entry.version] = program_of(entry, tournament, self._bot_store)
            except (InputError, CheckError) as error:
                return Unplayable(entry.name, error)
        return None

    def start(self, spec: MatchSpec) -> None:
        programs = tuple(self.programs[version] for version in spec.fixture.versions)
        self._pool.start(spec, partial(attempt, replace(spec, programs=programs)))

    def next_to_end(self, seconds: float) -> Ended | None:
        ended = self._pool.next_to_end(seconds)
        if ended and isinstance(ended[1], WorkerDiedError):  # It could not log that itself.
            message = f"match {ended[0].fixture.id} failed: {ended[1]}"
            record = logging.makeLogRecord({"levelname": "ERROR", "msg": message})
            with suppress(OSError), self.log.open("a", encoding="utf-8") as file:
                print(LOG_FORMAT.format(record), file=file)
        return ended

    def drop(self, match: str) -> None:
        self._pool.drop(lambda spec: spec.fixture.id == match)

    def stop(self) -> None:
        self._pool.close()


def program_of(entry: Entry, tournament: Tournament, bot_store: BotStore) -> Program:
    """Return an entry's program, with the recipe and the trust that its tournament has pinned."""
    bot_store.trusted.update(each.version for each in tournament.pins.bundled.values())
    recipe = tournament.pins.recipes.get(entry.version)
    return ready_program(bot_store, entry.version, tournament.settings.limits, recipe)


def attempt(spec: MatchSpec) -> MatchRecord | HostError:
    """Play a match in this process. No failure but a bot's fault may leave a record."""
    try:
        require_loadable(spec.game.name, spec.sandbox_config)
        return play_match(spec)
    except OverrunError as error:
        logger.info("match %s is given up: %s's %s", spec.fixture.id, error.bot, error)
        return error
    except Exception as error:
        logger.exception("match %s could not be played", spec.fixture.id)
        if isinstance(error, HostError):
            return error
        if isinstance(error, GameError):
            return HostError(f"in the game {spec.game.name}: {error}")
        return HostError(str(error) if isinstance(error, ArenaError | OSError) else repr(error))
