"""What runs on a cluster's worker, which has its own snapshots, builds and sandbox."""

import errno
import hashlib
import logging
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import distributed
from msgspec.structs import replace

from arena.bots.bot_store import BotStore
from arena.checks.preflight import require_runtime
from arena.errors import ArenaError, CheckError, HostError, InputError
from arena.execution.cluster.versions import release, require_same_game
from arena.execution.executor import attempt
from arena.execution.pool import LOG_FORMAT
from arena.execution.runtime import bot_store_in, require_hidden
from arena.records.match import MatchRecord, MatchSpec
from arena.records.settings import Limits, Recipe
from arena.sandbox import host, suspension
from arena.sandbox.program import Program, Sandbox
from arena.store.home import Home
from arena.text import printable

_one_at_a_time = threading.Lock()
_programs: dict[object, Program] = {}

_POLL_SECONDS = 0.1

_worker_log = logging.getLogger("distributed.worker")


class Demands(NamedTuple):
    release: str
    sandbox: Sandbox


class _ThreadLog(logging.Handler):
    """One task's log records, which go back with its result."""

    def __init__(self, worker: str) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._worker = worker
        self._thread = threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self.lines.append(f"{LOG_FORMAT.format(record)} (on {self._worker})")


def refusal(demands: Demands) -> str | None:
    """Return why this worker cannot play as the run demands, or None if it can."""
    if demands.release != release():
        return f"it has Trick Arena {release()}, and this run has {demands.release}"
    return host.obstacle() if demands.sandbox is Sandbox.ON else None


def refusing(worker: str, cause: str) -> HostError:
    return HostError(f"the worker {printable(worker)} refuses to play: {printable(cause)}.")


def build(
    demands: Demands,
    bot_version: str,
    archives: Sequence[bytes],
    recipe: Recipe | None,
    limits: Limits,
) -> InputError | Literal["built"]:
    """Build a bot, or return why it cannot run here."""
    bot_store = _bot_store(demands)
    try:
        require_runtime(
            _program(bot_store, bot_version, archives, recipe, limits), bot_store.sandbox_config
        )
    except (InputError, CheckError) as error:
        return InputError(str(error), error.hint)
    except HostError as error:
        raise error.about(f"on {distributed.get_worker().address}") from None
    return "built"


def play(
    demands: Demands,
    spec: MatchSpec,
    its_game: str | None,
    archives: Sequence[Sequence[bytes]],
    recipes: Sequence[Recipe | None],
) -> tuple[MatchRecord | HostError, list[str]]:
    """Play a match, and return its record or its failure, with the lines for the run's log."""
    worker = distributed.get_worker().address
    require_same_game(f"the worker {worker}", spec.game.name, its_game)
    log, logger = _ThreadLog(worker), logging.getLogger("arena")
    logger.setLevel(logging.INFO)
    logger.addHandler(log)
    try:
        bot_store = _bot_store(demands)
        bots = zip(spec.fixture.versions, archives, recipes, strict=True)
        programs = tuple(_program(bot_store, *bot, spec.limits) for bot in bots)
        with _claim_deals(spec):
            outcome = attempt(
                replace(spec, programs=programs, sandbox_config=bot_store.sandbox_config)
            )
    except (ArenaError, OSError) as error:
        logger.error("match %s could not be prepared: %s", spec.fixture.id, error)
        outcome = HostError(str(error), error.hint if isinstance(error, ArenaError) else "")
    finally:
        logger.removeHandler(log)
    if isinstance(outcome, HostError):
        outcome = outcome.about(f"on {worker}")
    return outcome, log.lines


def _bot_store(demands: Demands) -> BotStore:
    with _one_at_a_time:
        return _bot_store_in(distributed.get_worker().local_directory, demands)


@cache
def _bot_store_in(folder: str, demands: Demands) -> BotStore:
    distributed.get_worker().loop.add_callback(suspension.watch)  # That is the main thread's.
    if not (cause := refusal(demands)):
        home = Home(Path(folder, "trick-arena"))
        require_hidden(home)
        home.create()  # Dask deletes it with the worker.
        bot_store = bot_store_in(home, Path(tempfile.mkdtemp(dir=home.path)), demands.sandbox)
        if not (cause := bot_store.sandbox_config.obstacle):
            return bot_store
    raise refusing(distributed.get_worker().address, cause)


def _program(
    bot_store: BotStore,
    bot_version: str,
    archives: Sequence[bytes],
    recipe: Recipe | None,
    limits: Limits,
) -> Program:
    key = (bot_store, bot_version, recipe, limits.memory_mb)
    archive, *of_packages = archives
    packages = recipe.packages if recipe else ()
    with _one_at_a_time:
        program = _programs.get(key)
        # Unpacking it again also repairs a snapshot or a package that has been damaged.
        if program is None or not program.is_unchanged():
            for package, content in zip(packages, of_packages, strict=True):
                bot_store.packages.restore(package, content)
            if bot_store.restore(archive) != bot_version:
                raise HostError(f"the files of version {bot_version} do not have that hash.")
            program = _programs[key] = bot_store.program(bot_version, limits.memory_mb, recipe)
        return program


@contextmanager
def _claim_deals(spec: MatchSpec) -> Iterator[None]:
    """Wait until no other process or thread of this machine holds the match's deals.

    A worker plays its match to the end even when the run has stopped or has given it up. The next
    try could reach another worker of that machine meanwhile, and a bot could peek.
    """
    if sys.platform != "linux":
        yield
        return
    # Every user can list abstract sockets, so the name must not give the key away.
    # It has the match's id too, since a gauntlet's matches share their deals.
    name = f"\0trick-arena-deals-{hashlib.sha256(spec.key + spec.fixture.id.encode()).hexdigest()}"
    with socket.socket(socket.AF_UNIX) as claim:
        if not _bind(claim, name):
            _worker_log.info("match %s waits for an earlier try to end", spec.fixture.id)
            while not _bind(claim, name):
                time.sleep(_POLL_SECONDS)
        yield


def _bind(claim: socket.socket, name: str) -> bool:
    try:
        claim.bind(name)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        return False
    return True
