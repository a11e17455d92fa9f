"""The deals that a match's tables share."""

import pytest

from arena.engine.keyed_random import KeyedRandom
from arena.games import DEFAULT_GAMES, GAMES
from arena.referee import match


def played(board):
    while board.next_decision():
        board.apply(board.deal.legal[-1])
    return board.events


@pytest.mark.parametrize("kept", [2, 7, 1000])
@pytest.mark.parametrize("name", DEFAULT_GAMES)
def test_every_table_gets_the_boards_of_the_key_however_many_are_kept(monkeypatch, name, kept):
    monkeypatch.setattr(match, "MAX_KEPT_DEALS", kept)
    keyed, game = KeyedRandom(b"key"), GAMES[name]
    deals = match.MatchDeals(keyed, game, boards=5)
    expected = [played(keyed.board(game, number)) for number in range(5)]
    for _ in range(2):
        assert [played(deals.board(number)) for number in range(5)] == expected
