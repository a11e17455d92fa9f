"""The search bot's bidding: no known blunders, and a clear lead over the heuristic bot's."""

from math import sqrt
from statistics import mean, stdev

import pytest

from arena.sdk import play_table
from tests.agents.tables import BOTS, position

act, heuristic = BOTS["search"], BOTS["heuristic"]


@pytest.mark.parametrize(
    "hand",
    ["JH 7S 8S QS 7D KD 8C 9C", "JH AS 7S 8D 9D KD 10C QC", "JH AS 10S 7S AD 8D AC 9C"],
)
@pytest.mark.parametrize(
    ("seat", "moves"),
    [
        (0, ""),
        (3, "pass, pass, pass"),
        (1, "bid 110 S, decline"),
        (1, "bid 110 D, decline"),
        (3, "bid 80 C, decline, pass, bid 110 C, decline"),
        (3, "bid 80 S, decline, bid 90 D, decline, bid 110 S, decline"),
    ],
)
def test_it_does_not_bid_120_on_a_lone_jack(hand, seat, moves):
    view = position("coinche", {seat: hand}, moves)
    assert view.seat == seat
    assert act(view) not in [*(f"bid {level} H" for level in range(100, 170, 10)), "slam H"]


@pytest.mark.parametrize(
    "hand",
    [
        "15T 16T 17T 18T 19T 20T 21T 22T 7S 4H 8C",
        "12T 14T 15T 16T 17T 18T 19T 20T QS 4H 8C",
        "12T 14T 15T 16T 17T 18T 19T 21T KS 7S 8S",
    ],
)
@pytest.mark.parametrize("seat", range(4))
def test_it_bids_a_solo_with_eight_high_trumps(hand, seat):
    assert act(position("cego", {seat: hand}, ", ".join(["pass"] * seat))) == "solo"


def test_it_bids_no_slam_with_a_loser():
    assert act(position("coinche", {0: "JH 9H AH 10H KH QH AS 7D"})).startswith("bid")


@pytest.mark.slow
@pytest.mark.parametrize(("game", "boards"), [("coinche", 60), ("cego", 100)])
def test_its_bidding_beats_the_heuristic_bots_with_the_same_cards(game, boards):
    def bidder(view):
        return (act if view.phase == "auction" else heuristic)(view)

    even = play_table(game, [bidder, heuristic] * 2, boards=boards, seed=7)
    odd = play_table(game, [heuristic, bidder] * 2, boards=boards, seed=7)
    margins = [sum(one[0::2] + other[1::2]) for one, other in zip(even, odd, strict=True)]
    assert mean(margins) > 2 * stdev(margins) / sqrt(boards)
