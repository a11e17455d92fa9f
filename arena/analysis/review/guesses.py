"""Guesses at the hidden cards, from what one seat has seen, the bidding included.

The sampler knows only the rules. On its deals alone, a bid of 120 would look doomed from the next
seat, and every double would look wise. So a guess starts as one of its deals, and then swaps hidden
cards by Metropolis's rule, which favours the hands that explain the other seats' calls.
"""

import runpy
import sys
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import cache
from itertools import takewhile
from random import Random

from arena.bundled import bundled_bots
from arena.engine.cards import Layout, Pack, Play
from arena.engine.deal import Deal, IllegalActionError
from arena.engine.events import seen_by
from arena.engine.game import Game
from arena.engine.memory import SeatMemory
from arena.engine.sampling import History, Origin, sighting
from arena.games import DEFAULT_GAMES
from arena.sdk.view import View, history_of

_SWAPS_TO_SETTLE = 70
_SWAPS_PER_GUESS = 6

# The weights of a call that the model, with the guessed hand, would not have made.
_SAME_SUIT = 0.15
_OTHER_CALL = 0.02

Policy = Callable[[View], str]


class Table:
    """A deal that is played on in this process, with each seat told only what it may see."""

    def __init__(self, deal: Deal, moves: Iterable[Play] = ()) -> None:
        """Take a deal that has just begun, and make these moves."""
        self.deal = deal
        self._events = [*deal.opening_events(), *sighting(deal)]
        self._memories = [SeatMemory(deal.game, seat) for seat in deal.game.seats]
        self._told = [0] * len(self._memories)
        for _, action in moves:
            self.apply(action)

    def apply(self, action: str) -> None:
        self._events += self.deal.apply(action) + sighting(self.deal)

    def view(self) -> View:
        """Return what the seat on turn knows."""
        seat = self.deal.asked_seat
        return View(self.deal.request(seat), self._memory_of(seat), move_seconds=1.0)

    def history(self) -> History:
        """Return what the seat on turn knows, for a sampler."""
        return history_of(self.view())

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


def guesses(history: History, rng: Random) -> Iterator[Table]:
    """Yield tables at this decision that fit the history. Each may be much like the last."""
    sampler, model = history.sampler(), model_of(history.game)
    if model and any(seat != history.seat for seat, _ in _calls(history)):
        walk = _Walk(history, model, sampler.draw(rng.random)[1], rng)
        walk.swap(_SWAPS_TO_SETTLE)
        while True:
            yield walk.table
            walk.swap(_SWAPS_PER_GUESS)
    while True:
        _, origin = sampler.draw(rng.random)
        yield Table(history.begin_deal(origin.layout), origin.moves)


class _Walk:
    """One guess, which changes by swaps of two cards that the seat has not seen."""

    def __init__(self, history: History, model: Policy, origin: Origin, rng: Random) -> None:
        self._history, self._model, self._origin, self._rng = history, model, origin, rng
        self._calls = len(_calls(history))
        self._weights: dict[object, float] = {}
        self._weight, self.table = self._weighed(origin, 0)
        self._play_cards(self.table, origin)
        self._unseen = self.table.view().unseen

    def swap(self, times: int) -> None:
        for _ in range(times if len(self._unseen) > 1 else 0):
            pair = self._rng.sample(self._unseen, 2)
            origin = _swapped(self._history.game.pack, self._origin, *pair)
            least = self._weight * self._rng.random()
            try:
                weight, table = self._weighed(origin, least)
                if weight >= least and self._play_cards(table, origin):
                    self._origin, self._weight, self.table = origin, weight, table
            except IllegalActionError:
                pass  # With those cards, the deal could not have gone as it did.

    def _weighed(self, origin: Origin, least: float) -> tuple[float, Table]:
        """Make the calls, and return how likely they were. Stop once that is below `least`."""
        table, weight = Table(self._history.begin_deal(origin.layout)), 1.0
        for number, (seat, action) in enumerate(origin.moves[: self._calls]):
            if seat != self._history.seat and len(table.deal.legal) > 1:
                key = (number, action, *table.deal.hands[seat])
                if key not in self._weights:
                    self._weights[key] = _likeness(action, self._model(table.view()))
                if (weight := weight * self._weights[key]) < least:
                    break
            table.apply(action)
        return weight, table

    def _play_cards(self, table: Table, origin: Origin) -> bool:
        """Make the moves after the calls, and return whether the seat has then seen the same."""
        for _, action in origin.moves[self._calls :]:
            table.apply(action)
        return table.deal.asked_seat == self._history.seat and table.history() == self._history


def _calls(history: History) -> list[tuple[int, str]]:
    """Return the moves that were made before the first card."""
    cards = history.game.pack.positions
    return list(takewhile(lambda move: move[1] not in cards, history.moves))


def _swapped(pack: Pack, origin: Origin, one: str, other: str) -> Origin:
    """Return the deal with each of two cards in the other's place, in face-down moves too."""
    names = {one: other, other: one}

    def renamed(cards: tuple[str, ...]) -> tuple[str, ...]:
        if one in cards or other in cards:
            return tuple(pack.sort([names.get(card, card) for card in cards]))
        return cards

    hands, blind, stock = origin.layout
    stock = tuple(names.get(card, card) for card in stock)
    moves = list(origin.moves)
    for number, (seat, action) in enumerate(moves):
        verb, _, card = action.rpartition(" ")
        if card in names:
            moves[number] = (seat, f"{verb} {names[card]}")
    return Origin(Layout(tuple(map(renamed, hands)), renamed(blind), stock), tuple(moves))


def _likeness(action: str, expected: str) -> float:
    if action == expected:
        return 1.0
    return _SAME_SUIT if action.split()[-1] == expected.split()[-1] else _OTHER_CALL
