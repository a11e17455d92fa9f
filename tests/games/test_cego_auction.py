"""Cego's two bidding rounds: who is asked, what it may say, and the contract that results."""

import pytest

from arena.games.cego import GAME as CEGO
from tests.games.positions import asked, ending, play

EVERY_RUNG = "7S 8S 4H 1T"
ALL_PIP_RUNGS = "9S 10S 3H"
ONE_SUIT = "7C 8C KS"
TWO_SUITS = "9C 4D KH"
NO_PIPS = "VD 2T 22T"

HANDS = (ALL_PIP_RUNGS, EVERY_RUNG, ONE_SUIT, TWO_SUITS)
PASSED = "pass, pass, pass, pass"
OPENED = f"{PASSED}, cego"
ENDERS = "one-trick, beggar"
HELD = ["just-one, hold", "one-pip, hold", "two-pips, hold", "different-pips, hold"]


def after(actions, hands=HANDS, dealer=3):
    return play(ending(CEGO, *hands, dealer=dealer), actions)


def climbed(rungs):
    return ", ".join([OPENED, *HELD[:rungs]])


@pytest.mark.parametrize(
    ("actions", "seat", "choices"),
    [
        ("", 0, "pass, solo"),
        ("pass", 1, "pass, solo, ultimo"),
        ("pass, pass, pass", 3, "pass, solo"),
        (PASSED, 0, f"cego, {ENDERS}"),
        (OPENED, 1, f"pass, just-one, {ENDERS}"),
        (f"{OPENED}, pass", 2, f"pass, just-one, {ENDERS}"),
        (f"{OPENED}, pass, pass, pass", 0, "stay, beggars-play, careless-beggars, bitter-end"),
        (f"{OPENED}, just-one", 0, "pass, hold"),
        (climbed(1), 1, f"pass, one-pip, {ENDERS}"),
        (climbed(2), 1, f"pass, two-pips, {ENDERS}"),
        (climbed(3), 1, f"pass, different-pips, {ENDERS}"),
        (climbed(4), 1, f"pass, pagat-first, {ENDERS}"),
        (f"{climbed(4)}, pagat-first", 0, "pass"),
        (f"{climbed(4)}, pagat-first, pass", 2, f"pass, {ENDERS}"),
        (f"{climbed(1)}, pass", 2, f"pass, one-pip, {ENDERS}"),
        (f"{climbed(1)}, pass, one-pip", 0, "pass, hold"),
        (f"{OPENED}, just-one, pass", 2, f"pass, one-pip, {ENDERS}"),
        (f"{OPENED}, just-one, pass, one-pip", 1, "pass, hold"),
        ("solo", 1, "pass, cego"),
        ("pass, pass, solo", 3, "pass, cego"),
        ("pass, pass, solo, pass", 0, "pass, cego"),
        ("solo, cego", 2, "pass, just-one"),
        ("solo, cego, just-one", 1, "pass, hold"),
        ("solo, cego, just-one, hold", 2, "pass, one-pip"),
    ],
)
def test_who_is_asked_what(actions, seat, choices):
    deal = after(actions)
    assert (deal.phase, *asked(deal)) == ("auction", seat, choices)


def test_both_rounds_begin_with_eldest():
    assert after("", dealer=1).turn == after(PASSED, dealer=1).turn == 2


@pytest.mark.parametrize(
    ("hand", "rungs", "offer"),
    [
        (NO_PIPS, 1, ""),
        ("KS 1T", 1, "pagat-first, "),
        ("4D KD", 1, "one-pip, "),
        ("4D KD", 2, ""),
        (TWO_SUITS, 2, "different-pips, "),
        (ONE_SUIT, 2, "two-pips, "),
        (ONE_SUIT, 3, ""),
    ],
)
def test_the_one_raise_is_the_lowest_rung_that_the_hand_can_play(hand, rungs, offer):
    deal = after(f"{climbed(rungs)}, pass", (ALL_PIP_RUNGS, "7S 8S 4H", hand, "KC"))
    assert asked(deal) == (2, f"pass, {offer}{ENDERS}")


@pytest.mark.parametrize(
    ("hand", "rungs", "bid"),
    [(NO_PIPS, 1, "one-pip"), (TWO_SUITS, 2, "two-pips"), (ONE_SUIT, 3, "different-pips")],
)
def test_holding_needs_the_cards(hand, rungs, bid):
    deal = after(f"{climbed(rungs)}, {bid}", (hand, EVERY_RUNG, "KC", "QC"))
    assert asked(deal) == (0, "pass")


@pytest.mark.parametrize(
    ("actions", "seat", "name", "against_solo", "phase"),
    [
        ("pass, ultimo", 1, "ultimo", False, "play"),
        ("pass, pass, solo, pass, pass, pass", 2, "solo", False, "play"),
        (f"{PASSED}, one-trick", 0, "one-trick", False, "play"),
        (f"{PASSED}, beggar", 0, "beggar", False, "play"),
        (f"{OPENED}, pass, one-trick", 2, "one-trick", False, "play"),
        (f"{climbed(2)}, beggar", 1, "beggar", False, "play"),
        (f"{OPENED}, pass, pass, pass, beggars-play", 0, "beggars-play", False, "play"),
        (f"{OPENED}, pass, pass, pass, careless-beggars", 0, "careless-beggars", False, "play"),
        (f"{OPENED}, pass, pass, pass, bitter-end", 0, "bitter-end", False, "play"),
        (f"{OPENED}, pass, pass, pass, stay", 0, "cego", False, "exchange"),
        (f"{OPENED}, just-one, pass, pass, pass", 1, "just-one", False, "exchange"),
        (f"{climbed(1)}, pass, pass, pass", 0, "just-one", False, "exchange"),
        (f"{climbed(1)}, pass, pass, one-pip, pass", 3, "one-pip", False, "exchange"),
        (f"{climbed(4)}, pagat-first, pass, pass, pass", 1, "pagat-first", False, "exchange"),
        ("solo, pass, pass, cego", 3, "cego", True, "exchange"),
        ("pass, solo, pass, pass, cego", 0, "cego", True, "exchange"),
        ("solo, cego, just-one, hold, pass, pass", 1, "just-one", True, "exchange"),
    ],
)
def test_the_auction_ends_and_the_declarer_acts(actions, seat, name, against_solo, phase):
    deal = after(actions)
    assert deal.public_state()["contract"] == {
        "seat": seat,
        "name": name,
        "against_solo": against_solo,
    }
    assert (deal.phase, deal.turn) == (phase, seat)
