"""What whole deals of Coinche are worth, and how a board ends. Hearts are trumps."""

import pytest

from arena.engine.board import Board
from arena.engine.deal import begin_deal
from arena.engine.scoring import points_of
from arena.games.coinche import GAME as COINCHE
from arena.games.coinche.auction import Contract
from arena.games.coinche.scoring import score_deal
from tests.games.positions import full_layout, layout_of_tricks, play, play_out, play_tricks

# Seat 0 wins both tricks of trumps, which hold 62.
TRUMPS = ["JH 7H 8H QH", "9H KH 10H AH"]
OUR_BELOTE = ["JH 7H QH 8H", "9H 10H KH AH"]
THEIR_BELOTE = ["JH QH 7H 8H", "9H KH 10H AH"]
# Seat 0 adds this much in spades.
SPADES = {
    0: ["7S AS KS QS", "8S 10S 9S JS"],
    18: ["AS KS QS 7S", "8S 10S 9S JS"],
    19: ["10S KS QS JS", "7S AS 8S 9S"],
    20: ["AS KS QS JS", "7S 10S 8S 9S"],
}
THEIR_REST = ["7D AD 8D KD", "9D 10D JD QD", "7C AC 8C KC", "9C 10C JC QC"]
OUR_REST = ["AS 7S 8S KS", "10S 9S JS QS", "AD 7D 8D KD", "10D 9D JD QD"]
OUR_REST += ["AC 7C 8C KC", "10C 9C JC QC"]

WINS_80 = TRUMPS + SPADES[18] + THEIR_REST
WINS_81 = TRUMPS + SPADES[19] + THEIR_REST
WINS_82 = TRUMPS + SPADES[20] + THEIR_REST
WINS_62_WITH_BELOTE = OUR_BELOTE + SPADES[0] + THEIR_REST
WINS_ALL = TRUMPS + OUR_REST
WINS_162_IN_SEVEN_TRICKS = ["7S 9S 8S 7D", "AS JS QS 8D", "JH 9D 7H JD", "9H QD KH KD"]
WINS_162_IN_SEVEN_TRICKS += ["AH 10D 10S AD", "10H 7C KS 8C", "QH 9C JC QC", "8H KC 10C AC"]


def bid(level, multiplier=1):
    ends = {1: "decline, pass, pass, pass", 2: "coinche, decline, decline"}
    return f"bid {level} H, {ends.get(multiplier, 'coinche, surcoinche')}"


@pytest.mark.parametrize(
    ("auction", "tricks", "points", "winners"),
    [
        pytest.param(bid(80), WINS_80, (0, 240), 1, id="80 on 80 fails"),
        pytest.param(bid(80), WINS_81, (0, 240), 1, id="81 on 80 fails"),
        pytest.param(bid(80), WINS_82, (160, 80), 0, id="82 on 80 is made"),
        pytest.param(bid(90), WINS_82, (0, 250), 1, id="short of the bid"),
        pytest.param(bid(80, 2), WINS_82, (240, 80), 0, id="coinche, made"),
        pytest.param(bid(80, 4), WINS_82, (400, 80), 0, id="surcoinche, made"),
        pytest.param(bid(90, 2), WINS_82, (0, 340), 1, id="coinche, failed"),
        pytest.param(bid(90, 4), WINS_82, (0, 520), 1, id="surcoinche, failed"),
        pytest.param("pass, " + bid(80), WINS_80, (80, 160), 1, id="the last trick makes it"),
        pytest.param("pass, pass, " + bid(80), WINS_82, (160, 80), 0, id="partner's tricks count"),
        pytest.param(bid(80), WINS_62_WITH_BELOTE, (160, 100), 0, id="made with 82 against 100"),
        pytest.param(bid(80, 2), WINS_62_WITH_BELOTE, (240, 100), 0, id="belote is not doubled"),
        pytest.param(bid(90), WINS_62_WITH_BELOTE, (20, 250), 1, id="failed takers keep belote"),
        pytest.param(
            bid(80), THEIR_BELOTE + WINS_82[2:], (160, 100), 0, id="defenders' belote, made"
        ),
        pytest.param(
            bid(80), THEIR_BELOTE + WINS_80[2:], (0, 260), 1, id="defenders' belote, failed"
        ),
        pytest.param(bid(160), WINS_ALL, (410, 0), 0, id="all tricks count 250"),
        pytest.param(bid(80, 2), WINS_ALL, (410, 0), 0, id="the 250 is not doubled"),
        pytest.param("pass, " + bid(80), WINS_ALL, (240, 0), 0, id="no 250 for defenders"),
        pytest.param(bid(80), WINS_162_IN_SEVEN_TRICKS, (240, 0), 0, id="no 250 for 162"),
        pytest.param("slam H", WINS_ALL, (500, 0), 0, id="slam made"),
        pytest.param("slam H", OUR_BELOTE + OUR_REST, (520, 0), 0, id="slam with belote"),
        pytest.param("slam H", THEIR_BELOTE + OUR_REST, (500, 20), 0, id="slam against belote"),
        pytest.param("slam H", WINS_162_IN_SEVEN_TRICKS, (0, 500), 1, id="failed slam played out"),
        pytest.param("slam H", WINS_62_WITH_BELOTE, (20, 500), 1, id="failed slam with belote"),
    ],
)
def test_a_deals_points(auction, tricks, points, winners):
    deal = play(begin_deal(COINCHE, 3, layout_of_tricks(COINCHE, tricks)), auction)
    play_tricks(deal, tricks)
    assert (deal.points, deal.winning_team) == (points * 2, winners)


@pytest.mark.parametrize(
    ("level", "trick_points", "points"),
    [
        (80, 84, (160, 80)),
        (80, 85, (170, 80)),
        (80, 87, (170, 80)),
        (80, 88, (170, 70)),
        (90, 89, (0, 250)),
        (90, 90, (180, 70)),
    ],
)
def test_totals_round_five_upward_once_the_bid_is_judged(level, trick_points, points):
    lines, _ = score_deal(Contract(0, level, "H"), trick_points, 4, None)
    assert points_of(lines, 4) == points * 2


def board_of(layout, dealer=3):
    return Board(COINCHE, dealer, lambda deal: layout, [0] * 4)


def throw_in(board):
    play(board, "pass, pass, pass, pass")


def slam_by_seat_0(board):
    while board.deal.turn != 0:
        board.apply("pass")
    play_out(play(board, "slam H").deal, through=board)


ALL_HEARTS = full_layout(COINCHE, "7H 8H 9H 10H JH QH KH AH")


def test_a_board_runs_to_2000_with_the_deal_moving_on():
    board = board_of(ALL_HEARTS)
    throw_in(board)
    for total in (520, 1040, 1560):
        slam_by_seat_0(board)
        assert (board.totals, board.scores) == ((total, 0, total, 0), None)
    slam_by_seat_0(board)
    assert (board.totals, board.scores) == ((2080, 0, 2080, 0), (1, -1, 1, -1))
    assert [deal.dealer for deal in board.finished] == [3, 0, 1, 2, 3]


@pytest.mark.parametrize(
    ("before", "level", "totals", "scores"),
    [
        pytest.param((1830, 1890), 80, (1990, 1990), None, id="1990 goes on"),
        pytest.param((1840, 0), 80, (2000, 100), (1, -1, 1, -1), id="2000 ends"),
        pytest.param((0, 1900), 80, (160, 2000), (-1, 1, -1, 1), id="defenders reach it"),
        pytest.param((1840, 1910), 80, (2000, 2010), (-1, 1, -1, 1), id="higher total wins"),
        pytest.param((1840, 1900), 80, (2000, 2000), (1, -1, 1, -1), id="tie, bid made"),
        pytest.param((1980, 1750), 90, (2000, 2000), (-1, 1, -1, 1), id="tie, bid failed"),
    ],
)
def test_the_end_of_a_board(before, level, totals, scores):
    board = board_of(layout_of_tricks(COINCHE, WINS_62_WITH_BELOTE))
    board.totals = before * 2
    play_tricks(play(board, bid(level)).deal, WINS_62_WITH_BELOTE, through=board)
    assert (board.totals, board.scores) == (totals * 2, scores)


@pytest.mark.parametrize(("first", "scores"), [(throw_in, (0, 0)), (slam_by_seat_0, (1, -1))])
def test_a_board_ends_after_100_deals(first, scores):
    board = board_of(ALL_HEARTS)
    first(board)
    for _ in range(98):
        throw_in(board)
    assert board.scores is None
    throw_in(board)
    assert board.scores == scores * 2


def test_equal_totals_at_the_cap_are_a_draw_whoever_won_the_last_deal():
    board = board_of(ALL_HEARTS)
    for _ in range(99):
        throw_in(board)
    board.totals = (0, 520, 0, 520)
    slam_by_seat_0(board)
    assert (board.totals, board.scores) == ((520,) * 4, (0, 0, 0, 0))
