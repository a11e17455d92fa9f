"""What a seat knows when it is asked to act."""

import sys
from collections.abc import Mapping
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any

from arena.engine.cards import Play, Trick
from arena.engine.game import Game
from arena.engine.memory import SeatMemory
from arena.games import GAMES
from arena.sdk.contract import Contract, contract_of

if TYPE_CHECKING:
    from arena.engine.sampling import History
    from arena.sdk.sample import Sample, SampleSource

_COMMON_KEYS = (
    *("type", "id", "phase", "hand", "legal", "trick", "dealer", "totals"),
    *("allowed_seconds", "events"),
)


class ViewBuilder:
    """The maker of one seat's views, from the requests that follow its `hello`."""

    def __init__(self, hello: Mapping[str, Any], game: Game | None = None) -> None:
        # Load the game now, on the start-up clock.
        game = game or GAMES[hello["game"]].with_house_rules(hello.get("options", {}))
        if "arena.sdk.sample" in sys.modules:  # The bot has imported `Sample`, and means to use it.
            game.load_sampling()
        self._memory = SeatMemory(game, hello["seat"])
        self._move_seconds = hello["move_seconds"]
        self._average_seconds = hello.get("average_seconds")

    def view(self, request: Mapping[str, Any]) -> "View":
        self._memory.note(request["events"])
        self._memory.note_shown(request.get("shown", ()))
        return View(request, self._memory, self._move_seconds, self._average_seconds)


class View:
    """One request, with what the seat has seen of the deal. The SDK makes one per decision."""

    _for_sampling: tuple[object, ...] = ((), ())

    def __init__(
        self,
        request: Mapping[str, Any],
        memory: SeatMemory,
        move_seconds: float,
        average_seconds: float | None = None,
    ) -> None:
        self.game: str = memory.game.name
        self.seat: int = memory.seat
        self.move_seconds: float = move_seconds
        self.average_seconds: float | None = average_seconds
        self.allowed_seconds: float = request.get("allowed_seconds", move_seconds)
        self.seed: int = memory.seed
        self.deal_number: int = memory.deal_number

        self.phase: str = request["phase"]
        self.hand: list[str] = list(request["hand"])
        self.legal: list[str] = list(request["legal"])
        self.trick: tuple[Play, ...] = tuple(map(tuple, request["trick"]))
        self.dealer: int = request["dealer"]
        self.totals: tuple[float, ...] = tuple(request["totals"])
        self.shown: tuple[str, ...] = tuple(request.get("shown", ()))

        self.dealt: tuple[str, ...] = memory.dealt
        self.moves: tuple[Play, ...] = memory.moves
        self.tricks: tuple[Trick, ...] = memory.tricks
        self.pickup: tuple[str, ...] = memory.pickup
        self.announcements: tuple[tuple[int, str], ...] = memory.announcements

        self._for_sampling = memory.notes, memory.shown_before
        self._request = request
        self._rules = memory.game
        self._order = self._rules.order_in(request)
        self._source: SampleSource | None = None

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what can be made again, and what the attributes already say of the request."""
        return {**vars(self), "_request": _position_in(self), "_order": None, "_source": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._order = self._rules.order_in(self._request)

    def __repr__(self) -> str:
        return (
            f"View(game={self.game!r}, seat={self.seat}, phase={self.phase!r}, hand={self.hand}, "
            f"legal={self.legal}, trick={self.trick}, contract={self.contract})"
        )

    @property
    def contract(self) -> Contract | None:
        return contract_of(self._request["contract"])

    @property
    def options(self) -> Mapping[str, Any]:
        """Return the value of each of the game's options, defaults included."""
        return self._rules.option_values

    @property
    def face_up(self) -> dict[str, Any]:
        """Return the keys of the request that differ from game to game."""
        return {key: value for key, value in self._request.items() if key not in _COMMON_KEYS}

    @property
    def sides(self) -> tuple[tuple[int, ...], ...]:
        """Return the seats that score together, side by side."""
        return self._rules.sides

    @property
    def partner(self) -> int | None:
        """Return the first other seat of this side, or None if this seat plays alone."""
        return next((seat for seat in self._rules.side_of(self.seat) if seat != self.seat), None)

    @property
    def trump(self) -> str | None:
        """Return the letter of the trump suit, if there is one."""
        return self._order.trump

    @property
    def mode(self) -> str | None:
        """Return the name of the mode of play, if one takes the place of a trump suit."""
        return self._request["mode"] if self._rules.modes else None

    @property
    def hand_of(self) -> int:
        """Return the seat whose move is to be chosen: this one, unless it plays for a dummy."""
        return int(self._request.get("hand_of", self.seat))

    @property
    def winning(self) -> Play | None:
        """Return the seat and card that are winning the trick so far, or None when leading."""
        best = None
        for play in self.trick:
            if best is None or self.beats(play[1], best[1]):
                best = play
        return best

    @property
    def unseen(self) -> list[str]:
        """Return the cards that this seat has neither held nor seen played or shown."""
        cards = list(self._rules.pack.cards)
        plays = (*(play for trick in self.tricks for play in trick.plays), *self.trick)
        others = [card for seat, card in plays if seat != self.seat]
        for card in (*self.dealt, *self.pickup, *others, *self.shown):
            if card in cards:  # A shown card may be accounted for already.
                cards.remove(card)
        return cards

    def sample(self, rng: Random | None = None) -> "Sample":
        """Return a whole deal, at this decision, drawn from those that fit what this seat knows."""
        if self._source is None:
            from arena.sdk.sample import SampleSource

            history = history_of(self)
            times = (self.move_seconds, self.average_seconds, self.allowed_seconds)
            self._source = SampleSource(history, self.seed, partial(_view_in_sample, *times))
        return self._source.draw(rng)

    def suit(self, card: str) -> str:
        """Return the suit that the card follows and wins as, which is usually its last letter."""
        return self._order.suit(card)

    def strength(self, card: str) -> int:
        """Return the card's place in its suit under the current trump, from 1 for the weakest."""
        return self._order.strength[card]

    def value(self, card: str) -> float:
        """Return what the card counts under the current trump."""
        return self._order.value[card]

    def beats(self, card: str, best: str) -> bool:
        """Return whether `card` takes a trick that `best` was winning."""
        return self._order.beats(card, best)


def history_of(view: View) -> "History":
    from arena.engine.sampling import History

    seen = (getattr(view, field) for field in History._fields[1:-3])
    return History._make((view._rules, *seen, *view._for_sampling, _position_in(view)))


def _position_in(view: View) -> dict[str, Any]:
    """Return what a sample must agree with. A bot may have changed the view's own lists."""
    return {"phase": view.phase, "legal": view._request.get("legal", view.legal), **view.face_up}


def _view_in_sample(
    move_seconds: float,
    average_seconds: float | None,
    allowed_seconds: float,
    request: Mapping[str, Any],
    memory: SeatMemory,
) -> View:
    view = View(request, memory, move_seconds, average_seconds)
    view.allowed_seconds = allowed_seconds
    return view
