"""Positions that reveal one thing each, including those that random play seldom reaches."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from arena.engine.shares import Lot, Shares
from arena.games.cego import GAME as CEGO
from arena.games.cego import sampling
from arena.games.cego.cards import PIPS
from arena.games.coch import GAME as COCH
from arena.games.coinche import GAME as COINCHE
from tests.games.cego_positions import PASSED
from tests.games.positions import full_layout, play
from tests.sdk.replays import assert_fits, board_of, view_on

HEARTS = "bid 80 H, decline, pass, pass, pass"


def view_after(game, hands, moves, blind=""):
    layout = full_layout(game, *hands, blind=blind)
    return view_on(play(board_of(game.name, 3, layout), moves))


def samples_of(view, count=150):
    chance = Random(1)
    for _ in range(10):
        assert_fits(view, view.sample(chance), chance)
    return [view.sample(chance) for _ in range(count)]


def ever_held(view, seat):
    return {card for sample in samples_of(view) for card in sample.hands[seat]}


def of_suit(cards, suit):
    return {card for card in cards if card[-1] == suit}


def test_a_twin_can_be_with_any_other_seat():
    view = view_after(COCH, ("10J",), "10J")
    holders = {seat for s in samples_of(view) for seat in range(4) if "10J" in s.hands[seat]}
    assert holders == {0, 2, 3}


def test_undertrumping_denies_only_the_higher_trumps():
    hands = ("7H 8H AH 7S 8S 9S 10S JS", "10H 7D 8D 9D 10D JD QD KD", "7C 8C 9C 10C JC QC KC AC")
    view = view_after(COINCHE, hands, f"{HEARTS}, AH, 10H")
    assert of_suit(ever_held(view, 1), "H") == {"7H", "8H", "QH", "KH"}


def test_a_discard_denies_trumps_unless_the_partner_is_winning():
    hands = ("AS", "7D 8D 9D 10D JD QD KD AD", "7H 8C 9C 10C JC QC KC AC")
    view = view_after(COINCHE, hands, f"{HEARTS}, AS, 7D, 8C")
    assert {card[-1] for card in ever_held(view, 1)} == {"D", "C"}
    assert {card[-1] for card in ever_held(view, 2)} == {"H", "D", "C"}


@pytest.mark.parametrize(("hands", "holders"), [(("KH QH",), {0}), (("KH", "", "QH"), {2, 3})])
def test_belote_and_its_absence_both_place_the_queen(hands, holders):
    view = view_after(COINCHE, hands, f"{HEARTS}, KH")
    assert {seat for s in samples_of(view) for seat in range(4) if "QH" in s.hands[seat]} == holders


TRUMPS = " ".join(f"{rank}T" for rank in range(2, 10))
OPENED = f"{PASSED}, cego, just-one, hold"


@pytest.mark.parametrize(
    ("cards", "bids", "shapes"),
    [
        ("1T KS KH", "pagat-first", {()}),
        ("1T 7S KH", "one-pip, hold, pagat-first", {(1,)}),
        (
            "7S 4H KH",
            "one-pip, hold, different-pips",
            {(1, 1), (1, 1, 1), (1, 1, 1, 1)},
        ),
        ("1T 7S 8S", "one-pip, hold, two-pips, hold, pagat-first", {(2,), (3,), (4,)}),
    ],
)
def test_a_skipped_rung_shows_the_shape_of_the_pips(cards, bids, shapes):
    hands = ("7C 8C 10T 11T 12T 13T 14T 15T 16T 17T 4D", f"{cards} {TRUMPS}")
    view = view_after(CEGO, hands, f"{OPENED}, {bids}")
    found = set()
    for sample in samples_of(view, 400):
        pips = Counter(card[-1] for card in sample.hands[1] if card in PIPS)
        found.add(tuple(pips.values()))
        assert "1T" in sample.hands[1] or "pagat-first" not in bids
    assert found == shapes


def test_counting_gives_the_same_odds_as_retrying(monkeypatch):
    view = view_after(CEGO, ("7C 8C", "7S 8S"), f"{OPENED}, one-pip, hold, two-pips")

    def pips_held():
        samples = samples_of(view, 1500)
        return sum(card in PIPS for sample in samples for card in sample.hands[1]) / len(samples)

    retried = pips_held()
    monkeypatch.setattr(sampling, "_TRIES_BEFORE_COUNTING", 0)
    assert pips_held() == pytest.approx(retried, abs=0.12)


TWO_PIPS = f"{PASSED}, cego, just-one, hold, one-pip, hold, two-pips, hold"
PIP_HANDS = ("7S 8S 4H", "7C 8C 4D 2T 3T 4T 5T 6T 7T 8T 9T")


@pytest.mark.parametrize(
    ("rest", "possible"),
    [
        ("pass, pass, pass, keep 7S, keep 8S, discard 15T", range(16, 23)),
        (
            "different-pips, hold, pass, pass, pass, keep 7S, keep 4H, discard 15T",
            [1, *range(10, 15)],
        ),
    ],
)
def test_a_shown_discard_bounds_the_declarers_trumps(rest, possible):
    blind = "15T KS QS KH QH KD QD KC QC VC"
    view = view_after(CEGO, PIP_HANDS, f"{TWO_PIPS}, {rest}, 7S", blind)
    assert of_suit(ever_held(view, 0), "T") == {f"{rank}T" for rank in possible}


def test_a_hidden_discard_in_two_pips_means_a_cego_without_trumps():
    moves = f"{TWO_PIPS}, pass, pass, pass, keep 7S, keep 8S, discard KS, 7S"
    view = view_after(CEGO, PIP_HANDS, moves, "CC KS QS KH QH KD QD KC QC VC")
    samples = samples_of(view)
    assert not any(of_suit(sample.blind, "T") for sample in samples)
    assert any(of_suit(sample.dealt[0], "T") for sample in samples)


def test_every_way_to_share_cards_is_equally_likely():
    lots = [
        Lot("ab", frozenset({0, 1})),
        Lot("c", frozenset({1, 2})),
        Lot("def", frozenset({0, 1, 2})),
    ]
    fitting = {
        (first, second)
        for first in combinations("abdef", 2)
        for second in combinations(sorted(set("abcdef") - set(first)), 2)
        if {"a", "b"} <= {*first, *second}
    }
    shares, chance = Shares(lots, (2, 2, 2), ()), Random(1)
    draws = (shares.draw(chance.random) for _ in range(400 * len(fitting)))
    counts = Counter((tuple(sorted(first)), tuple(sorted(second))) for first, second, _ in draws)
    assert set(counts) == fitting
    assert 320 < min(counts.values()) <= max(counts.values()) < 480


def test_a_history_that_no_deal_fits_is_refused():
    with pytest.raises(ValueError, match="no deal fits"):
        Shares([Lot("ab", frozenset({0}))], (1, 1), ())
