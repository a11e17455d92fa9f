"""What each of the thirteen contracts pays, and how a board of Cego adds up."""

import pytest

from arena.engine.board import Board
from arena.engine.deal import begin_deal
from arena.games.cego import GAME as CEGO
from arena.games.cego.cards import pile_worth
from tests.games.cego_positions import (
    PASSED,
    TEN_PIPS,
    TOP_ELEVEN,
    TOP_TEN,
    UNRAISED,
    on_the_ladder,
)
from tests.games.positions import (
    full_deal,
    full_layout,
    layout_of_tricks,
    play,
    play_out,
    play_tricks,
)

# Seat 1 wins every trick, however the cards are played.
HOPELESS = (f"{TEN_PIPS} 2D", TOP_ELEVEN)
KINGS_AND_QUEENS = "KS KH KD KC QS QH QD QC"


def collects(seat, from_each):
    return tuple(3 * from_each if other == seat else -from_each for other in range(4))


@pytest.mark.parametrize(
    ("pile", "worth"),
    [
        ("", 0),
        ("7S", 0),
        ("KS", 4),
        ("KS 7S", 5),
        ("QH 7S 8S", 4),
        ("CD 2T 20T", 3),
        ("VC 1H 10C", 2),
        ("1T 21T 22T", 13),
        ("KS QS CS VS", 11),
        (" ".join(CEGO.pack.cards), 70),
    ],
)
def test_a_piles_worth(pile, worth):
    assert pile_worth(pile.split()) == worth


@pytest.mark.parametrize(
    ("cego", "from_each"),
    [
        pytest.param(f"{KINGS_AND_QUEENS} 1T VS", 2, id="36"),
        pytest.param(f"{KINGS_AND_QUEENS} CS CH", 0, id="35"),
        pytest.param(f"{KINGS_AND_QUEENS} CS VS", -1, id="34"),
        pytest.param("1D 7C 8C 9C 10C 2T 3T 4T 5T 6T", -32, id="3"),
    ],
)
def test_a_soloist_with_no_trick_counts_the_cego(cego, from_each):
    deal = play(full_deal(CEGO, *HOPELESS, blind=cego), "solo, pass, pass, pass")
    assert play_out(deal).points == collects(0, from_each)


def test_a_solo_with_every_trick():
    deal = play(full_deal(CEGO, *HOPELESS), "pass, solo, pass, pass, pass")
    assert play_out(deal).points == (-70, 210, -70, -70)


@pytest.mark.parametrize("against_solo", [False, True])
@pytest.mark.parametrize(
    ("name", "exchange", "margin", "multipliers"),
    [
        # The declarer loses only the tricks to which it leads a kept card. The first is
        # 7S 2T 9S VD, worth 2, or 6 with 1T for 7S. A second adds 4T, QD, a pip and a valet.
        ("cego", "keep 7S, keep 1T, discard 1T", 68 - 35, (1, 2)),
        ("just-one", "keep 7S", 68 - 35, (2, 3)),
        ("one-pip", "keep 7S", 68 - 35, (3, 4)),
        ("two-pips", "keep 7S, keep 8S, discard 13T", 62 - 35, (4, 5)),
        ("different-pips", "keep 7S, keep 4H, discard 22T", 62 - 35, (5, 6)),
        ("pagat-first", "keep 1T", 64 - 35, (6, 7)),
    ],
)
def test_the_ladder_won(name, exchange, margin, multipliers, against_solo):
    deal = play_out(play(on_the_ladder(name, against_solo), exchange))
    assert deal.points == collects(0, margin * multipliers[against_solo])


@pytest.mark.parametrize(
    ("hand", "against_solo", "from_each"),
    [
        pytest.param(f"7S {KINGS_AND_QUEENS} CS CH", False, 0, id="35"),
        pytest.param(f"7S {KINGS_AND_QUEENS} CS VS", False, -2, id="34"),
        pytest.param(HOPELESS[0], False, -64, id="3"),
        pytest.param(HOPELESS[0], True, -96, id="3 against a solo"),
    ],
)
def test_the_ladder_with_only_the_cards_laid_away(hand, against_solo, from_each):
    cego = "1D 7C 8C 9C 10C 2T 3T 4T 5T 6T"
    deal = on_the_ladder("just-one", against_solo, (hand, TOP_ELEVEN), cego)
    assert play_out(play(deal, "keep 7S")).points == collects(0, from_each)


ELEVEN_TO_21 = "11T " + TOP_ELEVEN.replace(" 22T", "")


@pytest.mark.parametrize(
    ("hands", "actions", "declarer", "tricks", "from_each"),
    [
        pytest.param(
            (f"1T {TOP_TEN}", "12T"), "ultimo", 0, 11, 80, id="ultimo: 1T wins the last trick"
        ),
        pytest.param(
            (f"1T {TOP_TEN}", "2T 3T 4T 5T 6T 7T 8T 9T 10T 11T 12T"),
            "ultimo",
            *(0, 11, -80),
            id="ultimo: 1T beaten in the last trick",
        ),
        pytest.param((f"1T {TEN_PIPS}", TOP_ELEVEN), "ultimo", 0, 2, -80, id="ultimo: forced out"),
        pytest.param(
            (f"1T {TEN_PIPS}", "KS KC", "QS QC", "CS CC"),
            "ultimo, 7S, KS, QS, CS, KC, QC, CC",
            *(0, 2, -80),
            id="ultimo: 1T wins too early",
        ),
        pytest.param(
            (f"22T {TEN_PIPS}", ELEVEN_TO_21), f"{PASSED}, one-trick", 0, 11, 30, id="one-trick"
        ),
        pytest.param(HOPELESS, f"{PASSED}, one-trick", 0, 11, -30, id="one-trick: none"),
        pytest.param(HOPELESS, f"{PASSED}, cego, one-trick", 1, 2, -30, id="one-trick: two"),
        pytest.param(HOPELESS, f"{PASSED}, beggar", 0, 11, 30, id="beggar"),
        pytest.param(HOPELESS, f"{PASSED}, cego, beggar", 1, 1, -30, id="beggar: a trick"),
        pytest.param(HOPELESS, f"{UNRAISED}, beggars-play", 1, 11, -30, id="beggars-play"),
        pytest.param(HOPELESS, f"{UNRAISED}, careless-beggars", 1, 11, -30, id="careless-beggars"),
        pytest.param(HOPELESS, f"{UNRAISED}, bitter-end", 1, 11, -30, id="bitter-end"),
    ],
)
def test_the_flat_payments_and_when_play_stops(hands, actions, declarer, tricks, from_each):
    deal = play_out(play(full_deal(CEGO, *hands), actions))
    assert (len(deal.tricks), deal.trick) == (tricks, ())
    assert deal.points == collects(declarer, from_each)


def without_declarer(name, tricks):
    layout = layout_of_tricks(CEGO, tricks)._replace(blind=("1T", "21T", "22T"))
    return play_tricks(play(begin_deal(CEGO, 3, layout), f"{UNRAISED}, {name}"), tricks).points


@pytest.mark.parametrize(
    ("tricks", "points"),
    [
        pytest.param(["7S KS 8S 9S", "7C 8C QC 9C"], (30, -90, 30, 30), id="no tie"),
        pytest.param(["10S 7S 8S 9S", "7C 8C 10C 9C"], (-90, 30, 30, 30), id="tie with Eldest"),
        pytest.param(["7S KS 8S 9S", "7C 8C KC 9C"], (60, -60, -60, 60), id="tie of two others"),
        pytest.param(
            ["7S KS 8S 9S", "7C 8C KC 9C", "4H 3H 2H KH"], (90, -30, -30, -30), id="tie of three"
        ),
        pytest.param(
            ["7S 10S 8S 9S", "7C 10C 8C 9C", "4H 3H QH 2H"],
            (30, 30, -90, 30),
            id="worth counts, not the sum or the tricks",
        ),
    ],
)
def test_the_richest_pile_pays_in_beggars_play(tricks, points):
    assert without_declarer("beggars-play", tricks) == points


def test_a_tie_in_careless_beggars():
    tricks = ["2T 5T 3T 4T", "6T 7T 9T 8T"]
    assert without_declarer("careless-beggars", tricks) == (60, -60, -60, 60)


def test_only_the_last_trick_matters_in_bitter_end():
    tricks = ["CS KS QS VS", "7C 8C 9C 10C"]
    assert without_declarer("bitter-end", tricks) == (30, 30, 30, -90)


def test_a_board_is_four_deals_and_scores_their_sum():
    board = Board(CEGO, 2, lambda deal: full_layout(CEGO, *HOPELESS), [0] * 4)
    for auction in (
        f"{UNRAISED}, bitter-end",
        f"{PASSED}, beggar",
        "solo, pass, pass, pass",
        f"{UNRAISED}, beggars-play",
    ):
        assert board.scores is None
        play_out(play(board, auction).deal, through=board)
    assert [deal.dealer for deal in board.finished] == [2, 3, 0, 1]
    assert board.scores == (30 + 90 - 70 + 30, -90 - 30 + 210 - 90, -40, -40)


@pytest.mark.parametrize(
    ("hands", "why"),
    [
        ((f"1T {TEN_PIPS}", TOP_ELEVEN), "since its Pagat was forced out in trick 2"),
        (
            (f"1T {TOP_TEN}", "2T 3T 4T 5T 6T 7T 8T 9T 10T 11T 12T"),
            "since its Pagat was beaten in the last trick",
        ),
    ],
)
def test_a_lost_ultimo_says_what_became_of_the_pagat(hands, why):
    deal = play_out(play(full_deal(CEGO, *hands), "ultimo"))
    assert deal.breakdown[0].text == f"{{0}} lost its ultimo, {why}"
