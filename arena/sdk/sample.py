"""Whole deals that fit what a seat knows, to play on the referee's engine."""

import random
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any

from arena.engine.cards import Play, Points, Trick
from arena.engine.deal import Deal, IllegalActionError
from arena.engine.memory import SeatMemory
from arena.engine.sampling import History, Origin, Sampler, memory_after
from arena.sdk.contract import Contract, contract_of

if TYPE_CHECKING:
    from arena.sdk.view import View


class SampleSource:
    """The maker of one view's samples."""

    def __init__(
        self,
        history: History,
        seed: int,
        make_view: Callable[[Mapping[str, Any], SeatMemory], "View"],
    ) -> None:
        self.history, self.seed, self.make_view = history, seed, make_view

    def __reduce__(self) -> tuple[object, ...]:
        return SampleSource, (self.history, self.seed, self.make_view)

    @cached_property
    def _sampler(self) -> Sampler:
        """Make the sampler at the first draw, since an unpickled sample's source never draws."""
        return self.history.sampler()

    def draw(self, rng: Random | None) -> "Sample":
        return Sample(self, *self._sampler.draw((rng or random).random))


class Sample:
    """One deal with every card face up, as `View.sample` returns it."""

    __slots__ = ("_deal", "_origin", "_source")

    def __init__(self, source: SampleSource, deal: Deal, origin: Origin) -> None:
        self._source, self._deal, self._origin = source, deal, origin

    def __repr__(self) -> str:
        return (
            f"Sample(phase={self.phase!r}, turn={self.turn}, hands={self.hands}, "
            f"trick={self.trick}, contract={self.contract}, points={self.points})"
        )

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the cards and the moves, since a game's deal may hold what does not pickle."""
        return _replayed, (self._source, Origin(self._origin.layout, self.moves))

    def __deepcopy__(self, memo: object) -> "Sample":
        return self.copy()

    @property
    def phase(self) -> str:
        return self._deal.phase

    @property
    def turn(self) -> int:
        return self._deal.turn

    @property
    def legal(self) -> Sequence[str]:
        """Return the actions open to `turn`, of which there are none once the deal is over."""
        return self._deal.legal

    @property
    def hands(self) -> Sequence[Sequence[str]]:
        """Return the cards that each seat holds now. They are the engine's: do not change them."""
        return self._deal.hands

    @property
    def trick(self) -> tuple[Play, ...]:
        return self._deal.trick

    @property
    def tricks(self) -> tuple[Trick, ...]:
        return self._deal.tricks

    @property
    def contract(self) -> Contract | None:
        return contract_of(self._deal.public_state()["contract"])

    @property
    def options(self) -> Mapping[str, Any]:
        """Return the value of each of the game's options, under which this deal is played."""
        return self._deal.options

    @property
    def points(self) -> Points | None:
        """Return each seat's points, or None until the deal is over."""
        return self._deal.points

    @property
    def dealt(self) -> tuple[tuple[str, ...], ...]:
        """Return each seat's cards as dealt."""
        return self._origin.layout.hands

    @property
    def blind(self) -> tuple[str, ...]:
        """Return the cards that were dealt to no seat. A stock's top card comes first."""
        return self._origin.layout.blind + self._origin.layout.stock

    @property
    def moves(self) -> tuple[Play, ...]:
        """Return every move of the deal so far, with the face-down cards named."""
        guessed = self._origin.moves
        return (*guessed, *self._deal.moves()[len(guessed) :])

    def copy(self) -> "Sample":
        return Sample(self._source, self._deal.copy(), self._origin)

    def apply(self, action: str) -> None:
        """Make a move for `turn`. An action that is not in `legal` raises ValueError."""
        deal = self._deal
        if action not in deal.legal:
            raise IllegalActionError(f"{action!r} is not one of {list(deal.legal)}")
        deal.force(action)

    def playout_call(self) -> str:
        """Return a simple auction action, such as a pass, for a playout. It is not applied."""
        return self._deal.playout_call()

    def playout(self, rng: Random | None = None) -> Points:
        """Finish this deal with random actions, and return its points."""
        deal, chooser = self._deal, rng or random
        while deal.phase != "play" and deal.legal:
            deal.force(chooser.choice(deal.legal))
        deal.play_out(chooser.random)
        assert deal.points is not None
        return deal.points

    def view(self) -> "View":
        """Return the view of the seat that is to choose. It is slow: it replays the deal."""
        if self.points is not None:
            raise ValueError("the deal is over, so no seat is on turn")
        source = self._source
        deal = source.history.begin_deal(self._origin.layout)
        memory = memory_after(deal, (action for _, action in self.moves), source.seed)
        return source.make_view(deal.request(deal.asked_seat), memory)


def _replayed(source: SampleSource, origin: Origin) -> Sample:
    deal = source.history.begin_deal(origin.layout)
    for _, action in origin.moves:
        deal.force(action)
    return Sample(source, deal, origin)
