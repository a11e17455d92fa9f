"""A view as the numbers that docs/learning.md specifies for policies."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.engine.descriptions import Encoding
from arena.engine.game import Game
from arena.errors import InputError
from arena.games import GAMES
from arena.sdk import View
from arena.text import one_of

ENCODING_VERSION = 1

Observation = dict[str, NDArray[Any]]
Mark = tuple[Hashable, ...]
"""A block's name, and a place on each of its axes."""

POINTS_PER_UNIT = 1000
_LARGEST_TOTAL = 3000


def action_names(game: str) -> tuple[str, ...]:
    """Return the game's actions as the protocol spells them, in the order of their numbers."""
    return encoder_of(one_of(game, GAMES, "game")).actions


def encode(view: View) -> Observation:
    """Return the `observation` and `action_mask` that the environment gives for this position."""
    return encoder_of(view.game).encode(view)


class Encoder:
    """A game's blocks, laid end to end. All but `totals` count how often the view has a mark."""

    def __init__(self, game: Game, encoding: Encoding) -> None:
        self.actions = (*game.pack.positions, *encoding.calls, *encoding.other_actions)
        self.action_numbers = {action: number for number, action in enumerate(self.actions)}
        blocks = _blocks(game, encoding)
        self.marks: list[Mark] = [
            (block, *place) for block, axes in blocks.items() for place in product(*axes)
        ]
        self._position = {mark: position for position, mark in enumerate(self.marks)}
        self.encoding = encoding
        self._calls = frozenset(encoding.calls)
        self.copies = Counter(game.pack.cards)
        self.seats = len(game.seats)
        self._printed_suits = {card[-1] for card in game.pack.cards}
        self._no_actions = np.zeros(len(self.actions), np.int8)
        self._remembered_mask = lru_cache(maxsize=256)(self._new_mask)

    def bounds(self, has_house_rules: bool) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Return the least and the greatest observation. House rules can make any total."""
        high = np.array([self.copies.get(str(mark[-1]), 1) for mark in self.marks], np.float32)
        low = np.zeros_like(high)
        high[-self.seats :] = np.inf if has_house_rules else _LARGEST_TOTAL / POINTS_PER_UNIT
        low[-self.seats :] = -high[-self.seats :]
        return low, high

    def encode(self, view: View) -> Observation:
        # Seats are counted from the viewer's own, so that one policy serves in all of them.
        offset = [(seat - view.seat) % self.seats for seat in range(self.seats)]
        marks = [
            *_cards(view, offset),
            *_table(view, offset, self._printed_suits),
            *self._marks_of_the_game(view, offset),
        ]
        positions = [self._position[mark] for mark in marks]
        observation = np.bincount(positions, minlength=len(self.marks)).astype(np.float32)
        totals = (*view.totals[view.seat :], *view.totals[: view.seat])
        observation[-self.seats :] = [total / POINTS_PER_UNIT for total in totals]
        return {"observation": observation, "action_mask": self.mask(view.legal)}

    def places_of(self, block: str) -> dict[Hashable, int]:
        """Return the places in an observation of a block that has one axis, by that axis."""
        return {mark[1]: place for mark, place in self._position.items() if mark[0] == block}

    def mask(self, legal: Sequence[str]) -> NDArray[np.int8]:
        if type(legal) is tuple:  # An auction offers the same long tuples again and again.
            return self._remembered_mask(legal).copy()
        return self._new_mask(legal)

    def _new_mask(self, legal: Sequence[str]) -> NDArray[np.int8]:
        mask, numbers = self._no_actions.copy(), self.action_numbers
        for action in legal:
            mask[numbers[action]] = 1
        return mask

    def _marks_of_the_game(self, view: View, offset: Sequence[int]) -> Iterator[Mark]:
        encoding = self.encoding
        for seat, action in set(view.moves):
            if action in self._calls:
                yield "said", offset[seat], action
        if encoding.contract_terms and (contract := view.face_up["contract"]):
            yield "bidder", offset[contract["seat"]]
            for key, value in encoding.contract_terms:
                if contract.get(key) == value:
                    yield "contract", (key, value)
        for seat, what in set(view.announcements):
            if what in encoding.announcements:
                yield "announced", offset[seat], what
        for block, cards_in in encoding.card_blocks.items():
            yield from ((block, card) for card in cards_in(view))


@cache
def encoder_of(name: str) -> Encoder:
    game = GAMES[name]
    if game.encoding is None:
        raise InputError(f"the game {name} has no encoding, so it cannot be used for learning.")
    return Encoder(game, game.encoding())


def _blocks(game: Game, encoding: Encoding) -> dict[str, tuple[Iterable[Hashable], ...]]:
    """Return each block's axes. A block with an empty axis takes no room."""
    cards, seats = game.pack.positions, game.seats
    return {
        "hand": (cards,),
        "unseen": (cards,),
        "trick": (seats, cards),
        "played": (seats, cards),
        "taken": (seats, cards),
        "renounced": (seats, dict.fromkeys(card[-1] for card in cards)),
        "leader": (seats,),
        "winning": (seats,),
        "dealer": (seats,),
        "phase": (game.phases,),
        "said": (seats, encoding.calls),
        "bidder": (seats if encoding.contract_terms else (),),
        "contract": (encoding.contract_terms,),
        "announced": (seats, encoding.announcements),
        **dict.fromkeys(encoding.card_blocks, (cards,)),
        "totals": (seats,),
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


def _table(view: View, offset: Sequence[int], printed_suits: Collection[str]) -> Iterator[Mark]:
    yield from {
        ("renounced", offset[seat], led)
        for plays in (*(trick.plays for trick in view.tricks), view.trick)
        for seat, card in plays
        if view.suit(card) != (led := view.suit(plays[0][1])) and led in printed_suits
    }
    if winning := view.winning:
        yield "leader", offset[view.trick[0][0]]
        yield "winning", offset[winning[0]]
    yield "dealer", offset[view.dealer]
    yield "phase", view.phase
