"""Checks a sample against the referee's own board and messages, with no help from the sampler."""

import json

from arena.engine.board import Board
from arena.engine.cards import Layout
from arena.games import GAMES
from arena.protocol.requests import RequestBuilder
from arena.sdk.view import ViewBuilder


def board_of(name, dealer, layout):
    return Board(GAMES[name], dealer, lambda deal: layout, [0] * 4)


def view_on(board):
    builder = RequestBuilder(board.deal.turn)
    builder.follow(board)
    memory = ViewBuilder(builder.hello(board.game, 1.0, 512))
    return memory.view(json.loads(json.dumps(builder.act())))


def facts(view):
    public = {key: value for key, value in vars(view).items() if not key.startswith("_")}
    return public | {"contract": view.contract}


def assert_fits(view, sample, chance):
    pack = GAMES[view.game].pack
    cards = [card for pile in (*sample.dealt, sample.blind) for card in pile]
    assert pack.sort(cards) == list(pack.cards)
    layout = GAMES[view.game].lay_out(cards)
    assert layout == Layout(sample.dealt, sample.blind)

    board = board_of(view.game, view.dealer, layout)
    for seat, action in sample.moves:
        assert board.deal.turn == seat
        board.apply(action)  # Raises if it is illegal.
    assert facts(view_on(board)) == facts(view)

    # Hidden state that was wrong, such as a belote or the cards laid away, would score wrongly.
    deal = board.deal
    while deal.points is None:
        assert (sample.turn, sample.legal, sample.hands) == (deal.turn, deal.legal, deal.hands)
        action = chance.choice(deal.legal)
        deal.apply(action)
        sample.apply(action)
    assert sample.points == deal.points
