"""One bot at one seat, through as many processes as its faults allow."""

import math

from msgspec import UNSET, UnsetType

from arena.engine.board import Board
from arena.engine.game import Game
from arena.errors import FaultError, KilledError, OverrunError
from arena.protocol import wire
from arena.protocol.requests import RequestBuilder
from arena.records.games import with_access_to
from arena.records.match import STARTING, Fault, Place, SeatReport
from arena.records.settings import Limits
from arena.referee.bank import Bank
from arena.referee.board import MAX_FAULTS
from arena.referee.prints import Prints
from arena.sandbox import host
from arena.sandbox.clock import LateError
from arena.sandbox.limits import MAX_THREADS
from arena.sandbox.process import Awake, Process
from arena.sandbox.program import Program, SandboxConfig


class Seat:
    def __init__(
        self,
        number: int,
        program: Program,
        limits: Limits,
        sandbox_config: SandboxConfig,
        awake: Awake | None = None,
        bank: Bank | None = None,
    ) -> None:
        """Give a `bank` only to replace the new one that `average_seconds` calls for."""
        self.number = number
        self.bot = ""
        self.log = Prints(self._place)
        self.decisions = 0
        self.slowest_seconds = 0.0
        self.is_blamed_for_kills = False
        self.most_seconds = math.inf
        self._program = program
        self._limits = limits
        self._sandbox_config = sandbox_config
        self._awake = awake
        self._bank = bank or (Bank(limits) if limits.average_seconds else None)
        self._unstarted_from: int | UnsetType = UNSET
        self._process: Process | None = None
        self._builder = RequestBuilder(number)
        self._faults: list[tuple[int, Fault]] = []
        self._failed_starts: list[int] = []
        self._board: Board | None = None
        self._board_number = -1
        self._seconds = self._start_seconds = 0.0

    def join(self, board: Board) -> None:
        """Be ready to play the board, in a fresh process if there is none. Raises `FaultError`."""
        self._board = board
        self._board_number += 1
        if len(self._faults) >= MAX_FAULTS:
            raise FaultError(
                self._faults[-1][1].kind, f"was not started again after {MAX_FAULTS} faults"
            )
        if self._process is None:
            if self._bank and not self._bank.start_seconds:
                if self._unstarted_from is UNSET:
                    self._unstarted_from = self._board_number
                raise FaultError("timeout", f"{self._bank.late_start()}, and was not started again")
            try:
                self._start(board.game)
            except FaultError as fault:
                self._failed_starts.append(self._board_number)
                fault.detail += " (before it was ready)"
                raise
        self._builder.follow(board)

    def skip_board(self) -> None:
        """Count a board that this seat does not join."""
        self._board_number += 1

    def choose(self, board: Board) -> str:
        process = self._process
        assert process is not None
        if self._bank is not None:
            return self._choose_from_bank(board, process, self._bank)
        reply = self._ask(process, wire.line_of(self._builder.act()), self._limits.move_seconds)
        self.decisions += 1
        self._seconds += (seconds := process.last_reply_seconds)
        if seconds > self.slowest_seconds:
            self.slowest_seconds = seconds
        if self._seconds > self.most_seconds:
            raise self._overrun()
        return wire.read_action(reply, self._builder.requests, board.deal.legal)

    def charge(self, fault: Fault) -> None:
        self.close_after_fault()
        if len(self._faults) < MAX_FAULTS and self._unstarted_from is UNSET:
            self._faults.append((self._board_number, fault))

    def leave(self) -> SeatReport:
        if self._process is not None:
            unspent = self._bank.unspent if self._bank else math.inf
            self._process.dismiss(wire.line_of(self._builder.bye()), unspent)
        self.close()
        pace = (self.decisions, self._seconds, self.slowest_seconds)
        starts = (self._failed_starts, self._start_seconds)
        banked = (self._bank.allowances if self._bank else UNSET, self._unstarted_from)
        log, marks = self.log.marked_text()
        return SeatReport(log, self._faults, *pace, *starts, *banked, marks or UNSET)

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.close()

    def close_after_fault(self) -> None:
        """End the process, and raise a `HostError` if the host may have refused it a thread."""
        if self._process is not None:
            self.close()
            host.require_room_for_threads(MAX_THREADS)

    def _place(self) -> Place:
        board = self._board
        assert board is not None
        if not self._builder.requests and board.scores is None:
            return Place(self._board_number, 0, STARTING)
        return Place(self._board_number, len(board.finished), len(board.moves))

    def _choose_from_bank(self, board: Board, process: Process, bank: Bank) -> str:
        """Ask for a decision, which is counted and paid for even if it ends in a fault."""
        builder = self._builder
        told, allowed = bank.open_decision(self._board_number, builder.requests + 1)
        try:
            reply = self._ask(process, wire.line_of(builder.act(told)), allowed)
        except LateError as fault:
            fault.detail = bank.late_decision()
            raise
        finally:
            bank.pay_for_decision(seconds := process.last_reply_seconds)
            self.decisions += 1
            self._seconds += seconds
            if seconds > self.slowest_seconds:
                self.slowest_seconds = seconds
        if self._seconds > self.most_seconds:
            raise self._overrun()
        return wire.read_action(reply, builder.requests, board.deal.legal)

    def _start(self, game: Game) -> None:
        limits, bank = self._limits, self._bank
        self._program = with_access_to(game, self._program)
        process = self._process = Process(
            self._program, self._sandbox_config, limits.memory_mb, self.log, self._awake, bool(bank)
        )
        self._builder = RequestBuilder(self.number)
        hello = self._builder.hello(
            game, limits.move_seconds, limits.memory_mb, limits.average_seconds or None
        )
        try:
            reply = self._ask(process, wire.line_of(hello), (bank or limits).start_seconds)
        except LateError as fault:
            if bank:
                fault.detail = bank.late_start()
            raise
        finally:
            self._start_seconds += process.last_reply_seconds
            if bank:
                bank.pay_for_start(process.last_reply_seconds)
        wire.read_ready(reply)
        if self._start_seconds > self.most_seconds:
            raise self._overrun()

    def _overrun(self) -> OverrunError:
        error = OverrunError(f"seat {self.number} took more than {self.most_seconds:.3g} s")
        error.seat = (self._start_seconds, self._seconds, self.decisions)
        error.bot = self.bot
        return error

    def _ask(self, process: Process, request: bytes, seconds: float) -> bytes:
        try:
            return process.exchange(request, seconds)
        except KilledError:
            if self.is_blamed_for_kills:
                raise FaultError("crash", "killed itself") from None
            raise
