"""The rules of Cöch."""

import pytest

from arena.engine.board import Board
from arena.engine.deal import begin_deal
from arena.games.coch import GAME as COCH
from arena.games.coch.cards import FIRST_COUNT, SECOND_COUNT
from tests.games.positions import asked, ending, layout_of_tricks, play, play_tricks

FIGURES = [f"{rank}F" for rank in range(1, 11)]
JOKERS = [f"{rank}J" for rank in range(1, 11)]


def test_the_pack_is_every_card_twice_in_hands_of_ten():
    assert list(COCH.pack.cards[::2]) == list(COCH.pack.cards[1::2]) == FIGURES + JOKERS
    assert COCH.hand_size == 10


def test_card_values():
    assert [FIRST_COUNT[card] for card in FIGURES] == [0, 0, 0, 0, 0.5, 0.5, 0.5, 0.5, 0.5, 1]
    assert [FIRST_COUNT[card] for card in JOKERS] == [0, 0, 0, 0, 1, 1, 1, 1, 1, 1]
    assert [SECOND_COUNT[card] for card in FIGURES] == [1, 2, 3, 4, 0, 1, 2, 3, 4, 0]
    assert [SECOND_COUNT[card] for card in JOKERS] == [0, 0, 0, 0, 1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(("dealer", "eldest"), [(0, 1), (1, 2), (2, 3), (3, 0)])
def test_eldest_leads_with_no_auction(dealer, eldest):
    deal = ending(COCH, "1F", "2F", "3F", "4F", dealer=dealer)
    assert (deal.phase, deal.turn) == ("play", eldest)


def test_follow_suit_if_able_with_no_duty_to_overtake():
    deal = ending(COCH, "5F 1F 1J", "2F 9F 10J", "2J 3J 4J", "3F 5J 6J")
    assert asked(deal) == (0, "1F, 5F, 1J")
    assert asked(play(deal, "5F")) == (1, "2F, 9F")
    assert asked(play(deal, "2F")) == (2, "2J, 3J, 4J")
    assert asked(play(deal, "4J")) == (3, "3F")


def test_twins_are_one_action_and_leave_the_hand_one_at_a_time():
    deal = ending(COCH, "5F 5F 1J", "1F 2F 3F", "1F 2F 3F", "2J 3J 4J")
    assert asked(deal) == (0, "5F, 1J")
    assert play(deal, "5F").hands[0] == ["5F", "1J"]


@pytest.mark.parametrize(
    ("trick", "dealer", "winner"),
    [
        pytest.param("2F 9F 10F 1F", 3, 2, id="ten is above nine"),
        pytest.param("1F 10J 9J 8J", 3, 0, id="jokers are not trumps"),
        pytest.param("1J 10F 9F 2J", 3, 3, id="figures are not trumps"),
        pytest.param("2F 9F 3F 9F", 3, 1, id="the first twin played"),
        pytest.param("2F 9F 3F 9F", 1, 3, id="the first twin, not the lower seat"),
    ],
)
def test_the_highest_card_of_the_suit_led_wins_and_leads(trick, dealer, winner):
    same_suits = " ".join(f"{rank}{card[-1]}" for rank, card in enumerate(trick.split(), 4))
    deal = begin_deal(COCH, dealer, layout_of_tricks(COCH, [trick, same_suits]))
    play_tricks(deal, [trick])
    assert deal.tricks[0].winner == deal.turn == winner


# Seats 0 and 1 take turns to win like cards: 3.5 each in the first count and 23 in the second.
OPENING = [
    *("10F 1F 2F 3F", "1F 10F 2F 3F"),
    *("9F 4F 5F 8F", "4F 9F 5F 8F"),
    *("10J 1J 2J 3J", "1J 10J 2J 3J"),
]


@pytest.mark.parametrize(
    ("last_tricks", "points", "scores"),
    [
        pytest.param(
            ["7J 5J 5J 4J", "4J 6J 7J 6J", "7F 6F 7F 6F", "8J 9J 8J 9J"],
            (11.5, 7.5),
            (1, -1),
            id="first count, from both partners' tricks",
        ),
        pytest.param(
            ["4J 9J 5J 6J", "4J 5J 6J 9J", "8J 7J 8J 7J", "6F 7F 6F 7F"],
            (7.5, 11.5),
            (-1, 1),
            id="first count, the other team",
        ),
        pytest.param(
            ["8J 8J 9J 9J", "7F 6F 7F 6F", "4J 7J 5J 6J", "4J 5J 6J 7J"],
            (9.5, 9.5),
            (1, -1),
            id="second count 47 to 35",
        ),
        pytest.param(
            ["7J 5J 5J 6J", "7F 6F 6F 7F", "4J 9J 8J 6J", "4J 7J 8J 9J"],
            (9.5, 9.5),
            (-1, 1),
            id="second count 36 to 46",
        ),
        pytest.param(
            ["9J 5J 6J 8J", "7F 6F 6F 7F", "4J 9J 5J 6J", "4J 7J 7J 8J"],
            (9.5, 9.5),
            (0, 0),
            id="41 each is a draw",
        ),
    ],
)
def test_a_board_is_one_deal(last_tricks, points, scores):
    tricks = OPENING + last_tricks
    board = Board(COCH, 3, lambda deal: layout_of_tricks(COCH, tricks), [0] * 4)
    play_tricks(board.deal, tricks, through=board)
    assert (board.totals, board.scores) == (points * 2, scores * 2)


def test_the_second_count_is_only_a_tie_break():
    tricks = ["5F 1F 1F 2F", "2F 4F 3F 4F"]
    deal = play_tricks(begin_deal(COCH, 3, layout_of_tricks(COCH, tricks)), tricks)
    assert (deal.points, deal.winning_team) == ((0.5, 0, 0.5, 0), 0)
