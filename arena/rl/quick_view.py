"""This module gives a view that is quick to keep current, for a game's card blocks.

They are functions of a view, and a whole view takes longer to make than the rest of an observation.
"""

from operator import methodcaller
from typing import Any

from arena.engine.cards import Play
from arena.engine.deal import Deal
from arena.rl.viewer import Viewer
from arena.sdk import View

_READ_FROM_A_WHOLE_VIEW = (
    *("game", "move_seconds", "average_seconds", "allowed_seconds", "seed", "deal_number"),
    *("legal", "dealer", "totals", "announcements", "_request", "_rules", "sample"),
)


class QuickView(View):
    """One seat's quick view is used over and over. The observer tells it the seat's events."""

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
