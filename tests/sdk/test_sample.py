"""What a bot can do with a sample."""

import random

import pytest

from arena.games import DEFAULT_GAMES
from arena.sdk import Sample
from tests.games.random_play import new_board
from tests.sdk.replays import facts, view_on

every_game = pytest.mark.parametrize("name", DEFAULT_GAMES)


@every_game
def test_a_playout_finishes_the_sample_by_legal_moves_and_leaves_its_copies_alone(name):
    view = view_on(new_board(name, 0))
    start = view.sample(random.Random(1))
    assert isinstance(start, Sample)
    before, histories = repr(start), set()
    for seed in range(20):
        end, again = start.copy(), start.copy()
        assert end.playout(random.Random(seed)) == end.points
        for _, action in end.moves:
            again.apply(action)
        assert (again.points, list(again.legal)) == (end.points, [])
        histories.add(end.moves)
    assert len(histories) == 20
    assert (repr(start), start.moves) == (before, ())


@every_game
def test_the_default_luck_is_the_random_module(name):
    view = view_on(new_board(name, 0))

    def played(seed):
        random.seed(seed)
        sample = view.sample()
        sample.playout()
        return sample.dealt, sample.moves

    assert played(1) == played(1) != played(2)


@every_game
def test_a_samples_view_is_what_the_seat_on_turn_would_be_sent(name):
    board, chance = new_board(name, 1), random.Random(1)
    while len(board.finished) < 2 and board.scores is None:
        view = view_on(board)
        sample = view.sample(chance)
        assert (facts(sample.view()), sample.contract) == (facts(view), view.contract)
        sample.apply(sample.legal[-1])
        if sample.points is None:
            assert sample.view().hand == sample.hands[sample.turn]
        board.apply(chance.choice(view.legal[:2]))


def test_a_bot_may_change_its_views_lists_before_it_samples():
    view = view_on(new_board("coch", 0))
    hand = view.hand[:]
    view.hand.clear()
    view.legal.clear()
    assert view.sample().hands[view.seat] == hand


def test_an_illegal_action_is_refused_and_a_finished_deal_has_no_view():
    sample = view_on(new_board("cego", 0)).sample()
    with pytest.raises(ValueError, match="'hold' is not one of"):
        sample.apply("hold")
    assert sample.moves == ()
    sample.playout()
    with pytest.raises(ValueError, match="the deal is over"):
        sample.view()
