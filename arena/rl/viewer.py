"""This module makes one seat's views of a board that is being played in this process."""

from arena.engine.board import Board
from arena.engine.events import seen_by
from arena.engine.memory import SeatMemory
from arena.records.settings import Limits
from arena.sdk import View

_MOVE_SECONDS = Limits().move_seconds


class Viewer:
    """A viewer holds one seat's knowledge of one board. It catches up when it is asked."""

    def __init__(self, board: Board, seat: int) -> None:
        self.board, self.seat = board, seat
        self._memory: SeatMemory | None = None
        self._events_noted = 0

    def view(self) -> View:
        """Return the seat's view even out of turn, since PettingZoo may observe at any time."""
        board = self.board
        if self._memory is None:
            self._memory = SeatMemory(board.game, self.seat)
        self._memory.note(seen_by(self.seat, board.events[self._events_noted :]))
        self._events_noted = len(board.events)
        request = {**board.deal.request(self.seat), "totals": board.totals}
        return View(request, self._memory, _MOVE_SECONDS)
