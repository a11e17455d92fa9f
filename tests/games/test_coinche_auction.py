"""Coinche's auction: who is asked, what it may say, and the contract that results."""

import pytest

from arena.games.coinche import GAME as COINCHE
from tests.games.positions import asked, full_deal, play

SLAMS = "slam S, slam H, slam D, slam C"
TOP_BIDS = "bid 160 S, bid 160 H, bid 160 D, bid 160 C"


def after(actions, dealer=3):
    return play(full_deal(COINCHE, dealer=dealer), actions)


def test_eldest_opens_with_any_bid_from_80_to_160():
    deal = after("", dealer=1)
    levels = (80, 90, 100, 110, 120, 130, 140, 150, 160)
    bids = ", ".join(f"bid {level} {suit}" for level in levels for suit in "SHDC")
    assert asked(deal) == (2, f"pass, {bids}, {SLAMS}")
    assert (deal.phase, deal.public_state()) == ("auction", {"contract": None})


@pytest.mark.parametrize(
    ("actions", "seat", "choices"),
    [
        ("bid 150 H", 3, "decline, coinche"),
        ("pass, bid 150 H", 0, "decline, coinche"),
        ("bid 150 H, decline", 1, f"pass, {TOP_BIDS}, {SLAMS}, coinche"),
        ("bid 150 H, decline, pass", 2, f"pass, {TOP_BIDS}, {SLAMS}"),
        ("bid 150 H, decline, pass, pass", 3, f"pass, {TOP_BIDS}, {SLAMS}, coinche"),
        ("bid 160 S, decline", 1, f"pass, {SLAMS}, coinche"),
        ("pass, pass, pass, bid 150 H, decline", 0, f"pass, {TOP_BIDS}, {SLAMS}, coinche"),
        ("bid 80 H, decline, pass, bid 90 H", 1, "decline, coinche"),
        ("bid 80 H, coinche", 0, "decline, surcoinche"),
        ("bid 80 H, decline, coinche", 0, "decline, surcoinche"),
        ("bid 80 H, decline, pass, pass, coinche", 0, "decline, surcoinche"),
        ("bid 80 H, coinche, decline", 2, "decline, surcoinche"),
    ],
)
def test_who_is_asked_what(actions, seat, choices):
    deal = after(actions)
    assert (deal.phase, *asked(deal)) == ("auction", seat, choices)


@pytest.mark.parametrize(
    ("actions", "contract"),
    [
        ("bid 80 H, decline, pass, pass, pass", (0, 80, "H", 1)),
        ("pass, pass, pass, bid 90 C, decline, pass, pass, pass", (3, 90, "C", 1)),
        ("bid 80 H, decline, pass, pass, bid 90 S, decline, pass, pass, pass", (3, 90, "S", 1)),
        ("bid 80 H, decline, pass, bid 120 D, decline, pass, pass, pass", (2, 120, "D", 1)),
        ("pass, slam D", (1, "slam", "D", 1)),
        ("bid 160 H, decline, slam H", (1, "slam", "H", 1)),
        ("pass, bid 80 H, coinche, decline, decline", (1, 80, "H", 2)),
        ("pass, bid 80 H, coinche, surcoinche", (1, 80, "H", 4)),
        ("pass, bid 80 H, decline, coinche, decline, surcoinche", (1, 80, "H", 4)),
    ],
)
def test_the_auction_ends_and_eldest_leads(actions, contract):
    deal = after(actions)
    keys = ("seat", "bid", "trump", "multiplier")
    assert deal.public_state() == {"contract": dict(zip(keys, contract, strict=True))}
    assert (deal.phase, deal.turn, deal.order.trump) == ("play", 0, contract[2])


def test_four_opening_passes_throw_the_deal_in():
    deal = after("pass, pass, pass")
    assert deal.points is None
    assert play(deal, "pass").points == (0, 0, 0, 0)
