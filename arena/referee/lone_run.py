"""One bot's second run through the lines of a recorded table, with no other bot alive."""

from collections.abc import Iterable
from contextlib import closing, suppress
from typing import NamedTuple

from arena.engine.board import Board
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.errors import FaultError
from arena.records.match import BoardRecord, Fault
from arena.referee.board import play_board
from arena.referee.replay import RecordedPlayer
from arena.referee.seat import Seat


class Difference(NamedTuple):
    """A decision at which the bot, alone, did not do what is recorded."""

    board: int
    deal: int
    move: int
    recorded: str | None
    """The recorded action, or None if the bot did not even start."""
    chosen: str | None
    fault: str | None
    """The kind of fault that the bot had in place of choosing."""


class LoneRun(NamedTuple):
    choices: list[str]
    first_difference: Difference | None


class _FaultedError(Exception):
    pass


class _Tested(RecordedPlayer):
    """A player that asks the bot each time, but plays the record, to keep its lines the same."""

    def __init__(self, seat: Seat, record: BoardRecord, number: int, choices: list[str]) -> None:
        super().__init__(seat.number, record)
        self.first_difference: Difference | None = None
        self._seat = seat
        self._number = number
        self._choices = choices

    def join(self, board: Board) -> None:
        try:
            super().join(board)
        except FaultError:
            self._seat.skip_board()
            raise
        try:
            self._seat.join(board)
        except FaultError as fault:
            raise self._faulted(board, None, fault) from None

    def choose(self, board: Board) -> str:
        recorded = super().choose(board)
        try:
            self._choices.append(chosen := self._seat.choose(board))
        except FaultError as fault:
            raise self._faulted(board, recorded, fault) from None
        if chosen != recorded:
            self._note(board, recorded, chosen, None)
        return recorded

    def charge(self, fault: Fault) -> None:
        self._seat.close()  # After a recorded fault, a new process played the next board.

    def _faulted(self, board: Board, recorded: str | None, fault: FaultError) -> _FaultedError:
        self._seat.close_after_fault()
        self._choices.append(fault.kind)
        self._note(board, recorded, None, fault.kind)
        return _FaultedError()

    def _note(
        self, board: Board, recorded: str | None, chosen: str | None, fault: str | None
    ) -> None:
        place = (self._number, len(board.finished), len(board.moves))
        self.first_difference = self.first_difference or Difference(*place, recorded, chosen, fault)


def run_alone(
    game: Game, keyed: KeyedRandom, records: Iterable[BoardRecord], seat: Seat
) -> LoneRun:
    """Go through a table's boards to their end, or to the bot's first fault, and close the seat."""
    choices: list[str] = []
    first_difference = None
    with closing(seat), suppress(_FaultedError):
        for number, record in enumerate(records):
            tested = _Tested(seat, record, number, choices)
            players = [
                tested if n == seat.number else RecordedPlayer(n, record) for n in game.seats
            ]
            try:
                play_board(keyed.board(game, number), players)
            finally:
                first_difference = first_difference or tested.first_difference
    return LoneRun(choices, first_difference)
