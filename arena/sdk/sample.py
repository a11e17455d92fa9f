"""A whole deal that fits what a seat knows, to be played forward on the referee's engine."""

import random
from collections.abc import Sequence
from random import Random

from arena.engine.board import Board
from arena.engine.cards import Play, Points, Trick
from arena.engine.deal import Deal, IllegalActionError
from arena.engine.sampling import History, Origin
from arena.games.samplers import SAMPLERS
from arena.protocol.requests import RequestBuilder
from arena.sdk.view import Contract, Memory, View


class Source:
    """Makes the samples of one view."""

    def __init__(self, view: View) -> None:
        history = History(
            view.seat, view.dealer, view.dealt, view.pickup, view.moves, view.announcements
        )
        self.game, self.totals = view._rules, view.totals
        self.seed, self.move_seconds = view.seed, view.move_seconds
        self._sampler = SAMPLERS[view.game](self.game, history)

    def draw(self, rng: Random | None) -> "Sample":
        return Sample(self, *self._sampler.draw((rng or random).random))


class Sample:
    """One deal with every card face up. `View.sample` makes these."""

    __slots__ = ("_deal", "_origin", "_source")

    def __init__(self, source: Source, deal: Deal, origin: Origin) -> None:
        self._source, self._deal, self._origin = source, deal, origin

    def __repr__(self) -> str:
        return (
            f"Sample(phase={self.phase!r}, turn={self.turn}, hands={self.hands}, "
            f"trick={self.trick}, contract={self.contract}, points={self.points})"
        )

    @property
    def phase(self) -> str:
        return self._deal.phase

    @property
    def turn(self) -> int:
        return self._deal.turn

    @property
    def legal(self) -> Sequence[str]:
        """The actions open to `turn`; none once the deal is over."""
        return self._deal.legal

    @property
    def hands(self) -> Sequence[Sequence[str]]:
        """The cards that each seat holds now. These are the engine's own: do not change them."""
        return self._deal.hands

    @property
    def trick(self) -> tuple[Play, ...]:
        return self._deal.trick

    @property
    def tricks(self) -> tuple[Trick, ...]:
        return self._deal.tricks

    @property
    def contract(self) -> Contract | None:
        standing = self._deal.face_up()["contract"]
        return Contract(**standing) if isinstance(standing, dict) else None

    @property
    def points(self) -> Points | None:
        """Each seat's points, or None until the deal is over."""
        return self._deal.points

    @property
    def dealt(self) -> tuple[tuple[str, ...], ...]:
        """Each seat's cards as dealt."""
        return self._origin.layout.hands

    @property
    def blind(self) -> tuple[str, ...]:
        """The cards that were dealt to no seat."""
        return self._origin.layout.blind

    @property
    def moves(self) -> tuple[Play, ...]:
        """Every move of the deal so far, with the face-down cards named."""
        played = (play for trick in self.tricks for play in trick.plays)
        return (*self._origin.before_play, *played, *self.trick)

    def copy(self) -> "Sample":
        return Sample(self._source, self._deal.copy(), self._origin)

    def apply(self, action: str) -> None:
        """Make a move for `turn`. An action that is not in `legal` raises ValueError."""
        deal = self._deal
        if action not in deal.legal:
            raise IllegalActionError(f"{action!r} is not one of {list(deal.legal)}")
        if deal.phase != "play":
            layout, moves = self._origin
            self._origin = Origin(layout, (*moves, (deal.turn, action)))
        deal.force(action)

    def playout(self, rng: Random | None = None) -> Points:
        """Finish this deal with random actions, and return its points."""
        deal, chooser = self._deal, rng or random
        while deal.phase != "play" and deal.legal:
            self.apply(chooser.choice(deal.legal))
        deal.play_out(chooser.random)
        assert deal.points is not None
        return deal.points

    def view(self) -> View:
        """What `turn` would see, for an `act` function. This replays the deal, so it is slow."""
        if self.points is not None:
            raise ValueError("the deal is over, so no seat is on turn")
        source, layout = self._source, self._origin.layout
        board = Board(source.game, self._deal.dealer, lambda deal: layout, [source.seed] * 4)
        board.totals = source.totals
        for _, action in self.moves:
            board.apply(action)
        builder = RequestBuilder(self.turn)
        builder.follow(board)
        memory = Memory(builder.hello(source.game.name, source.move_seconds, memory_mb=0))
        return memory.view(builder.act())
