"""The frames that a replay's page draws."""

from arena.engine.conformance.seeded_play import KEYED
from arena.games import GAMES
from arena.games.coch.deal import CochDeal
from arena.referee.board import play_board
from arena.web.pages.replay_frames import Narrator, frames_of


class Passive:
    def join(self, board):
        pass

    def choose(self, board):
        return board.deal.legal[0]


class ShowsTwinsAndOneOfTwins(CochDeal):
    def __init__(self, context):
        super().__init__(context)
        self.shown = ("1F", "1F", "2F")


def test_a_shown_card_does_not_turn_up_its_hidden_twin():
    game = GAMES["coch"]._replace(new_deal=ShowsTwinsAndOneOfTwins)
    board = KEYED.board(game, 0)
    record = play_board(board, [Passive()] * 4)
    assert frames_of(board, record, Narrator(game, "NESW"))[0]["shown"] == ["1F", "1F"]
