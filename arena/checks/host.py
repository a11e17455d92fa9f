"""Finds out whether bots can run here at all, so that none is charged with the host's failure."""

from contextlib import closing

from arena.bots.programs import bot_program
from arena.errors import FaultError, HostError
from arena.games import GAMES
from arena.protocol.requests import Briefing
from arena.protocol.wire import line_of
from arena.records.settings import Limits
from arena.sandbox import scratch
from arena.sandbox.log import CappedLog
from arena.sandbox.process import Process
from arena.sandbox.program import Cell
from arena.text import printable

_SMALLEST_BOT = ("python", "-c", "from arena.sdk import run; run(repr)")


def python_failure(cell: Cell) -> str | None:
    """Why a Python bot that uses the SDK cannot start in this cell; None if it can."""
    limits, log = Limits(), CappedLog()
    hello = Briefing(0).hello(next(iter(GAMES)), limits.move_seconds, limits.memory_mb)
    with scratch.temporary(cell.workspace) as folder:
        program = bot_program(_SMALLEST_BOT, folder, limits.memory_mb, cell.confined)
        try:
            with closing(Process(program, cell, limits.memory_mb, log)) as process:
                process.exchange(line_of(hello), limits.start_seconds)
        except FaultError as fault:
            last_line = log.text().strip().rpartition("\n")[2]
            return f"Python {fault.detail} in place of starting: {printable(last_line)}"
        except HostError as error:
            scratch.require_room(cell.workspace)
            return str(error).removesuffix(".")
    return None
