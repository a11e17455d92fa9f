"""A rehearsal, in which a bot that uses numba fills the cache that each of its processes is given.

The bot is confined as in play, and sees only boards from a fixed key. So the cache can hold nothing
about a tournament's cards. No process writes to it afterwards: each gets a copy.
"""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from random import Random

from msgspec.structs import replace

from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.errors import FaultError
from arena.languages.bot_files import BotFiles
from arena.languages.python import imported_modules
from arena.protocol import wire
from arena.protocol.requests import RequestBuilder
from arena.records.games import with_access_to
from arena.records.packages import Package
from arena.records.settings import Limits
from arena.sandbox import scratch
from arena.sandbox.clock import LateError
from arena.sandbox.job import JobLimits
from arena.sandbox.limits import SCRATCH_FILES, SCRATCH_MB
from arena.sandbox.log import CappedLog
from arena.sandbox.process import Process
from arena.sandbox.program import CACHE, MEGABYTE, SCRATCH, Program, SandboxConfig

MAX_SECONDS = JobLimits().seconds
MAX_MB = SCRATCH_MB // 2
MAX_FILES = SCRATCH_FILES // 2

_CACHED = "*/*.nb[ic]"
_BOARDS = 6
_QUIET_SECONDS = 10
"""A bot leaves a game once it has played, or been idle, for this long and compiled nothing."""
# Left alone, it starts a thread for each core that it sees, and a check sees more than a table.
_VARIABLES = {"NUMBA_CACHE_DIR": f"{SCRATCH}/{CACHE}", "NUMBA_NUM_THREADS": "1"}


def uses_numba(snapshot: Path, packages: Sequence[Package]) -> bool:
    if any((each.registry, each.name) == ("python", "numba") for each in packages):
        return True
    return bool(_hosts_numba()) and "numba" in imported_modules(BotFiles(snapshot))


def with_numba(program: Program) -> Program:
    return replace(program, environment=_VARIABLES | program.environment)


def key_of(program: Program) -> str:
    """Return a hash of all that makes numba ignore a cache: paths, releases and the processor."""
    facts = (program.argv, program.folder, program.environment, _hosts_numba(), _processor())
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:8]


def rehearse(program: Program, games: Sequence[Game], config: SandboxConfig, kept: Path) -> None:
    """Fill the empty folder `kept` with the bot's cache. A fault is left for its check to find."""
    program = replace(program, cache=str(kept))
    seconds = MAX_SECONDS
    for game in games:
        with scratch.temporary(config.workspace) as taken:
            started = with_access_to(game, program)
            with closing(Process(started, config, JobLimits().memory_mb, CappedLog())) as process:
                seconds -= _play(process, game, seconds)
                with suppress(OSError):  # The bot may have removed it.
                    (process.scratch / CACHE).rename(taken / CACHE)
            # Only now that the bot has ended can its files be measured.
            if not scratch.exceeds([str(taken)], MAX_MB * MEGABYTE, MAX_FILES):
                _replace_files(kept, taken / CACHE)
        if seconds <= 0:
            return


def _play(process: Process, game: Game, seconds: float) -> float:
    """Play a few boards against random moves, and return the seconds that they took."""
    builder, chance, limits = RequestBuilder(0), Random(0), Limits()
    began = time.monotonic()

    def ask(message: bytes) -> bytes:
        try:
            return process.exchange(message, _QUIET_SECONDS)
        except LateError as fault:
            if fault.mostly_idle:
                raise
        return process.exchange(b"", max(began + seconds - time.monotonic(), _QUIET_SECONDS))

    with suppress(FaultError, OSError):
        wire.read_ready(
            ask(wire.line_of(builder.hello(game, limits.move_seconds, limits.memory_mb)))
        )
        files, quiet = 0, 0.0
        for number in range(_BOARDS):
            builder.follow(board := KeyedRandom(b"rehearsal").board(game, number))
            while quiet < _QUIET_SECONDS and board.next_decision():
                legal = board.deal.legal
                if board.deal.asked_seat:
                    # Passive opponents leave it the contracts, as in a check.
                    board.apply(legal[0] if number % 2 else chance.choice(legal))
                    continue
                reply = ask(wire.line_of(builder.act()))
                board.apply(wire.read_action(reply, builder.requests, legal))
                before, files = files, len([*(process.scratch / CACHE).glob(_CACHED)])
                quiet = 0 if files > before else quiet + process.last_reply_seconds
                if time.monotonic() > began + seconds:
                    return seconds
    return time.monotonic() - began


def _replace_files(kept: Path, made: Path) -> None:
    for folder in kept.iterdir():
        shutil.rmtree(folder)
    for file in made.glob(_CACHED):
        if file.is_file() and os.access(file, os.R_OK):
            (kept / file.parent.name).mkdir(exist_ok=True)
            shutil.copyfile(file, kept / file.relative_to(made))


@cache
def _hosts_numba() -> int:
    """Return when numba was installed in this Python, or 0 if it is not there."""
    spec = find_spec("numba")
    return Path(spec.origin).stat().st_mtime_ns if spec and spec.origin else 0


@cache
def _processor() -> list[str]:
    with suppress(OSError):
        first = Path("/proc/cpuinfo").read_text().partition("\n\n")[0]
        return re.findall(r"^(?:model|flags|Features|CPU part).*", first, re.MULTILINE)
    return []
