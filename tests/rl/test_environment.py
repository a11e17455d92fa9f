import random
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo import test as pettingzoo_tests

from arena.engine import Game
from arena.engine.keyed_random import KeyedRandom
from arena.errors import InputError
from arena.games import DEFAULT_GAMES, GAMES
from arena.rl import action_names, encode, make_env
from tests.games.positions import sorted_layout
from tests.rl.boards import Wire, cautious_choice, same
from tests.support.seats import SEATS

each_game = pytest.mark.parametrize("game", DEFAULT_GAMES)


# Its advice against these fits no environment with action masks.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent probably)")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@each_game
def test_pettingzoos_own_tests_pass(game):
    pettingzoo_tests.api_test(make_env(game), num_cycles=1000)
    pettingzoo_tests.seed_test(lambda: make_env(game))


@pytest.mark.parametrize(("game", "boards"), [("coch", 3), ("coinche", 1), ("cego", 4)])
def test_an_agent_is_asked_and_told_just_what_a_bot_is(game, boards):
    env, names, chance, phases = make_env(game), action_names(game), random.Random(0), set()
    for number in range(boards):
        env.reset(seed=None if number else 5)
        wire = Wire(KeyedRandom(b"learning").derive(5).board(GAMES[game], number))
        for view in wire.decisions():
            seen, reward, is_over, _, _ = env.last()
            assert (env.agent_selection, reward, is_over) == (f"seat_{view.seat}", 0, False)
            assert same(seen, encode(view))
            assert seen in env.observation_space(env.agent_selection)
            assert {names[each] for each in seen["action_mask"].nonzero()[0]} == set(view.legal)
            # A look out of turn must not use up the events that the seat is owed.
            assert not env.observe(f"seat_{(view.seat + 1) % 4}")["action_mask"].any()
            phases.add(view.phase)
            action = cautious_choice(view.legal, chance)
            env.step(names.index(action))
            wire.board.apply(action)
        rewards = {}
        for agent in env.agent_iter():
            seen, rewards[agent], is_over, _, _ = env.last()
            assert is_over
            assert not seen["action_mask"].any()
            env.step(None)
        assert tuple(rewards[f"seat_{seat}"] for seat in SEATS) == wire.board.scores
    assert phases == set(GAMES[game].phases)


def first_deal_as_seen(game, layout, seat, choose, monkeypatch):
    """The seat's observation before each step. Stops where `choose` gives no legal action."""
    monkeypatch.setattr(Game, "lay_out", lambda game, shuffled, number: layout)
    env, names, steps = make_env(game), action_names(game), []
    env.reset(seed=0)
    dealer = env.view("seat_0").dealer
    while (asked := env.view(env.agent_selection)).legal and asked.dealer == dealer:
        action = choose(len(steps), asked.legal)
        view = env.view(f"seat_{seat}")
        told = view.moves, view.announcements, view.pickup
        steps.append((action, told, env.observe(f"seat_{seat}")))
        if action not in asked.legal:
            break
        env.step(names.index(action))
    return steps


@each_game
def test_moving_hidden_cards_changes_no_observation(game, monkeypatch):
    chance, pack, compared = random.Random(game), GAMES[game].pack, 0
    layouts = [GAMES[game].lay_out(chance.sample(pack.cards, len(pack.cards))) for _ in range(24)]
    for number, layout in enumerate(layouts):
        seat, piles = number % 4, [list(pile) for pile in (*layout.hands, layout.blind)]
        here, there = chance.sample([pile for pile in piles if pile and pile is not piles[seat]], 2)
        place = chance.randrange(min(len(here), len(there)))
        here[place], there[place] = there[place], here[place]
        twin = sorted_layout(GAMES[game], piles[:4], piles[4])

        steps = first_deal_as_seen(
            game, layout, seat, lambda step, legal: cautious_choice(legal, chance), monkeypatch
        )
        script = dict(enumerate(action for action, _, _ in steps))
        twin_steps = first_deal_as_seen(
            game, twin, seat, lambda n, _, s=script: s.get(n), monkeypatch
        )
        for (_, told, seen), (_, twin_told, twin_seen) in zip(steps, twin_steps, strict=False):
            if told != twin_told:  # A forced move, a belote or the cego has shown the difference.
                break
            assert same(seen, twin_seen)
            compared += twin != layout
    assert compared > 150


def test_a_seed_fixes_the_boards_that_follow_it_and_leaves_other_generators_alone():
    def hands(seed):
        env = make_env("Cöch")
        return [env.reset(each) or env.view("seat_0").hand for each in (seed, None)]

    states = random.getstate(), np.random.get_state()[1].tolist()
    first, second = hands(1)
    assert [first, second] == hands(np.int64(1))
    assert second != first != hands(2)[0]
    assert hands(None) != hands(None)
    assert states == (random.getstate(), np.random.get_state()[1].tolist())


@pytest.mark.parametrize("action", [0, -44, 76, 10**30, None, "pass", 32.0])
def test_a_bad_action_is_refused_and_changes_nothing(action):
    env = make_env("coinche")
    env.reset(seed=0)
    before = env.last()[0]
    with pytest.raises(InputError, match=r"is not legal for seat_\d.* 32 \(pass\)"):
        env.step(action)
    assert same(env.last()[0], before)


@pytest.mark.parametrize(
    ("call", "cure"),
    [
        (lambda: make_env("coinch"), "Did you mean 'coinche'"),
        (lambda: action_names("bridge"), "Choose from: coch"),
        (lambda: make_env("coch").step(0), "Call reset"),
        (lambda: make_env("coch").observe("seat_0"), "Call reset"),
        (lambda: make_env("coch").last(), "Call reset"),
        (lambda: make_env("coch").agent_iter(), "Call reset"),
    ],
)
def test_a_mistake_is_told_its_cure(call, cure):
    with pytest.raises(InputError, match=cure):
        call()


@pytest.mark.parametrize(
    ("missing", "printed"), [(("gymnasium", "pettingzoo"), "20\n"), (("numpy",), "")]
)
def test_without_the_extra_the_error_gives_the_install_command(missing, printed):
    code = (
        f"import sys; sys.modules.update(dict.fromkeys({missing})); from arena import rl; "
        "print(len(rl.action_names('coch'))); rl.make_env('coch')"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == printed
    assert done.stderr.endswith('In a clone of Trick Arena, run: pip install ".[rl]"\n')
