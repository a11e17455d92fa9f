"""The search bot in games of which it knows nothing."""

import random
import time
from functools import partial
from statistics import fmean

import pytest

import arena_schnapsen
from arena.sdk import View, make_view, play_table
from arena_classics import bridge, euchre, hearts, oh_hell
from tests.agents.tables import BOTS
from tests.plug_ins import odd_games
from tests.plug_ins.test_derived_sampler import TellsAChecksum

act = BOTS["search"]


@pytest.mark.parametrize(
    ("game", "boards", "options"),
    [
        (hearts.GAME, 2, {}),
        (euchre.GAME, 3, {}),
        (oh_hell.GAME, 1, {"cards": 4}),
        (bridge.GAME, 1, {}),
        (arena_schnapsen.GAME, 10, {}),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_even_its_quick_search_beats_random_on_the_same_cards(game, boards, options):
    """It takes each side in turn, so that the luck of the cards cancels."""
    lead = 0
    for side in game.sides:
        bots = [partial(act, share=0.1) if s in side else BOTS["random"] for s in game.seats]
        table = play_table(game, bots, boards=boards, options=options)
        lead += sum(scores[side[0]] - fmean(scores) for scores in table)
    assert lead > 0


@pytest.mark.parametrize("name", odd_games.GAMES)
def test_it_plays_any_game_and_repeats(name):
    game = odd_games.GAMES[name]
    bots = [partial(act, share=0.02), *[BOTS["random"]] * (len(game.seats) - 1)]
    options = {"deals": 1} if game.options else {}
    assert play_table(game, bots, options=options) == play_table(game, bots, options=options)


def test_it_still_moves_where_no_sample_can_be_found():
    view = make_view(odd_games.game("checksum", TellsAChecksum, 3, 8))
    assert act(view) in view.legal


def samples_for(view, monkeypatch):
    drawn, sample = [], View.sample
    with monkeypatch.context() as patch:
        patch.setattr(View, "sample", lambda view: drawn.append(view) or sample(view))
        random.seed(0)
        assert act(view) in view.legal
    return len(drawn)


@pytest.mark.parametrize("game", [hearts.GAME, "coch"], ids=["hearts", "coch"])
def test_it_searches_less_as_a_move_has_less_time(game, monkeypatch):
    views = (make_view(game, move_seconds=seconds) for seconds in (1, 0.3, 0.01))
    ample, short, shortest = (samples_for(view, monkeypatch) for view in views)
    assert ample > short > shortest == 0


def test_it_stops_early_in_a_game_that_is_far_slower_than_it_expects(monkeypatch):
    clock = iter(range(1000))
    monkeypatch.setattr(time, "process_time", lambda: next(clock) / 10)
    assert samples_for(make_view(hearts.GAME), monkeypatch) == 4
