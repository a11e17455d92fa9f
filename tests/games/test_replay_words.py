"""What a game gives a replay to say: why a board ended, its scores, and captions."""

import pytest

from arena.engine import Deal, GameError, check_game
from arena.engine.conformance.seeded_play import played_board
from arena.engine.deal import begin_deal
from arena.engine.scoring import in_words, points_of
from arena.games import DEFAULT_GAMES, GAMES
from arena.referee.board import after_forfeits
from arena_schnapsen import GAME as SCHNAPSEN
from arena_schnapsen import SchnapsenDeal
from tests.games.positions import full_layout, play, play_out
from tests.games.random_play import played_boards

NAMES = ["N", "E", "S", "W"]
FORFEITS = "A fault forfeits the board, for -1 at best, so the score of"
GAINS = "The opponents forfeit, so the score of"
THROWN_IN = "pass, pass, pass, pass"


def words_of(deal, counted, faulted=()):
    return in_words(deal.explain_end(counted, faulted), deal.game.sides, NAMES)


def last_deal_of_coinche(auction, number, totals, **house_rules):
    game = GAMES["coinche"].with_house_rules(house_rules)
    return play_out(play(begin_deal(game, 3, full_layout(game), number, totals * 2), auction))


@pytest.mark.parametrize("name", DEFAULT_GAMES)
def test_the_lines_add_up_to_the_scores(name):
    for board in played_boards(name):
        lines = board.deal.explain_end(board.scores)
        assert lines[0].text.startswith("The board ends because")
        assert points_of(lines, 4) == board.scores


def test_coch_says_which_count_decided():
    boards = played_boards("coch")
    level = ["first count is level" in words_of(board.deal, board.scores)[1] for board in boards]
    assert level == [board.totals[0] == 9.5 for board in boards]
    assert any(level)


def test_coinche_tells_its_three_endings_apart():
    assert words_of(last_deal_of_coinche(THROWN_IN, 99, (70, 70)), (0,) * 4) == [
        "The board ends because 100 deals is the most that it lasts.",
        "Both have 70, which is a draw: no points.",
    ]
    assert words_of(last_deal_of_coinche(THROWN_IN, 2, (0, 2100), deals=3), (-1, 1) * 2) == [
        "The board ends because it lasts only 3 deals.",
        "The higher total wins, 2100 against 0: -1 to N and S; 1 to E and W.",
    ]
    ours, theirs = last_deal_of_coinche("slam C", 0, (0, 0)).points[:2]
    tied = last_deal_of_coinche("slam C", 5, (600 - ours, 600 - theirs), target=600)
    assert words_of(tied, (-1, 1) * 2) == [
        "The board ends because a team has reached the target of 600.",
        "Both have 600, so the last deal's winners win: -1 to N and S; 1 to E and W.",
    ]


@pytest.mark.parametrize(
    ("faulted", "told"),
    [
        (
            [2],
            [f"{FORFEITS} N and S is -1 in place of 1.", f"{GAINS} E and W is 1 in place of -1."],
        ),
        ([1], [f"{FORFEITS} E and W is still -1."]),
        ([0, 1], [f"{FORFEITS} N and S is -1 in place of 1.", f"{FORFEITS} E and W is still -1."]),
    ],
)
def test_a_forfeit_is_told_for_each_side_that_it_touches(faulted, told):
    board = next(board for board in played_boards("coch") if board.scores[0] == 1)
    counted = after_forfeits(board.game, board.scores, faulted)
    assert words_of(board.deal, counted, faulted)[2:] == told


class NotesTheNextCard(SchnapsenDeal):
    def move_notes(self, seat, action):
        return [f"The {card} comes next" for card in self.stock[:1]]


class NotesOneText(SchnapsenDeal):
    def move_notes(self, seat, action):
        return "It moved"


class HasNoTitle(SchnapsenDeal):
    def phase_title(self):
        return None


@pytest.mark.parametrize(
    ("deal", "complaint"),
    [
        (NotesTheNextCard, "a card is leaked: a replay's caption tells seat"),
        (NotesOneText, "`move_notes` returns a text, and must return a list"),
        (HasNoTitle, "`phase_title` and `move_notes` give"),
    ],
)
def test_the_conformance_suite_checks_the_captions(deal, complaint):
    with pytest.raises(GameError, match=complaint):
        check_game(SCHNAPSEN._replace(new_deal=deal), boards=1)


class GivesOnlyScores(SchnapsenDeal):
    def board_scores(self, totals):
        return (5, -5) if self.number == 1 else None


class SaysNothing(SchnapsenDeal):
    board_score_lines = Deal.board_score_lines


def test_a_game_that_gives_no_reasons_is_given_none_that_are_false():
    board = played_board(SCHNAPSEN._replace(new_deal=GivesOnlyScores), 0)
    assert words_of(board.deal, board.scores) == [
        "The board ends after 2 deals, by the rules.",
        "They give the score: 5 to N; -5 to E.",
    ]
    board = played_board(SCHNAPSEN._replace(new_deal=SaysNothing), 0)
    assert board.scores == board.deal.points
    assert words_of(board.deal, board.scores)[0].endswith("it lasts only one deal.")
