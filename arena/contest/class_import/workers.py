"""Entering bots side by side, each in a process of its own.

Starting a sandboxed program is unsafe among threads, and a process that dies spoils no other entry.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from multiprocessing.connection import wait
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from arena.contest.class_import.team_outcomes import Pass
from arena.errors import ArenaError, HostError
from arena.execution.runtime import open_runtime
from arena.records.settings import Conditions
from arena.sandbox import kernel
from arena.sandbox.program import Sandbox
from arena.store.home import Home
from arena.submission.check_report import entry_report, warnings_of
from arena.submission.submitter import Submitter
from arena.text import printable

Tag = TypeVar("Tag")


class Order(NamedTuple):
    home: Home
    sandbox: Sandbox
    conditions: Conditions
    is_for_contest: bool
    folder: Path
    name: str
    owner: str


class Workers(Generic[Tag]):
    """Workers run orders, and return each one's report or failure with its tag."""

    def __init__(self) -> None:
        self._running: dict[int, tuple[subprocess.Popen[bytes], Tag]] = {}

    def __len__(self) -> int:
        return len(self._running)

    def start(self, order: Order, tag: Tag) -> None:
        # In a session of its own, Ctrl-C cannot reach a bot and be taken for its crash.
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({os.getpid()})"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert process.stdin is not None
        assert process.stdout is not None
        self._running[process.stdout.fileno()] = process, tag
        with suppress(BrokenPipeError), process.stdin:  # `finished` reports the death.
            pickle.dump(order, process.stdin)

    def finished(self) -> Iterator[tuple[Tag, Pass | ArenaError]]:
        """Wait for at least one order to end, and yield those that have."""
        ready = wait(list(self._running))
        for descriptor in [each for each in self._running if each in ready]:
            process, tag = self._running[descriptor]
            assert process.stdout is not None
            with process:
                output = process.stdout.read()
            del self._running[descriptor]
            if process.returncode or not output:
                yield tag, HostError(f"its check died, with exit code {process.returncode}.")
            else:
                yield tag, pickle.loads(output)

    def close(self) -> None:
        for process, _ in self._running.values():
            with process:
                process.kill()


def serve(parent: int) -> None:
    """Run the order on stdin, and write its outcome to stdout."""
    kernel.die_with(parent)
    order: Order = pickle.load(sys.stdin.buffer)
    outcome: Pass | ArenaError
    try:
        with redirect_stdout(sys.stderr):  # A game's code may print.
            outcome = _enter(order)
    except ArenaError as error:
        outcome = error
    except Exception as error:
        outcome = HostError(str(error) if isinstance(error, OSError) else repr(error))
    sys.stdout.buffer.write(pickle.dumps(outcome))


def _enter(order: Order) -> Pass:
    with open_runtime(order.home, order.sandbox) as runtime:
        submitter = Submitter(runtime, order.conditions, [order.folder], order.is_for_contest)
        accepted = submitter.submit(order.folder, order.name, order.owner)
    warnings = list(warnings_of(accepted.entry, accepted.checked, order.conditions))
    return Pass(printable(entry_report(accepted, order.conditions), keep="\n\t"), len(warnings))
