"""Coinche's cards, the duties in a trick, and belote. Hearts are trumps."""

from itertools import combinations

import pytest

from arena.games.coinche import GAME as COINCHE
from tests.games.positions import asked, ending, move, play, views

AUCTION = "bid 80 H, decline, pass, pass, pass"


def in_play(*hands):
    return play(ending(COINCHE, *hands), AUCTION)


def test_the_pack():
    ranks = ["7", "8", "9", "10", "J", "Q", "K", "A"]
    assert list(COINCHE.pack.cards) == [rank + suit for suit in "SHDC" for rank in ranks]
    assert COINCHE.hand_size == 8


@pytest.mark.parametrize("trump", "SHDC")
@pytest.mark.parametrize("suit", "SHDC")
def test_order_and_values(trump, suit):
    ranks, values = "A 10 K Q J 9 8 7", [11, 10, 4, 3, 2, 0, 0, 0]
    if suit == trump:
        ranks, values = "J 9 A 10 K Q 8 7", [20, 14, 11, 10, 4, 3, 0, 0]
    order = COINCHE.card_order(trump)
    cards = [rank + suit for rank in ranks.split()]
    assert [order.value[card] for card in cards] == values
    for high, low in combinations(cards, 2):
        assert order.beats(high, low)
        assert not order.beats(low, high)


@pytest.mark.parametrize(
    ("trick", "hand", "legal"),
    [
        pytest.param("", "7S JH AD", "7S, JH, AD", id="lead anything"),
        pytest.param("KS", "7S AS JH", "7S, AS", id="follow, high or low"),
        pytest.param("KS, 7H", "7S JH AD", "7S", id="follow though it was trumped"),
        pytest.param("AH", "7H 9H JH AS", "9H, JH", id="beat a trump lead"),
        pytest.param("AH, 7H", "8H 9H AS", "9H", id="beat a partner's trump lead"),
        pytest.param("QH, 9H", "AH JH", "JH", id="beat the highest, not the lead"),
        pytest.param("JH", "7H 9H AS", "7H, 9H", id="follow under an unbeatable trump"),
        pytest.param("JH", "7S AD", "7S, AD", id="void in trumps"),
        pytest.param("AS, 7S", "7H AD", "7H, AD", id="partner winning"),
        pytest.param("AS, 9H, 7S", "7H JH AD", "7H, JH, AD", id="partner winning by a trump"),
        pytest.param("AS", "7H JH AD", "7H, JH", id="trump an opponent"),
        pytest.param("KS, AS", "7H AD", "7H", id="partner overtaken"),
        pytest.param("KS, AH", "7H 9H AD", "9H", id="overtrump"),
        pytest.param("KS, JH", "7H 9H AD", "7H, 9H", id="undertrump"),
        pytest.param("KS, 8H, AH", "10H 9H AD", "9H", id="above every trump"),
        pytest.param("AS", "7D AC", "7D, AC", id="neither suit nor trump"),
    ],
)
def test_what_may_be_played(trick, hand, legal):
    before = trick.split(", ") if trick else []
    hands = [*before, hand, *["7C", "8C", "9C"][len(before) :]]
    assert asked(play(in_play(*hands), trick)) == (len(before), legal)


@pytest.mark.parametrize(
    ("trick", "winner"),
    [("KS 10S QS JS", 1), ("7S AD AC 8S", 3), ("AS 10S 7H KS", 2), ("AS AH 7S 9H", 3)],
)
def test_the_winner_leads(trick, winner):
    hands = [f"{card} {rank}C" for card, rank in zip(trick.split(), "789J", strict=True)]
    deal = play(in_play(*hands), trick.replace(" ", ", "))
    assert deal.tricks[0].winner == deal.turn == winner


def announce(what, seat=0):
    return {"type": "announce", "seat": seat, "what": what}


@pytest.mark.parametrize(("first", "second"), [("KH", "QH"), ("QH", "KH")])
def test_belote_and_rebelote_are_announced_to_all(first, second):
    deal = in_play("KH QH", "7S 8S", "7D 8D", "7C 8C")
    assert views(deal, first) == [[move(0, first), announce("belote")]] * 4
    play(deal, "7S, 7D, 7C")
    assert views(deal, second) == [[move(0, second), announce("rebelote")]] * 4


def test_belote_on_a_tricks_last_card_comes_before_its_winner():
    deal = play(in_play("7S 8S", "7D 8D", "7C 8C", "KH QH"), "7S, 7D, 7C")
    expected = [move(3, "QH"), announce("belote", 3), {"type": "trick", "winner": 3}]
    assert views(deal, "QH") == [expected] * 4


@pytest.mark.parametrize(
    ("hands", "card"),
    [
        pytest.param(("KH 9S", "7S 8S", "QH 8D", "7C 8C"), "KH", id="split between partners"),
        pytest.param(("KS QS", "7S 8S", "7D 8D", "7C 8C"), "KS", id="not trumps"),
        pytest.param(("KH QH JH", "7S", "7D", "7C"), "JH", id="another card"),
    ],
)
def test_no_belote(hands, card):
    assert views(in_play(*hands), card) == [[move(0, card)]] * 4
