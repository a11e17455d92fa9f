"""The environment's step-by-step encoding gives the numbers of `encode`, and of the release."""

import random
from functools import cache

import numpy as np
import pytest
from gymnasium.spaces import Discrete

import arena_schnapsen
from arena.engine import Encoding
from arena.rl import encode, make_env
from arena_classics import bridge, euchre
from tests.rl.boards import same
from tests.rl.episodes import digest_of, steps
from tests.sdk.any_game import HOUSE_RULES, all_of, every_game, schnapsen_in_reach  # noqa: F401


@pytest.mark.parametrize(
    ("game", "further_boards", "digest"),
    [("coch", 10, "ddd9809906b4"), ("coinche", 0, "e5f9933871dd"), ("cego", 5, "c216560193cd")],
)
def test_seeded_episodes_are_those_of_the_first_release(game, further_boards, digest):
    """That release's own environment gave these hashes."""
    assert digest_of(make_env(game), [1, None, 2, *[None] * further_boards]) == digest


def assert_agrees_with_encode(env, boards, share_observed=1.0):
    chance = random.Random(0)
    for seed in range(boards):
        env.reset(seed=seed)
        for _ in env.agent_iter(chance.choice((20, 2**63, 2**63))):
            for agent in env.possible_agents:
                if chance.random() < share_observed:
                    assert same(env.observe(agent), encode(env.view(agent)))
            legal = encode(env.view(env.agent_selection))["action_mask"].nonzero()[0]
            env.step(legal[int(chance.random() ** 2 * len(legal))] if len(legal) else None)


@every_game
@pytest.mark.parametrize("share_observed", [1.0, 0.01])
def test_each_observation_is_the_encoding_of_the_view(game, share_observed):
    assert_agrees_with_encode(make_env(game, options=HOUSE_RULES[game]), 5, share_observed)


@pytest.mark.slow
@every_game
def test_the_same_holds_over_many_deals(game):
    assert_agrees_with_encode(make_env(game, episode="deal"), 300)


class OddDeal(arena_schnapsen.SchnapsenDeal):
    """Its contract changes with each card, and its trump in the middle of a trick."""

    def legal_actions(self, hand):
        return [*super().legal_actions(hand), *["turn"] * (self.order.trump != "S")]

    def act(self, action):
        return self.set_trump("S") if action == "turn" else super().act(action)

    def face_up(self):
        seat, card = self.trick[0] if self.trick else (None, "")
        return {"contract": {"seat": seat, "suit": card[-1], "list": [1]} if card else None}


def test_a_game_may_change_its_contract_at_any_time_and_read_all_of_a_view(monkeypatch):
    def whole_view(view):
        if type(view) is not type(real := env.view(f"seat_{view.seat}")):
            compared.append(view.seat)
            assert all_of(view).items() >= all_of(real).items()
        return view.unseen

    encoding = Encoding(
        calls=("turn",),
        other_actions=arena_schnapsen.GAME.encoding().calls,
        contract_terms=(("suit", "S"), ("suit", "H"), ("list", 1)),
        card_blocks={"whole": whole_view},
    )
    game = arena_schnapsen.GAME._replace(new_deal=OddDeal, encoding=lambda: encoding)
    monkeypatch.setattr(arena_schnapsen, "GAME", game)
    env, compared = make_env("schnapsen", options={"target": 2}), []
    assert_agrees_with_encode(env, 6)
    assert set(compared) == {0, 1}


@every_game
def test_arrays_are_the_callers_own(game):
    env, twin, kept = make_env(game), make_env(game), []
    for each in (env, twin):
        each.reset(seed=0)
    for _ in zip(steps(env, random.Random(0), 150), steps(twin, random.Random(0)), strict=False):
        seen = env.last()[0]
        assert same(seen, twin.last()[0])
        kept.append((seen, {key: numbers.copy() for key, numbers in seen.items()}))
        for numbers in (*env.last()[0].values(), env.state()):
            numbers[:] = 7
    env.reset()
    env.last()
    assert all(same(*pair) for pair in kept)


def test_the_action_space_draws_what_gymnasiums_draws():
    ours, theirs = make_env("coinche").action_space("seat_0"), Discrete(76)
    assert ours == theirs
    ours.seed(3)
    theirs.seed(3)
    chance = np.random.default_rng(0)
    for share in np.linspace(0, 1, 200) ** 3:
        for mask in ((chance.random(76) < share).astype(np.int8), None):
            drawn, expected = ours.sample(mask), theirs.sample(mask)
            assert (drawn, type(drawn)) == (expected, type(expected))
    for bad in (np.ones(76), np.ones(75, np.int8), np.full(76, 2, np.int8), [1] * 76):
        with pytest.raises(AssertionError):
            ours.sample(bad)


@pytest.mark.parametrize(
    ("rules", "calls"),
    [
        (bridge.GAME, ("pass", "double", "redouble", *bridge.BIDS)),
        (euchre.GAME, ("pass", "order", "partner", "alone", *(f"call {s}" for s in "CDHS"))),
    ],
    ids=["bridge", "euchre"],
)
def test_a_dummy_a_seat_that_sits_out_and_a_bower_are_encoded_alike(monkeypatch, rules, calls):
    discards = tuple(f"discard {card}" for card in rules.pack.cards)
    game = rules._replace(encoding=lambda: Encoding(calls, discards))
    monkeypatch.setattr("arena.games._load", cache(lambda name: game))
    assert_agrees_with_encode(make_env(game.name), 4)
