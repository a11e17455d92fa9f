"""One seat of a bot, asked again with no other seat alive, so that it can hear no signal."""

import math
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from random import Random
from typing import NamedTuple

from arena.engine.board import Board
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.errors import FaultError
from arena.rating.gains import gains_of
from arena.records.audit import Gains
from arena.records.match import BoardRecord, Fault, SeatReport
from arena.records.settings import Limits
from arena.referee.bank import Bank
from arena.referee.board import play_board
from arena.referee.pricing import price_of, worth
from arena.referee.replay import RecordedPlayer
from arena.referee.seat import Seat
from arena.sandbox.process import Process
from arena.sandbox.program import Program, SandboxConfig

# A lone bot may be this many times slower than it was, since this host may be.
_LENIENCY = 10
_SPARE_SECONDS_TO_START, _SPARE_SECONDS, _SPARE_SECONDS_PER_MOVE = 5, 1, 0.002
_MOST_FAULTS = 10

Stop = Callable[[int], bool]
"""A function that says whether to stop before a deal. They count from the table's first."""


def stop_after(seconds: float, least_deals: int = 1, most_deals: float = math.inf) -> Stop:
    end = time.monotonic() + seconds
    return lambda deal: deal >= most_deals or (deal >= least_deals and time.monotonic() > end)


class LoneSeat(Seat):
    """A seat that is told the table's limits, and is held to the pace that it had there.

    So a slow host causes no fault, and a bot cannot stall its way out of being asked.
    """

    def __init__(
        self,
        number: int,
        program: Program,
        limits: Limits,
        sandbox_config: SandboxConfig,
        pace: SeatReport,
        bank: Bank | None = None,
    ) -> None:
        super().__init__(number, program, limits, sandbox_config, set(), bank)
        self._pace = pace
        self._patience = 0.0

    @property
    def share_of_pace(self) -> float:
        """Return its time per decision over the time that it took at the table."""
        then = self._pace.seconds * self.decisions / max(self._pace.decisions, 1)
        return self._seconds / then if then else 1.0

    def _ask(self, process: Process, request: bytes, seconds: float) -> bytes:
        pace = self._pace
        if not self._builder.requests:
            self._patience = _SPARE_SECONDS + _LENIENCY * pace.slowest_seconds
            to_start = _SPARE_SECONDS_TO_START + _LENIENCY * pace.start_seconds
            # An old report does not have the time of its starts.
            return super()._ask(process, request, to_start if pace.start_seconds else seconds)
        mean = pace.seconds / max(pace.decisions, 1)
        self._patience += _SPARE_SECONDS_PER_MOVE + _LENIENCY * mean
        reply = super()._ask(process, request, self._patience)
        self._patience -= process.last_reply_seconds
        return reply


class Difference(NamedTuple):
    """A decision at which the bot, alone, did not do what is recorded."""

    board: int
    deal: int
    move: int
    recorded: str | None
    chosen: str | None
    fault: str | None
    points: float
    was_overruled: bool
    """Whether the record had already gone on with a move that this process did not choose."""


class Turn(NamedTuple):
    """The seat's part in one deal."""

    stake: float
    differences: list[Difference]


class _EndError(Exception):
    pass


class LoneRun:
    """A player that asks the bot each time, but plays the record, to keep its lines the same."""

    def __init__(self, seat: LoneSeat, stop: Stop, counted_from: int | None = None) -> None:
        """Only the deals from `counted_from` on are priced and counted. With None, none is."""
        self.seat = seat
        self.choices: list[str] = []
        self.repeats = True
        self.turns: dict[int, Turn] = {}
        self.faults: list[Difference] = []
        self.decisions = self.boards = self.recorded_faults = 0
        self.deals = 0
        """The count of deals that it has been through."""
        self.is_whole = True
        self._stop = stop
        self._counted_from = math.inf if counted_from is None else counted_from
        self._is_overruled = self._has_faulted = False
        self._random = Random().random
        self._pricing_seconds = self._pricing_cpu = 0.0

    def follow(self, game: Game, keyed: KeyedRandom, records: Iterable[BoardRecord]) -> "LoneRun":
        """Go through a table's boards until told to stop, and close the seat."""
        with closing(self.seat), suppress(_EndError):
            for self._number, self._record in enumerate(records):
                players = [RecordedPlayer(each, self._record) for each in game.seats]
                self._recorded, self._last_deal = players[self.seat.number], -1
                play_board(
                    keyed.board(game, self._number),
                    [self if each is self._recorded else each for each in players],
                )
                self.deals += len(self._record.deals)
                if len(self.faults) >= _MOST_FAULTS:
                    break
        return self

    def gains(self, game: Game, most_per_turn: int | None = None) -> Gains:
        turns = self.turns.values()
        gains = [sum(each.points for each in turn.differences[:most_per_turn]) for turn in turns]
        side = len(game.side_of(self.seat.number))
        return gains_of(gains, sum(turn.stake for turn in turns), side)

    @property
    def share_of_core(self) -> float:
        """Return how much of a core the host had to spare. The bot is paused while we measure."""
        return self._pricing_cpu / self._pricing_seconds if self._pricing_seconds else 1.0

    def join(self, board: Board) -> None:
        self._enter_deal(board)
        self._has_faulted = False
        self.boards += self._is_counted(board)
        try:
            self._recorded.join(board)
        except FaultError:
            self.seat.skip_board()
            raise
        try:
            self.seat.join(board)
        except FaultError as fault:
            self._note_fault(board, None, fault)

    def choose(self, board: Board) -> str:
        self._enter_deal(board)
        recorded = self._recorded.choose(board)
        if not self._has_faulted:  # As at a table, a new process waits for the next board.
            try:
                self._note_choice(board, recorded, self.seat.choose(board))
            except FaultError as fault:
                self._note_fault(board, recorded, fault)
        return recorded

    def charge(self, fault: Fault) -> None:
        self.seat.close()  # After a recorded fault, a new process played the next board.
        self.recorded_faults += self.deals + fault.deal >= self._counted_from
        self._is_overruled = False

    def _enter_deal(self, board: Board) -> None:
        deal = len(board.finished)
        if deal != self._last_deal and self._stop(self.deals + deal):
            self.deals, self.is_whole = self.deals + deal, False
            raise _EndError
        self._last_deal = deal

    def _is_counted(self, board: Board) -> bool:
        return self.deals + len(board.finished) >= self._counted_from

    def _note_choice(self, board: Board, recorded: str, chosen: str) -> None:
        self.choices.append(chosen)
        if self._is_counted(board):
            self.decisions += 1
            deal = len(board.finished)
            if self.deals + deal not in self.turns:
                stake = worth(board.game, self._record.deals[deal].points, self.seat.number)
                self.turns[self.deals + deal] = Turn(abs(stake), [])
            if chosen != recorded:
                points = self._price(board, recorded, chosen)
                difference = self._difference(board, recorded, chosen, None, points)
                self.turns[self.deals + deal].differences.append(difference)
        if chosen != recorded:
            self.repeats, self._is_overruled = False, True

    def _price(self, board: Board, recorded: str, chosen: str) -> float:
        began, cpu = time.monotonic(), time.thread_time()
        points = price_of(board.deal, recorded, chosen, self._random)
        self._pricing_seconds += time.monotonic() - began
        self._pricing_cpu += time.thread_time() - cpu
        return points

    def _note_fault(self, board: Board, recorded: str | None, fault: FaultError) -> None:
        self.seat.close_after_fault()
        self.choices.append(fault.kind)
        if self._is_counted(board):
            self.faults.append(self._difference(board, recorded, None, fault.kind, 0))
        self.repeats, self._has_faulted, self._is_overruled = False, True, False

    def _difference(
        self, board: Board, recorded: str | None, chosen: str | None, fault: str | None, gain: float
    ) -> Difference:
        place = (self._number, len(board.finished), len(board.moves))
        return Difference(*place, recorded, chosen, fault, gain, self._is_overruled)
