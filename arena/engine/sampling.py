"""The interface by which a game guesses whole deals that fit what one seat has seen."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from arena.engine.cards import Layout, Play, Points, Trick
from arena.engine.deal import Deal, begin_deal
from arena.engine.events import Events, seen_by, sighted
from arena.engine.game import DERIVED_SAMPLER, Game, Options
from arena.engine.memory import Note, SeatMemory
from arena.errors import GameError

Random = Callable[[], float]
"""A source of numbers that are uniform on [0, 1)."""


class NoSampleError(GameError, ValueError):
    """No deal was found that fits what a seat has seen."""


class History(NamedTuple):
    """All that one seat has seen of one deal.

    `game` is the `Game`. `options` and the fields from `seat` to `trump` are those of a view, and
    the rest are internal.
    """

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
    notes: tuple[tuple[int, Note], ...] = ()
    shown_before: tuple[tuple[int, tuple[str, ...]], ...] = ()
    position: Mapping[str, Any] = {}
    """The request's phase and legal actions, and its keys that depend on the game."""

    @property
    def options(self) -> Options:
        return self.game.option_values

    def begin_deal(self, layout: Layout) -> Deal:
        return begin_deal(self.game, self.dealer, layout, self.deal_number, self.totals)

    def sampler(self) -> "Sampler":
        """Return a new sampler for this decision."""
        sampler: Sampler = (self.game.sampler or DERIVED_SAMPLER)(self)
        return sampler


def position_of(deal: Deal, seat: int) -> dict[str, Any]:
    """Return the `position` of a seat's history."""
    legal = deal.legal if seat == deal.asked_seat else ()
    return {"phase": deal.phase, "legal": legal, **deal.public_state()}


def sighting(deal: Deal) -> Events:
    """Return what a seat learns from being asked now, besides its events."""
    return (sighted(deal.asked_seat, deal.shown),) if deal.shown and len(deal.legal) > 1 else ()


def memory_after(deal: Deal, actions: Iterable[str], seed: int) -> SeatMemory:
    """Make the moves in a new deal, and return the memory of the seat that is then asked."""
    events = [*deal.opening_events(), *sighting(deal)]
    for action in actions:
        events += deal.apply(action) + sighting(deal)
    memory = SeatMemory(deal.game, deal.asked_seat)
    memory.note(seen_by(deal.asked_seat, events))
    memory.seed, memory.deal_number = seed, deal.number
    return memory


class Origin(NamedTuple):
    """How a deal reached the present: its layout, and its moves with none hidden."""

    layout: Layout
    moves: tuple[Play, ...]


class Sampler:
    """A source of guessed deals. It is made once per decision, with that seat's `history`."""

    def __init__(self, history: History) -> None:
        self.history = history

    def guess(self, random: Random) -> tuple[Sequence[str], Sequence[Play]]:
        """Return the whole pack in an order in which it may have been dealt, and all the moves.

        The pack has seat 0's hand, then the other hands, and then the stock, with any card that
        was drawn at its place there. Fill in the moves that were hidden. `random()` gives a
        number from 0 up to 1.
        """
        raise NotImplementedError

    def draw(self, random: Random) -> tuple[Deal, Origin]:
        """Return a deal at the present decision, and how it got there."""
        cards, moves = self.guess(random)
        layout = self.history.game.lay_out(cards, self.history.deal_number)
        deal = self.history.begin_deal(layout)
        for _, action in moves:
            deal.apply(action)
        return deal, Origin(layout, tuple(moves))
