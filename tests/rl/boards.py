"""Boards played as the referee plays them, for the environment to be compared with."""

import json

import numpy as np

from arena.protocol.requests import RequestBuilder
from arena.sdk.view import ViewBuilder
from tests.support.seats import SEATS


class Wire:
    """Gives the views that bots make from the lines that they are sent."""

    def __init__(self, board):
        self.board = board
        self.builders = [RequestBuilder(seat) for seat in SEATS]
        self.memories = [ViewBuilder(each.hello(board.game, 1.0, 512)) for each in self.builders]
        for builder in self.builders:
            builder.follow(board)

    def view(self):
        seat = self.board.deal.turn
        request = json.loads(json.dumps(self.builders[seat].act()))
        return self.memories[seat].view(request)

    def decisions(self):
        """The caller applies an action after each."""
        while self.board.scores is None:
            if len(self.board.deal.legal) == 1:
                self.board.apply(self.board.deal.legal[0])
            else:
                yield self.view()


def cautious_choice(legal, chance):
    """Leans to the first actions, so that auctions last and Cego reaches its exchange."""
    return chance.choice(legal[: chance.choice((1, 2, 2, len(legal)))])


def same(first, second):
    return first.keys() == second.keys() and all(np.array_equal(first[k], second[k]) for k in first)
