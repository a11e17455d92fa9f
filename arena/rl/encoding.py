"""A view as numbers. docs/learning.md specifies them, and trained policies depend on each one."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.engine.cards import SEATS
from arena.games import GAMES
from arena.games.actions import VOCABULARIES
from arena.sdk import View
from arena.text import one_of

ENCODING_VERSION = 1

Observation = dict[str, NDArray[Any]]
Mark = tuple[Hashable, ...]
"""A block's name, and a place on each of its axes."""

_POINTS_PER_UNIT = 1000
_LARGEST_TOTAL = 3000


def action_names(game: str) -> tuple[str, ...]:
    """The game's actions, as the protocol spells them. An action's number is its place here."""
    return encoding_of(one_of(game, GAMES, "game")).actions


def encode(view: View) -> Observation:
    """The `observation` and `action_mask` that the environment gives for this position."""
    return encoding_of(view.game).encode(view)


class Encoding:
    """Blocks laid end to end. All but `totals` count how often the view has each mark."""

    def __init__(self, game: str) -> None:
        self.actions = VOCABULARIES[game].actions
        self._action_number = {action: number for number, action in enumerate(self.actions)}
        self.marks: list[Mark] = [
            (block, *place) for block, axes in _blocks(game).items() for place in product(*axes)
        ]
        self._position = {mark: position for position, mark in enumerate(self.marks)}
        self._vocabulary = VOCABULARIES[game]
        self._auction = frozenset(self._vocabulary.auction)
        self._copies = Counter(GAMES[game].pack.cards)

    def bounds(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        high = np.array([self._copies.get(str(mark[-1]), 1) for mark in self.marks], np.float32)
        low = np.zeros_like(high)
        high[-4:] = _LARGEST_TOTAL / _POINTS_PER_UNIT
        low[-4:] = -high[-4:]
        return low, high

    def encode(self, view: View) -> Observation:
        # Seats are counted from the viewer's own, so that one policy serves in all four.
        offset = [(seat - view.seat) % 4 for seat in SEATS]
        marks = [*_cards(view, offset), *_table(view, offset), *self._bidding(view, offset)]
        if self._vocabulary.exchange:
            marks += _exchange(view)
        positions = [self._position[mark] for mark in marks]
        observation = np.bincount(positions, minlength=len(self.marks)).astype(np.float32)
        observation[-4:] = [
            view.totals[(view.seat + step) % 4] / _POINTS_PER_UNIT for step in SEATS
        ]
        mask = np.zeros(len(self.actions), np.int8)
        mask[[self._action_number[action] for action in view.legal]] = 1
        return {"observation": observation, "action_mask": mask}

    def _bidding(self, view: View, offset: Sequence[int]) -> Iterator[Mark]:
        for seat, action in set(view.moves):
            if action in self._auction:
                yield "said", offset[seat], action
        if contract := view.contract:
            yield "bidder", offset[contract.seat]
            for key, value in self._vocabulary.contract_terms:
                if getattr(contract, key) == value:
                    yield "contract", (key, value)
        for seat, what in view.announcements:
            yield "announced", offset[seat], what


@cache
def encoding_of(game: str) -> Encoding:
    return Encoding(game)


def _blocks(game: str) -> dict[str, tuple[Iterable[Hashable], ...]]:
    """Each block's axes. A block with an empty axis takes no room."""
    words = VOCABULARIES[game]
    cards = words.cards
    exchangeable = cards if words.exchange else ()
    return {
        "hand": (cards,),
        "unseen": (cards,),
        "trick": (SEATS, cards),
        "played": (SEATS, cards),
        "taken": (SEATS, cards),
        "renounced": (SEATS, dict.fromkeys(card[-1] for card in cards)),
        "leader": (SEATS,),
        "winning": (SEATS,),
        "dealer": (SEATS,),
        "phase": (GAMES[game].phases,),
        "said": (SEATS, words.auction),
        "bidder": (SEATS if words.auction else (),),
        "contract": (words.contract_terms,),
        "announced": (SEATS, words.announcements),
        "kept": (exchangeable,),
        "laid_away": (exchangeable,),
        "shown": (exchangeable,),
        "totals": (SEATS,),
    }


def _cards(view: View, offset: Sequence[int]) -> Iterator[Mark]:
    for card in view.hand:
        yield "hand", card
    for card in view.unseen:
        yield "unseen", card
    for seat, card in view.trick:
        yield "trick", offset[seat], card
    for plays, winner in view.tricks:
        for seat, card in plays:
            yield "played", offset[seat], card
            yield "taken", offset[winner], card


def _table(view: View, offset: Sequence[int]) -> Iterator[Mark]:
    yield from {
        ("renounced", offset[seat], plays[0][1][-1])
        for plays in (*(trick.plays for trick in view.tricks), view.trick)
        for seat, card in plays
        if card[-1] != plays[0][1][-1]
    }
    if winning := view.winning:
        yield "leader", offset[view.trick[0][0]]
        yield "winning", offset[winning[0]]
    yield "dealer", offset[view.dealer]
    yield "phase", view.phase


def _exchange(view: View) -> Iterator[Mark]:
    own_moves = {action for seat, action in view.moves if seat == view.seat}
    for card in (*view.dealt, *view.pickup):
        if f"keep {card}" in own_moves:
            yield "kept", card
        if card not in view.hand and card not in own_moves:
            yield "laid_away", card
    for card in view.shown:
        yield "shown", card
