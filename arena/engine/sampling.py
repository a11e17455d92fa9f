"""The interface by which a game guesses whole deals that fit what one seat has seen."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from arena.engine.cards import Layout, Play, Points, Trick
from arena.engine.deal import Deal, begin_deal
from arena.engine.game import Game, Options

Random = Callable[[], float]
"""A source of numbers that are uniform on [0, 1)."""


class History(NamedTuple):
    """All that one seat has seen of one deal. Its fields are those of a view."""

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
        return begin_deal(self.game, self.dealer, layout, self.deal_number, self.totals)

    def sampler(self) -> "Sampler":
        """Return a new sampler for this decision. The game must have one."""
        assert self.game.sampler is not None
        sampler: Sampler = self.game.sampler(self)
        return sampler


class Origin(NamedTuple):
    """How a deal reached the present: its layout, and its moves with none hidden."""

    layout: Layout
    moves: tuple[Play, ...]


class Sampler:
    """A source of guessed deals. It is made once per decision, and then draws any number."""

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
