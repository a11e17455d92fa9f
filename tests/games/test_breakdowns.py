"""A deal's points are the sum of the lines that explain them."""

import re

import pytest

from arena.engine.scoring import ScoreLine, in_words
from arena.games import DEFAULT_GAMES, GAMES
from tests.games.random_play import played_deals

NAMES = ["N", "E", "S", "W"]


def words_of(deal):
    return in_words(deal.breakdown, deal.game.sides, NAMES)


@pytest.mark.parametrize("name", DEFAULT_GAMES)
def test_the_figures_that_are_printed_add_up_to_the_points(name):
    for deal in played_deals(name):
        totals = dict.fromkeys(NAMES, 0)
        for sentence in words_of(deal):
            if not sentence.startswith("Second count"):
                for figure, side in re.findall(r"(-?[\d.]+) to (\w(?: and \w)?)[;.]", sentence):
                    for seat in side.split(" and "):
                        totals[seat] += float(figure)
        assert tuple(totals.values()) == deal.points


def test_cochs_second_count_is_given_when_it_decides():
    for deal in played_deals("coch"):
        assert ("Second count" in " ".join(words_of(deal))) == (deal.points[0] == 9.5)


def test_takers_who_fail_are_seen_to_get_their_belote():
    deals = [
        deal
        for deal in played_deals("coinche")
        if (bid := deal.declaration()) and not bid.is_made and deal.points[bid.seat] == 20
    ]
    assert deals
    for deal in deals:
        takers = ("N and S", "E and W")[deal.declaration().seat % 2]
        assert [line for line in words_of(deal) if f"to {takers}" in line] == [
            f"Belote: 20 to {takers}."
        ]


def test_cegos_sum_is_the_payment():
    sums = 0
    for deal in played_deals("cego"):
        if shown := re.search(r"\((\d+) - 35\) x (\d) = (-?\d+)", words_of(deal)[0]):
            worth, times, from_each = map(int, shown.groups())
            assert 3 * (worth - 35) * times == 3 * from_each == deal.points[deal.contract.seat]
            sums += 1
    assert sums > 20


def test_a_name_is_never_read_as_a_placeholder():
    lines = [ScoreLine("{0} beat {1}, {2} {x}", (0, 0))]
    sides = GAMES["cego"].sides[:2]
    assert in_words(lines, sides, ["{1}", r"\1"]) == [r"{1} beat \1, {2} {x}: no points."]
