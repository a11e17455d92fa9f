"""Every sample could be the true deal, and the true deal could be a sample."""

from collections import Counter
from copy import copy
from functools import cache
from random import Random

import pytest

from arena.games import DEFAULT_GAMES, GAMES
from arena.games.cego.contracts import CONTRACTS
from tests.games.random_play import played_deals
from tests.sdk.replays import assert_fits, board_of, view_on

every_game = pytest.mark.parametrize("name", DEFAULT_GAMES)
DEALS = {"coch": 30, "coinche": 90, "cego": 240}
SHARE_OF_MOVES = {"coch": 0.12, "coinche": 0.12, "cego": 0.08}


@cache
def decisions(name):
    """Views from all stages of random deals, each with the true deal at that moment."""
    chance, found = Random(name), []
    for record in played_deals(name)[: DEALS[name]]:
        board = board_of(name, record.dealer, record.layout)
        for _, action in record.moves():
            if chance.random() < (0.5 if board.deal.phase == "exchange" else SHARE_OF_MOVES[name]):
                found.append((view_on(board), board.deal.copy()))
            board.apply(action)
    return found


@every_game
def test_each_sample_makes_the_history_legal_and_gives_the_same_view(name):
    chance, phases, roles = Random(1), Counter(), set()
    for view, _ in decisions(name):
        fresh = copy(view)  # A view keeps its sampler, and thousands would slow the collector.
        for _ in range(2):
            assert_fits(view, fresh.sample(chance), chance)
        phases[view.phase] += 1
        if name == "cego" and view.phase == "play":
            roles.add((view.contract.name, view.contract.seat == view.seat))
    assert min(phases[phase] for phase in GAMES[name].phases) >= 50
    if name == "cego":
        assert roles == {(contract, own) for contract in CONTRACTS for own in (True, False)}


@every_game
def test_no_hidden_card_is_denied_its_true_place(name):
    denials = 0
    for view, deal in decisions(name):
        sampler = copy(view).sample()._source._sampler
        for seat in {0, 1, 2, 3} - {view.seat}:
            certain = Counter(sampler._unplayed[seat])
            assert certain <= Counter(deal.hands[seat])
            for card in Counter(deal.hands[seat]) - certain:
                assert card in sampler.hidden
                assert seat in sampler.open_to(card)
        denials += any(sampler.denied.values())
    assert denials >= 30


@every_game
def test_the_true_hands_turn_up_near_the_end(name):
    chance, met = Random(2), 0
    for view, deal in decisions(name):
        hidden_in_hands = sum(map(len, deal.hands)) - len(view.hand)
        if len(view.unseen) <= 6 or hidden_in_hands <= 2:
            assert any(view.sample(chance).hands == deal.hands for _ in range(5000)), view
            met += 1
    assert met >= 10


@every_game
def test_samples_vary_and_a_seed_repeats_them(name):
    for view, _ in decisions(name)[:150]:
        if len(view.hand) >= 6:
            assert len({view.sample(Random(seed)).dealt for seed in (1, 2, 3, 1, 2, 3)}) == 3
