"""This module defines how a game guesses whole deals that fit what one seat has seen."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from arena.engine.cards import Layout, Play, Points, Trick
from arena.engine.deal import Deal
from arena.engine.game import Game, Options

Random = Callable[[], float]
"""Each call gives a number that is uniform on [0, 1)."""


class History(NamedTuple):
    """A history is all that one seat has seen of one deal. Its fields are those of a view."""

    game: Game
    seat: int
    dealer: int
    deal_number: int
    totals: Points
    dealt: tuple[str, ...]
    pickup: tuple[str, ...]
    moves: tuple[Play, ...]
    tricks: tuple[Trick, ...]
    announcements: tuple[tuple[int, str], ...]
    shown: tuple[str, ...]
    trump: str | None

    @property
    def options(self) -> Options:
        return self.game.option_values

    def begin_deal(self, layout: Layout) -> Deal:
        return self.game.begin_deal(self.dealer, layout, self.deal_number, self.totals)


class Origin(NamedTuple):
    """An origin says how a deal reached the present: its layout, and its moves with none hidden."""

    layout: Layout
    moves: tuple[Play, ...]


class Sampler:
    """A sampler is made once per decision, and then draws any number of deals."""

    def __init__(self, history: History) -> None:
        self.history = history

    def guess(self, random: Random) -> tuple[Sequence[str], Sequence[Play]]:
        """Return the whole pack in an order in which it may have been dealt, and all the moves."""
        raise NotImplementedError

    def draw(self, random: Random) -> tuple[Deal, Origin]:
        """Return a deal at the present decision, and how it got there."""
        cards, moves = self.guess(random)
        layout = self.history.game.lay_out(cards, self.history.deal_number)
        deal = self.history.begin_deal(layout)
        for _, action in moves:
            deal.apply(action)
        return deal, Origin(layout, tuple(moves))
