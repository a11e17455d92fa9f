"""This module plays a deal on in this process, with each seat told only what it may see."""

import runpy
import sys
from collections.abc import Callable, Iterable
from copy import copy
from functools import cache

from arena.bundled import bundled_bots
from arena.engine.cards import Play
from arena.engine.deal import Deal
from arena.engine.events import seen_by
from arena.engine.game import Game
from arena.engine.memory import SeatMemory
from arena.engine.sampling import History
from arena.games import DEFAULT_GAMES
from arena.sdk.view import View

Policy = Callable[[View], str]


class Table:
    """A table is a deal with the memory of each of its seats."""

    def __init__(self, deal: Deal, moves: Iterable[Play] = ()) -> None:
        """Take a deal that has just begun, and make these moves."""
        self.deal = deal
        self._events = list(deal.opening_events())
        self._memories = [SeatMemory(deal.game, seat) for seat in deal.game.seats]
        self._told = [0] * len(self._memories)
        for _, action in moves:
            self.apply(action)

    def apply(self, action: str) -> None:
        self._events += self.deal.apply(action)

    def view(self) -> View:
        """Return what the seat on turn knows."""
        seat = self.deal.turn
        return View(self.deal.request(seat), self._memory_of(seat), move_seconds=1.0)

    def history(self) -> History:
        """Return what the seat on turn knows, for a sampler."""
        view = self.view()
        return History(self.deal.game, *(getattr(view, name) for name in History._fields[1:]))

    def copy(self) -> "Table":
        twin = copy(self)
        twin._memories = [copy(self._memory_of(seat)) for seat in self.deal.game.seats]
        twin.deal, twin._events, twin._told = self.deal.copy(), self._events[:], self._told[:]
        return twin

    def finish(self, policy: Policy) -> None:
        while legal := self.deal.legal:
            self.apply(policy(self.view()) if len(legal) > 1 else legal[0])

    def _memory_of(self, seat: int) -> SeatMemory:
        memory = self._memories[seat]
        memory.note(seen_by(seat, self._events[self._told[seat] :]))
        memory.deal_number, self._told[seat] = self.deal.number, len(self._events)
        return memory


def model_of(game: Game) -> Policy | None:
    """Return the quick player that stands in for every seat, or None if the game has none."""
    return _heuristic() if game.name in DEFAULT_GAMES else None


@cache
def _heuristic() -> Policy:
    folder = bundled_bots()["heuristic"]
    sys.path.insert(0, str(folder))
    try:
        act: Policy = runpy.run_path(str(folder / "bot.py"))["act"]
    finally:
        sys.path.remove(str(folder))
    return act
