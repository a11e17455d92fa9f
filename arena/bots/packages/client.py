"""The organiser's pip or npm, run as it is set up, within limits on one bot."""

import logging
import os
import re
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from arena.bots.packages.rules import how_to_shrink
from arena.errors import CheckError, RegistryError
from arena.records.packages import PackageRules
from arena.sandbox.job import JobLimits, JobResult, run_job
from arena.sandbox.program import MEGABYTE, Program, SandboxConfig
from arena.text import printable

MAX_SECONDS = 600
MAX_PACKAGES = 500
MAX_MEMORY_MB = 2048
DOWNLOADS_PER_ALLOWED_MB = 3
"""Versions that turn out to conflict are downloaded too, and a client keeps a copy meanwhile."""

_ROOM_FOR_LOGS_MB = 100
_LOGGED_CHARACTERS = 400

Spec = TypeVar("Spec")

logger = logging.getLogger(__name__)


class Client:
    """A runner that works in new folders below `folder`, which holds nothing of an entrant's."""

    def __init__(self, folder: Path, rules: PackageRules) -> None:
        self.rules = rules
        self._folder = folder
        self._deadline = time.monotonic() + MAX_SECONDS
        self._room = (DOWNLOADS_PER_ALLOWED_MB * rules.max_mb + _ROOM_FOR_LOGS_MB) * MEGABYTE

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._folder))

    def require_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise RegistryError(
                f"fetching its packages took more than the limit of {MAX_SECONDS:g} s. The "
                "registry may be slow. If it is not, list only what the bot imports in play, with "
                "exact versions."
            )

    def run(self, argv: Sequence[str], folder: Path) -> JobResult:
        """Run a client. Its output may hold the registry's address, so show it to no entrant."""
        self.require_time()
        before = _bytes_in(folder)
        limits = JobLimits(
            seconds=self._deadline - time.monotonic(),
            memory_mb=MAX_MEMORY_MB,
            disk_mb=(self._room + before) // MEGABYTE,
        )
        # A job has a HOME of its own, and the organiser's settings are in the real one.
        command = ("/usr/bin/env", f"HOME={Path.home()}", *argv)
        program = Program(command, str(folder), dict(os.environ), is_trusted=True)
        config = SandboxConfig(str(self._folder), obstacle="a registry's client needs the network")
        result = run_job(program, config, limits)
        self._room -= _bytes_in(folder) - before
        if result.failure:
            self.require_time()
        if result.was_stopped or self._room < 0 or re.search("File too large|EFBIG", result.output):
            raise CheckError(
                f"its packages are too large to fetch, under the limit of {self.rules.max_mb:,} MB "
                f"for them. {how_to_shrink(word.partition(' ')[0] for word in argv)}"
            )
        return result


def in_halves(specs: Sequence[Spec], fetch: Callable[[Sequence[Spec]], bool]) -> None:
    """Fetch all that can be had. A client is slow to start, but one failure ends its whole call."""
    if specs and not fetch(specs) and len(specs) > 1:
        in_halves(specs[: len(specs) // 2], fetch)
        in_halves(specs[len(specs) // 2 :], fetch)


def require_count(count: int) -> None:
    if count > MAX_PACKAGES:
        raise CheckError(
            f"it needs more than the limit of {MAX_PACKAGES} packages from one registry. List only "
            "what the bot imports in play."
        )


def unreachable(tool: str, its_words: str) -> RegistryError:
    """Return the error to raise, and log the client's words, which only the organiser may see."""
    logger.warning("%s said: %s", tool, printable(" ".join(its_words.split())[:_LOGGED_CHARACTERS]))
    return RegistryError(
        f"the host's {tool} cannot reach its registry, or was refused. The bot is not to blame, "
        "and can be checked once the registry answers."
    )


def _bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.iterdir())
