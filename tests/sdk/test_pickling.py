"""Views, samples and environments go on as before when pickled or copied, in any process."""

import copy
import copyreg
import multiprocessing
import pickle
import pickletools
import random
import re

import pytest

from arena.engine import Game
from arena.games import GAMES
from arena.rl import make_env
from tests.rl.episodes import steps
from tests.sdk.any_game import (
    HOUSE_RULES,
    all_of,
    every_game,
    schnapsen_in_reach,  # noqa: F401
    some_views,
)
from tests.sdk.futures import future_of


def unpickled(thing):
    return pickle.loads(pickle.dumps(thing))


every_copy = pytest.mark.parametrize("copied", [unpickled, copy.deepcopy])


def samples_of(game, count):
    """Samples that have been played on: some a little, and some to their end."""
    chance = random.Random(0)
    for view in some_views(game, count):
        sample = view.sample(chance)
        for _ in range(chance.choice((0, 1, 6, 20, 100))):
            if sample.legal:
                sample.apply(chance.choice(sample.legal))
        yield sample


def environments_of(game):
    """One before its first board, and others in the middle and at the end of their second."""
    yield make_env(game)
    for episode, most in (("board", 45), ("deal", 7), ("deal", 2**63)):
        env = make_env(game, episode=episode, options=HOUSE_RULES[game], render_mode="ansi")
        env.reset(seed=1)
        env.reset()
        for number, agent in enumerate(env.agents):
            env.action_space(agent).seed(number)
        for _ in steps(env, random.Random(0), most):
            if len(env.agents) == 1:
                break
        yield env


@every_game
@every_copy
def test_a_view_goes_on_as_the_original(game, copied):
    for view in some_views(game, 25):
        twin = copied(view)
        assert future_of(twin) == future_of(view) == future_of(copied(view))
        assert twin.hand is not view.hand
    assert all_of(twin)["options"].items() >= HOUSE_RULES[game].items()


@every_game
def test_a_pickled_view_is_small_and_names_no_unseen_card(game):
    for view in some_views(game, 60):
        view.sample()
        data = pickle.dumps(view)
        assert len(data) < 2000
        words = set(re.findall(r"\w+", repr([each[1] for each in pickletools.genops(data)])))
        told = [*view.dealt, *view.pickup, *view.shown, view.moves, view.tricks, view.trick]
        seen = set(re.findall(r"\w+", repr([told, view.announcements])))
        assert set(view.hand) <= words & GAMES[game].pack.positions.keys() <= seen


@every_game
@every_copy
def test_a_sample_goes_on_as_the_original(game, copied):
    for sample in samples_of(game, 50):
        twins = copied(sample), copied(copied(sample))
        assert future_of(twins[0]) == future_of(twins[1]) == future_of(sample)


@every_game
@every_copy
def test_an_environment_goes_on_as_the_original(game, copied):
    for env in environments_of(game):
        assert future_of(copied(env)) == future_of(env)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*use of fork")
@every_game
@pytest.mark.parametrize("method", ["spawn", "fork"])
def test_they_go_to_other_processes_and_come_back(game, method):
    things = [*some_views(game, 10), *samples_of(game, 20), *environments_of(game)]
    with multiprocessing.get_context(method).Pool(1) as pool:
        futures = pool.map_async(future_of, things).get(120)
        returned = pool.map_async(copy.deepcopy, things).get(120)
    assert futures == list(map(future_of, returned)) == list(map(future_of, things))


def test_a_game_is_never_taken_for_another_of_its_name():
    with pytest.raises(TypeError, match="not an installed one"):
        pickle.dumps(GAMES["coch"]._replace(hand_size=5))
    rebuild, (name, rules, house_rules) = copyreg.dispatch_table[Game](GAMES["coch"])
    with pytest.raises(ValueError, match="needs the game coch with rules 2"):
        rebuild(name, rules + 1, house_rules)
