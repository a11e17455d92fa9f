"""Cego's cards and the duties in a trick."""

from itertools import combinations

import pytest

from arena.engine.deal import begin_deal
from arena.games.cego import GAME as CEGO
from tests.games.cego_positions import TOP_TEN, UNRAISED, on_the_ladder
from tests.games.positions import asked, ending, layout_of_tricks, play, play_tricks

SOLO = "solo, pass, pass, pass"
CARELESS = f"{UNRAISED}, careless-beggars"

LOW_TO_HIGH = {
    "S": "7 8 9 10 V C Q K",
    "H": "4 3 2 1 V C Q K",
    "D": "4 3 2 1 V C Q K",
    "C": "7 8 9 10 V C Q K",
    "T": " ".join(map(str, range(1, 23))),
}


def test_the_pack_and_its_order():
    suits = [[rank + suit for rank in ranks.split()] for suit, ranks in LOW_TO_HIGH.items()]
    assert list(CEGO.pack.cards) == [card for suit in suits for card in suit]
    assert CEGO.hand_size == 11
    order = CEGO.card_order(None)
    for low, high in (pair for suit in suits for pair in combinations(suit, 2)):
        assert order.beats(high, low)
        assert not order.beats(low, high)


@pytest.mark.parametrize(
    ("lead", "hand", "legal"),
    [
        pytest.param("QS", "7S KS 5T", "7S, KS", id="follow, high or low"),
        pytest.param("QS", "KH 2T 9T", "2T, 9T", id="trump if void"),
        pytest.param("QS", "KH 7C", "KH, 7C", id="else anything"),
        pytest.param("5T", "KH 2T 22T", "2T, 22T", id="follow trumps, the Fool included"),
        pytest.param("5T", "KH 7C", "KH, 7C", id="void in trumps"),
    ],
)
def test_what_may_be_played(lead, hand, legal):
    deal = play(ending(CEGO, lead, hand, "4D", "3D"), f"{SOLO}, {lead}")
    assert asked(deal) == (1, legal)


def test_there_is_no_duty_to_overtrump():
    deal = play(ending(CEGO, "QS", "9T", "KH 2T 10T", "3D"), f"{SOLO}, QS, 9T")
    assert asked(deal) == (2, "2T, 10T")


@pytest.mark.parametrize(
    ("trick", "winner"),
    [("4H 1H 2H KS", 1), ("7S KH KD KC", 0), ("KS QS 1T CS", 2), ("KS 21T 1T 22T", 3)],
)
def test_the_winner_leads(trick, winner):
    deal = play(begin_deal(CEGO, 3, layout_of_tricks(CEGO, [trick, "4D 3D 2D 1D"])), SOLO)
    play_tricks(deal, [trick])
    assert deal.tricks[0].winner == deal.turn == winner


@pytest.mark.parametrize(
    ("name", "exchange", "leads"),
    [
        ("just-one", "keep 7S", f"7S {TOP_TEN}"),
        ("one-pip", "keep 7S", "7S"),
        ("two-pips", "keep 7S, keep 8S, discard 13T", "7S 8S"),
        ("different-pips", "keep 7S, keep 4H, discard 22T", "7S 4H"),
        ("pagat-first", "keep 1T", "1T"),
    ],
)
def test_a_shown_card_must_be_led(name, exchange, leads):
    assert list(play(on_the_ladder(name), exchange).legal) == leads.split()


def test_the_second_shown_card_is_led_at_the_next_chance():
    deal = play(on_the_ladder("two-pips"), "keep 7S, keep 8S, discard 13T, 8S, 2T, 9S, VD")
    assert deal.public_state()["shown"] == ("7S", "13T")
    assert asked(play(deal, "3T, 10S, CD, 14T")) == (0, "7S")
    play(deal, "7S, 4T, VS, QD, 5T, CS, KD, 15T")
    assert deal.public_state()["shown"] == ("13T",)
    assert asked(deal) == (0, "16T, 17T, 18T, 19T, 20T, 21T, 22T")


@pytest.mark.parametrize(("picked_up", "legal"), [("1H KH", "1H, KH"), ("KC QC", "4H")])
def test_a_shown_card_follows_only_when_nothing_else_can(picked_up, legal):
    hands = ("7S 8S 4H", "KS QH", "9S 10S 3H", "QS VH")
    blind = f"{picked_up} 15T 16T 17T 18T 19T 20T 21T 22T"
    deal = on_the_ladder("different-pips", hands=hands, blind=blind)
    play(deal, "keep 7S, keep 4H, discard 22T, 7S, KS, 9S, QS, QH, 3H, VH")
    assert asked(deal) == (0, legal)


@pytest.mark.parametrize(
    ("hand", "tricks", "legal"),
    [
        pytest.param("7S 1T 2T", "", "7S, 2T", id="not led"),
        pytest.param("7S 1T 2T", "7S, KS, 8S, 9S, KH, QH, CH", "2T", id="not used to trump"),
        pytest.param("7S 1T 7C", "7S, KS, 8S, 9S, KH, QH, CH", "1T", id="the only trump"),
        pytest.param("2T 1T", "2T, KH, QH, CH", "1T", id="the last card"),
    ],
)
def test_ultimo_saves_the_pagat(hand, tricks, legal):
    deal = play(ending(CEGO, hand, "KS KH 4D", "8S QH 3D", "9S CH 2D"), "ultimo")
    assert asked(play(deal, tricks)) == (0, legal)


def careless(trick_number, lead, hand):
    """Seat 0 has won the tricks so far and leads `lead`, or if that is empty, leads from `hand`."""
    earlier = [
        ["20T", "19T", "18T", "17T"],
        ["16T", "15T", "14T", "13T"],
        ["12T", "9T", "8T", "7T"],
    ]
    earlier = earlier[: trick_number - 1]
    now = [lead, hand, "4D", "3D"] if lead else [hand, "2D", "4D", "3D"]
    hands = [" ".join([now[seat], *(trick[seat] for trick in earlier)]) for seat in range(4)]
    deal = play(ending(CEGO, *hands), CARELESS)
    play_tricks(deal, map(" ".join, earlier))
    return play(deal, lead)


@pytest.mark.parametrize(
    ("trick_number", "lead", "hand", "legal"),
    [
        (1, "", "7S 1T 2T 21T 22T", "22T"),
        (2, "", "7S 1T 2T 21T", "21T"),
        (3, "", "7S 1T 2T", "1T"),
        (1, "7S", "8S 1T 2T 21T 22T", "22T"),
        (2, "7S", "8S 1T 2T 21T", "21T"),
        (3, "7S", "8S 1T 2T", "1T"),
        (1, "", "7S 1T 2T 3T 21T", "2T, 3T"),
        (1, "7S", "8S 1T 2T 3T 21T", "2T, 3T"),
        (2, "7S", "8S 1T 2T", "2T"),
        (1, "7S", "8S 9S KS 4H 1T 21T", "8S, 9S"),
        (3, "7S", "8S KS 4H", "8S"),
        (1, "7S", "KS 4H 7C 21T", "4H, 7C"),
        (1, "2T", "KS 4H 7C 21T", "4H, 7C"),
        (1, "", "KS 4H 7C 1T", "4H, 7C"),
        (1, "7S", "KS VH QC 1T 21T", "KS, VH, QC"),
        (2, "", "KS VH 1T", "KS, VH"),
        (4, "7S", "KS 4H 2T", "KS"),
        (4, "", "KS 4H 2T", "KS, 4H, 2T"),
    ],
)
def test_careless_beggars_first_three_tricks(trick_number, lead, hand, legal):
    assert asked(careless(trick_number, lead, hand)) == (1 if lead else 0, legal)


def test_beggars_play_has_no_honours_due():
    deal = play(ending(CEGO, "7S KH 22T", "8S", "9S", "10S"), f"{UNRAISED}, beggars-play")
    assert asked(deal) == (0, "7S, KH, 22T")
