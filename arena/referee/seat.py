"""This module runs one bot at one seat, through as many processes as its faults allow."""

from msgspec.structs import replace

from arena.engine.board import Board
from arena.engine.game import Game
from arena.errors import FaultError, KilledError
from arena.games.registry import plug_in
from arena.protocol import wire
from arena.protocol.requests import RequestBuilder
from arena.records.match import Fault, SeatReport
from arena.records.settings import Limits
from arena.referee.board import MAX_FAULTS
from arena.sandbox import host
from arena.sandbox.limits import MAX_THREADS
from arena.sandbox.log import CappedLog
from arena.sandbox.process import Awake, Process
from arena.sandbox.program import Program, SandboxConfig


def with_access_to(game: Game, program: Program) -> Program:
    """Return the program with the right to read a plug-in's code, and the means to find it."""
    if (source := plug_in(game.name)) is None:
        return program
    readable = tuple(dict.fromkeys((*program.runtime, str(source.code))))
    return replace(program, environment=program.environment | source.environment, runtime=readable)


class Seat:
    def __init__(
        self,
        number: int,
        program: Program,
        limits: Limits,
        sandbox_config: SandboxConfig,
        awake: Awake | None = None,
    ) -> None:
        self.number = number
        self.log = CappedLog()
        self.decisions = 0
        self.slowest_seconds = 0.0
        self.is_blamed_for_kills = False
        self._program = program
        self._limits = limits
        self._sandbox_config = sandbox_config
        self._awake = awake
        self._process: Process | None = None
        self._builder = RequestBuilder(number)
        self._faults: list[tuple[int, Fault]] = []
        self._failed_starts: list[int] = []
        self._board_number = -1
        self._seconds = self._start_seconds = 0.0

    def join(self, board: Board) -> None:
        """Be ready to play the board, in a fresh process if there is none. Raises `FaultError`."""
        self._board_number += 1
        if len(self._faults) >= MAX_FAULTS:
            raise FaultError(
                self._faults[-1][1].kind, f"was not started again after {MAX_FAULTS} faults"
            )
        if self._process is None:
            try:
                self._start(board.game)
            except FaultError as fault:
                self._failed_starts.append(self._board_number)
                fault.detail += " (before it was ready)"
                raise
        self._builder.follow(board)

    def choose(self, board: Board) -> str:
        process = self._process
        assert process is not None
        reply = self._ask(process, wire.line_of(self._builder.act()), self._limits.move_seconds)
        self.decisions += 1
        self._seconds += (seconds := process.last_reply_seconds)
        if seconds > self.slowest_seconds:
            self.slowest_seconds = seconds
        return wire.read_action(reply, self._builder.requests, board.deal.legal)

    def charge(self, fault: Fault) -> None:
        self.close_after_fault()
        if len(self._faults) < MAX_FAULTS:
            self._faults.append((self._board_number, fault))

    def leave(self) -> SeatReport:
        if self._process is not None:
            self._process.dismiss(wire.line_of(self._builder.bye()))
        self.close()
        pace = (self.decisions, self._seconds, self.slowest_seconds)
        starts = (self._failed_starts, self._start_seconds)
        return SeatReport(self.log.text(), self._faults, *pace, *starts)

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.close()

    def close_after_fault(self) -> None:
        """End the process, and raise a `HostError` if the host may have refused it a thread."""
        if self._process is not None:
            self.close()
            host.require_room_for_threads(MAX_THREADS)

    def _start(self, game: Game) -> None:
        limits = self._limits
        self._program = with_access_to(game, self._program)
        self._process = Process(
            self._program, self._sandbox_config, limits.memory_mb, self.log, self._awake
        )
        self._builder = RequestBuilder(self.number)
        hello = self._builder.hello(game, limits.move_seconds, limits.memory_mb)
        wire.read_ready(self._ask(self._process, wire.line_of(hello), limits.start_seconds))
        self._start_seconds += self._process.last_reply_seconds

    def _ask(self, process: Process, request: bytes, seconds: float) -> bytes:
        try:
            return process.exchange(request, seconds)
        except KilledError:
            if self.is_blamed_for_kills:
                raise FaultError("crash", "killed itself") from None
            raise
