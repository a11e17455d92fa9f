"""This module deals a match's cards once, for all of its tables."""

from functools import partial

from arena.engine.board import Board
from arena.engine.cards import Layout
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom

MAX_KEPT_DEALS = 25_000
"""These take about 20 MB. A longer match deals the rest again at each table."""


class MatchDeals:
    """This gives the same boards as `KeyedRandom.board`, and remembers what it has dealt."""

    def __init__(self, keyed: KeyedRandom, game: Game, boards: int) -> None:
        self.game = game
        self._keyed = keyed
        # In one go, which is twice as quick as between turns of the bots, with cold caches.
        numbers = range(min(boards, MAX_KEPT_DEALS))
        self._dealers = [keyed.dealer(game, number) for number in numbers]
        self._seeds = [keyed.seeds(game, number) for number in numbers]
        self._layouts = {(number, 0): keyed.layout(game, number, 0) for number in numbers}

    def board(self, number: int) -> Board:
        if number >= len(self._seeds):
            return self._keyed.board(self.game, number)
        dealer, seeds = self._dealers[number], self._seeds[number]
        return Board(self.game, dealer, partial(self._layout, number), seeds)

    def _layout(self, board: int, deal: int) -> Layout:
        if (layout := self._layouts.get((board, deal))) is None:
            layout = self._keyed.layout(self.game, board, deal)
            if len(self._layouts) < MAX_KEPT_DEALS:
                self._layouts[board, deal] = layout
        return layout
