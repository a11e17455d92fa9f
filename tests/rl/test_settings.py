"""Episodes of one deal, house rules, `state` and `render`."""

import importlib
import random

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

from arena.engine.faces import CardText
from arena.engine.keyed_random import KeyedRandom
from arena.errors import InputError
from arena.games import GAMES
from arena.rl import action_names, make_env
from tests.rl.boards import same
from tests.rl.episodes import choice_from, steps
from tests.sdk.any_game import HOUSE_RULES, every_game, schnapsen_in_reach  # noqa: F401


@every_game
def test_an_episode_of_one_deal_is_a_boards_first_and_pays_its_points(game):
    env, whole, names = make_env(game, episode="deal"), make_env(game), action_names(game)
    chance, paid = random.Random(0), set()
    for number in range(8):
        for each in (env, whole):
            each.reset(seed=None if number else 4)
        board, rewards = KeyedRandom(b"learning").derive(4).board(GAMES[game], number), {}
        for agent in env.agent_iter():
            seen, rewards[agent], is_over, is_cut, _ = env.last()
            board.next_decision()
            assert (is_over, is_cut) == (bool(board.finished), False)
            if is_over:
                assert not seen["action_mask"].any()
                assert env.view(agent).dealt == board.finished[0].layout.hands[int(agent[-1])]
                env.step(None)
                continue
            assert rewards[agent] == 0
            assert same(seen, whole.last()[0])
            action = choice_from(seen["action_mask"], chance)
            env.step(action)
            whole.step(action)
            board.apply(names[action])
        assert tuple(rewards[agent] for agent in env.possible_agents) == board.finished[0].points
        paid.update(rewards.values())
    assert paid - {-1, 0, 1}


def test_house_rules_set_a_boards_length_and_totals_stay_in_the_space():
    env = make_env("coinche", options={"Deals": 30})
    env.reset(seed=0)
    for _ in env.agent_iter():
        seen, _, is_over, _, _ = env.last()
        env.step(None if is_over else seen["action_mask"].nonzero()[0][-1])
    view = env.view("seat_0")
    assert (view.deal_number, view.options["deals"]) == (29, 30)
    assert max(view.totals) > 3000
    assert seen in env.observation_space("seat_0")
    assert env.state() in env.state_space
    assert make_env("coinche").observation_space("seat_0")["observation"].high.max() == 3


@every_game
def test_the_state_is_each_observation_and_what_no_seat_sees(game):
    env, cards = make_env(game, episode="deal"), list(GAMES[game].pack.positions)
    env.reset(seed=2)
    layout = KeyedRandom(b"learning").derive(2).layout(GAMES[game], 0, 0)
    for _ in steps(env, random.Random(0)):
        state = env.state()
        assert state in env.state_space
        seen = np.concatenate([env.observe(each)["observation"] for each in env.possible_agents])
        assert np.array_equal(state[: len(seen)], seen)
        turn, undealt, nearness = np.split(state[len(seen) :], [-2 * len(cards), -len(cards)])
        asked = [bool(env.view(each).legal) for each in env.possible_agents]
        assert turn.tolist() == asked
        view = env.view("seat_0")
        left = view.face_up.get("stock", 0)
        stock = [*layout.stock[len(layout.stock) - left : -1]]
        assert undealt.sum() == len(layout.blind) + left
        assert all(undealt[cards.index(card)] for card in (*layout.blind, *stock))
        places = [1 / nearness[cards.index(card)] for card in stock]
        assert places == pytest.approx(range(1, len(stock) + 1))


@every_game
def test_the_text_shows_each_hand_and_who_is_to_move(game):
    env, cards = make_env(game, episode="deal", render_mode="ansi"), CardText(GAMES[game])
    env.reset(seed=2)
    for _ in steps(env, random.Random(0)):
        text = env.render()
        for agent in env.possible_agents:
            view = env.view(agent)
            line = f"{'>' if view.legal else ' '} {agent}: {cards.readable(' '.join(view.hand))}"
            assert line.rstrip() in text.splitlines()
            assert all(f"seat_{seat} {cards.readable(card)}" in text for seat, card in view.trick)
    assert f"Rewards: {' '.join(f'{each:g}' for each in view.totals)}" in text


def test_the_human_mode_prints_at_each_reset_and_step_and_no_mode_warns(capsys):
    envs = [make_env("coch", render_mode=mode) for mode in ("human", "ansi", None)]
    for env in envs:
        env.reset(seed=0)
    assert capsys.readouterr().out == envs[1].render() + "\n\n"
    for env in envs:
        env.step(env.last()[0]["action_mask"].argmax())
    assert capsys.readouterr().out == envs[1].render() + "\n\n"
    assert envs[0].render() is None
    assert capsys.readouterr().out == envs[1].render() + "\n\n"
    with pytest.warns(UserWarning, match="needs a mode"):
        assert envs[2].render() is None


@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent probably)")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@every_game
def test_pettingzoos_own_tests_pass_with_these_settings(game):
    def new(render_mode=None):
        return make_env(game, episode="deal", options=HOUSE_RULES[game], render_mode=render_mode)

    api_test(new(), num_cycles=100)
    seed_test(new, num_cycles=50)
    render_test(new)
    importlib.import_module("pettingzoo.test.state_test").test_state_space(make_env(game))


@pytest.mark.parametrize(
    ("call", "cure"),
    [
        (lambda: make_env("coch", episode="trick"), "Choose from: board, deal"),
        (lambda: make_env("coch", render_mode="rgb_array"), "Choose from: ansi, human"),
        (lambda: make_env("coch", options={"deals": 2}), "coch has no options"),
        (lambda: make_env("cego", options={"deals": 0}), "deals must be a whole number from 1"),
        (lambda: make_env("coch").state(), "Call reset"),
        (lambda: make_env("coch", render_mode="ansi").render(), "Call reset"),
        (lambda: (env := make_env("coch")).reset() or env.observe("seat_4"), "unknown agent"),
    ],
)
def test_a_mistake_is_told_its_cure(call, cure):
    with pytest.raises(InputError, match=cure):
        call()
