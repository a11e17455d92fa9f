"""Dealing is repeatable and fair. If a golden value must change, DEALING_VERSION goes up."""

from collections import Counter
from itertools import permutations

import pytest

from arena.engine.keyed_random import DEALING_VERSION, KeyedRandom
from arena.games import DEFAULT_GAMES, GAMES
from arena.games.cego import GAME as CEGO
from arena.games.coinche import GAME as COINCHE
from tests.games.positions import play, play_out

KEYED = KeyedRandom(b"golden")

FIRST_DEALS = {
    "coch": [
        "2F 3F 9F 10F 2J 3J 4J 6J 7J 9J",
        "1F 3F 6F 8F 10F 5J 6J 8J 10J 10J",
        "1F 2F 4F 5F 7F 1J 3J 4J 5J 9J",
        "4F 5F 6F 7F 8F 9F 1J 2J 7J 8J",
        "",
    ],
    "coinche": [
        "10H KH KD 8C 9C JC QC AC",
        "7H 8H 9H QH AH 8D 10D 7C",
        "7S 9S JS QS AS JH AD 10C",
        "8S 10S KS 7D 9D JD QD KC",
        "",
    ],
    "cego": [
        "8S VS 2H CH KH 2D QD QC 6T 17T 21T",
        "QS 3H 1D 10C 3T 4T 5T 7T 8T 15T 20T",
        "7S 10S CS 4H VH 3D CC 9T 12T 13T 18T",
        "9S KS 1H VD CD 7C 8C VC KC 19T 22T",
        "QH 4D KD 9C 1T 2T 10T 11T 14T 16T",
    ],
}


def seeds(board):
    return [event.body["seed"] for event in board.events if event.body["type"] == "board"]


def test_golden_keys_numbers_and_shuffles():
    assert DEALING_VERSION == 1
    assert KEYED.derive("cego", 0, ["a", "b"]).key.hex()[:32] == "8a7c91e31e4dd893b3927a27bd7742ad"
    assert KEYED.number("x", 1) % 10**12 == 31369395130
    assert KEYED.shuffled(range(10), "x") == [4, 0, 6, 8, 3, 9, 1, 7, 5, 2]


@pytest.mark.parametrize("name", DEFAULT_GAMES)
def test_golden_boards(name):
    board = KEYED.board(GAMES[name], 2)
    play_out(board.deal, through=board)
    dealer, layout = board.finished[0].dealer, board.finished[0].layout
    assert [" ".join(pile) for pile in (*layout.hands, layout.blind)] == FIRST_DEALS[name]
    assert dealer == 3
    assert seeds(board) == [305712962, 1364079668, 586184789, 1488032876]


@pytest.mark.parametrize("auction", ["pass, pass, pass, pass", "slam H"])
def test_golden_second_deal_whatever_happened_in_the_first(auction):
    board = KEYED.board(COINCHE, 2)
    play_out(board.deal, through=play(board, auction))
    assert " ".join(board.deal.hands[0]) == "10S JS KH 7D 10D JD AD 8C"


@pytest.mark.parametrize("name", DEFAULT_GAMES)
def test_a_board_is_the_same_each_time(name):
    first, other, again = (KeyedRandom(b"key").board(GAMES[name], number) for number in (5, 6, 5))
    assert first.events == again.events != other.events


def test_each_board_starts_with_the_next_dealer():
    assert [KEYED.board(CEGO, number).deal.dealer for number in range(6)] == [1, 2, 3, 0, 1, 2]


def test_different_labels_and_keys_differ():
    labels = [(), (1,), ("1",), (1, 2), (2, 1), (12,), ("a", "b"), ("ab",), ("a,b",), (["a", "b"],)]
    keys = [KEYED, KeyedRandom(b"other"), KEYED.derive("a")]
    assert len({keyed.number(*label) for keyed in keys for label in labels}) == 30


def test_seeds_differ_and_fit_31_bits():
    drawn = {seed for number in range(50) for seed in seeds(KEYED.board(CEGO, number))}
    assert len(drawn) == 200
    assert 0 <= min(drawn) < 2**30 < max(drawn) < 2**31


def chi_squared(counts, cells, expected):
    return sum((counts[cell] - expected) ** 2 / expected for cell in cells)


def test_every_order_of_four_is_as_likely():
    counts = Counter(tuple(KEYED.shuffled("abcd", number)) for number in range(12_000))
    assert chi_squared(counts, permutations("abcd"), 500) < 49.7  # 23 degrees, p = 0.001


def test_every_card_of_the_largest_pack_is_as_likely_in_every_place():
    shuffles = (KEYED.shuffled(range(54), number) for number in range(54 * 60))
    counts = Counter(cell for order in shuffles for cell in enumerate(order))
    cells = [(place, card) for place in range(54) for card in range(54)]
    # The statistic has mean 54 * 53 and a standard deviation of 76.
    assert abs(chi_squared(counts, cells, 60) - 54 * 53) < 4 * 76
