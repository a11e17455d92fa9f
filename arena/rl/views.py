"""One seat's views of a board that is being played in this process."""

from operator import methodcaller
from typing import Any

from arena.engine.board import Board
from arena.engine.cards import Play
from arena.engine.deal import Deal
from arena.engine.events import seen_by
from arena.engine.memory import SeatMemory
from arena.records.settings import Limits
from arena.sdk import View

_MOVE_SECONDS = Limits().move_seconds

_READ_FROM_A_WHOLE_VIEW = (
    *("game", "move_seconds", "average_seconds", "allowed_seconds", "seed", "deal_number"),
    *("legal", "dealer", "totals", "announcements", "sample"),
    *("_for_sampling", "_request", "_rules"),
)


class Viewer:
    """One seat's knowledge of one board, which catches up when it is asked for a view."""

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


class QuickView(View):
    """A view that is quick to keep current, and is used over and over for a game's card blocks.

    They are functions of a view, and a whole view takes longer to make than the rest of an
    observation. The observer tells this one its seat's events.
    """

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.moves_seen: list[Play] = []
        self.distinct_moves: set[Play] = set()
        # A block may ask `in` of the moves once per card, so their tuple answers from the set.
        members = {"__slots__": (), "__contains__": self.distinct_moves.__contains__}
        self._as_moves = type("Moves", (tuple,), members)

    def begin_deal(self, viewer: Viewer, dealt: tuple[str, ...]) -> None:
        self._viewer, self.dealt, self.pickup = viewer, dealt, ()
        self.moves_seen.clear()
        self.distinct_moves.clear()

    def refresh(self, deal: Deal) -> None:
        self.phase, self.trick, self.tricks = deal.phase, deal.trick, deal.tricks
        self.hand, self.shown, self._order = deal.hands[self.seat][:], deal.shown, deal.order
        self.moves = self._as_moves(self.moves_seen)
        self._whole: View | None = None

    def _of_whole_view(self, name: str) -> Any:
        self._whole = self._whole or self._viewer.view()
        return getattr(self._whole, name)


# With `__getattr__` in place of these, Python would read every attribute more slowly.
for _name in _READ_FROM_A_WHOLE_VIEW:
    setattr(QuickView, _name, property(methodcaller("_of_whole_view", _name)))
