import json
from collections import Counter
from random import Random

import pytest

from arena.engine import check_game
from arena.engine.deal import begin_deal
from arena.engine.events import seen_by
from arena.sdk import make_view
from arena_schnapsen import GAME
from tests.games.positions import asked, play
from tests.games.test_cases import cases


def deal_of(first, second, stock):
    """Seat 0 leads. The rest of the pack goes on top of the stock's given cards."""
    named = f"{first} {second} {stock}".split()
    spare = [card for card in GAME.pack.cards if card not in named]
    return begin_deal(GAME, 1, GAME.lay_out([*named[:10], *spare, *named[10:]]))


def test_it_passes_the_conformance_suite():
    check_game(GAME)


@pytest.mark.outside_files
def test_it_agrees_with_the_outside_engine():
    for where, case in cases("outside-schnapsen", 150):
        cards = [*case["hands"][0], *case["hands"][1], *case["stock"]]
        deal = begin_deal(GAME, 1, GAME.lay_out(cards))
        for move in case["moves"]:
            assert (deal.turn, set(deal.legal)) == (move["seat"], set(move["legal"])), where
            deal.apply(move["action"])
        winner = case["winner"]
        assert deal.card_points[winner] == case["card_points"], where
        assert (deal.points[winner], deal.points[1 - winner]) == (case["game_points"], 0), where


def test_an_exchange_is_followed_by_the_same_seats_move():
    deal = deal_of("JS QS KS JH AH", "10S AS QH KH 10H", "AC JD QD KD JC")
    assert asked(deal) == (0, "JS, QS, KS, JH, AH, marriage S")
    deal = deal_of("JC QS KS JH AH", "10S AS QH KH 10H", "AC")
    play(deal, "exchange")
    assert asked(deal) == (0, "QS, KS, JH, AH, AC, marriage S")
    assert (deal.stock[-1], deal.shown) == ("JC", ("JC", "AC"))


def test_a_marriage_leads_the_king_and_counts_with_the_next_trick_won():
    deal = deal_of("QS KS JH QH AH", "10S AS KH 10H JD", "AC")
    told = seen_by(1, deal.apply("marriage S"))
    assert [json.dumps(event) for event in told] == [
        '{"type": "move", "seat": 0, "action": "marriage S"}',
        '{"type": "card", "seat": 0, "card": "KS"}',
    ]
    play(deal, "AS")
    assert (deal.card_points, deal.marriage_points) == ((0, 15), (20, 0))
    play(deal, "KH, AH")
    assert (deal.card_points, deal.marriage_points) == ((35, 15), (0, 0))
    assert deal.moves() == [(0, "marriage S"), (1, "AS"), (1, "KH"), (0, "AH")]


def test_the_winner_draws_first_and_only_it_is_told_its_card():
    deal = play(deal_of("QS KS JH QH AH", "10S AS KH 10H JD", "AC"), "QS")
    first, second = deal.stock[:2]
    events = deal.apply("AS")
    pickups = [[e["cards"] for e in seen_by(seat, events) if "cards" in e] for seat in (0, 1)]
    assert pickups == [[(second,)], [(first,)]]


def test_with_no_stock_the_second_seat_must_follow_and_win_or_else_trump():
    deal = deal_of("QS KH JD 10D AD", "JS KS AS JH JC", "AC")
    deal.stock = ()
    for led, answers in (("QS", "KS, AS"), ("KH", "JH"), ("JD", "JC")):
        assert asked(play(deal.copy(), led)) == (1, answers)


def test_the_sampler_gives_each_unseen_card_the_same_chances():
    view = make_view(GAME, {0: "QS KS JH QH AH", 1: "KH ..."}, "AH KH", blind="... AC")
    chance = Random(1)
    held = Counter(card for _ in range(2400) for card in view.sample(chance).hands[1])
    assert len(held) == 12
    assert all(900 < count < 1100 for count in held.values())
