"""Seats the bundled bots at a table in this process, and sets up positions for them."""

from importlib import import_module
from pathlib import Path

import pytest

import agents
from arena.engine.board import Board
from arena.games import GAMES
from arena.protocol.requests import RequestBuilder
from arena.sdk.loop import view_of
from arena.sdk.view import ViewBuilder
from tests.support.seats import SEATS


def load(name):
    """A bot's `act`, imported with its folder first on the path, as when it runs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(agents.__file__).parent / name)
        return import_module(f"agents.{name}.bot").act


BOTS = {name: load(name) for name in ("search", "heuristic", "greedy", "random")}
# The passive bot reads stdin as soon as it is imported, so its one rule is repeated here.
BOTS["passive"] = lambda view: view.legal[0]


class Seat:
    def __init__(self, board, seat):
        self.builder = RequestBuilder(seat)
        self.memory = ViewBuilder(self.builder.hello(board.game, 1.0, 512))
        self.builder.follow(board)

    def view(self):
        return view_of(self.builder.act(), self.memory)


def play(board, names):
    """Play the board to its end. The engine raises on an illegal action."""
    seats = [Seat(board, seat) for seat in SEATS]
    while board.scores is None:
        turn, legal = board.deal.turn, board.deal.legal
        board.apply(legal[0] if len(legal) == 1 else BOTS[names[turn]](seats[turn].view()))
    return board


def position(game, hands, moves=""):
    """The view of the seat on turn after the comma-separated moves. Seat 0 is Eldest.

    `hands` gives some seats some of their cards, and the rest are dealt in the pack's order.
    """
    pack = GAMES[game].pack
    given = [hands.get(seat, "").split() for seat in SEATS]
    spare = list(pack.cards)
    for hand in given:
        for card in hand:
            spare.remove(card)
    order = []
    for hand in given:
        order += hand + [spare.pop(0) for _ in range(GAMES[game].hand_size - len(hand))]
    board = Board(GAMES[game], 3, lambda deal: GAMES[game].lay_out(order + spare), seeds=SEATS)
    for move in filter(None, moves.split(", ")):
        board.apply(move)
    return Seat(board, board.deal.turn).view()
