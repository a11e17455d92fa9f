"""Modes, suits in play, the Excuse and the other means that the classics do not use."""

import pytest

from arena.engine import GameError, check_game
from arena.sdk import make_view, play_deal
from arena_classics import bridge
from tests.plug_ins.odd_games import GAMES, ForTricks, game

SOLOIST = GAMES["soloist"]


@pytest.mark.parametrize("name", GAMES)
def test_an_odd_game_passes_the_conformance_suite_with_its_samples(name):
    check_game(GAMES[name], boards=3)


def test_a_bot_is_told_the_mode_and_works_out_its_order():
    def view_in(mode):
        moves = f"drop 7D 8D, {mode}, JC"
        return make_view(SOLOIST, {0: "7D 8D JC ...", 1: "JD AC 7H 8H 9H QH KH AH 7S 8S"}, moves)

    grand, null, clubs = map(view_in, ("grand", "null", "suit C"))
    assert (grand.mode, grand.trump, grand.legal) == ("grand", "J", ["JD"])
    assert (null.mode, null.trump, null.legal) == ("null", None, ["AC"])
    assert (clubs.mode, clubs.trump, clubs.legal) == (None, "C", ["JD", "AC"])
    assert [view.beats("JD", "AC") for view in (grand, null, clubs)] == [True, False, True]


def test_a_playout_names_the_longest_suit_and_otherwise_passes():
    for suit in "HC":
        hand = [rank + suit for rank in ("7", "8", "9", "Q", "K", "10", "A")]
        view = make_view(SOLOIST, {0: ["7D", "8D", *hand, "..."]}, "drop 7D 8D")
        assert view.sample().playout_call() == f"suit {suit}"
    assert make_view(bridge.GAME).sample().playout_call() == "pass"


def test_a_game_with_no_modes_keeps_its_own_key_of_that_name():
    class Moody(ForTricks):
        mode = chooser = "its own"

        def face_up(self):
            return {"mode": self.mode + self.chooser}

    moody = game("moody", Moody, 2, 3)
    check_game(moody, boards=2)
    assert make_view(moody).mode is None


def test_a_led_excuse_does_not_win():
    hands = {0: "0E 7D 8D 9D ...", 1: "7H ...", 2: "8H ..."}
    deal = play_deal(GAMES["tarot"], hands, "take, drop 7D, drop 8D, drop 9D, 0E 7H 8H")
    assert deal.tricks[0].winner == 2


class EndsAtAnAce(ForTricks):
    def after_card(self):
        if self.trick[-1][1][0] == "A":
            self.finish()


def test_a_card_can_end_the_deal_within_a_trick():
    ending = game("ending", EndsAtAnAce, 3, 4)
    deal = play_deal(ending, moves="7H AH")
    assert (deal.points, deal.legal, deal.moves()) == ((0, 0, 0), (), [(0, "7H"), (1, "AH")])
    check_game(ending, boards=3)


class DropsOut(ForTricks):
    def legal_actions(self, hand):
        may_leave = len(self.tricks) == 1 and not self.trick and self.turn == self.tricks[0].winner
        return [*super().legal_actions(hand), *["leave"] * may_leave]

    def act(self, action):
        self.sit_out(self.turn)


def test_a_seat_can_leave_between_two_tricks():
    leaving, moves = game("leaving", DropsOut, 3, 3), ["7H", "AH", "8H", "leave", "7S", "8S", "9C"]
    deal = play_deal(leaving, moves=moves)
    assert deal.moves() == list(zip([0, 1, 2, 1, 2, 0, 0], moves, strict=True))
    check_game(leaving, boards=6)


class HidesDummy(bridge.BridgeDeal):
    def after_card(self):
        pass


class HandsOverToAnOpponent(bridge.BridgeDeal):
    def hand_over(self, seat, chooser):
        super().hand_over(seat, (chooser + 1) % 4)


class SitsOutInATrick(bridge.BridgeDeal):
    def after_card(self):
        self.sit_out(0)


class NamesAnUnknownMode(bridge.BridgeDeal):
    def set_trump(self, suit):
        self.set_mode("misere")


class AlwaysDoublesInPlayouts(bridge.BridgeDeal):
    def playout_call(self):
        return "double"


@pytest.mark.parametrize(
    ("deal", "complaint"),
    [
        (AlwaysDoublesInPlayouts, "`playout_call` gives 'double', which is not legal"),
        (HidesDummy, "a card is leaked: the key 'legal'"),
        (HandsOverToAnOpponent, "choose for another side's seat"),
        (SitsOutInATrick, "must be called between tricks"),
        (NamesAnUnknownMode, "'misere', which is not in the game's `modes`"),
    ],
)
def test_a_mistake_is_named(deal, complaint):
    with pytest.raises(GameError, match=complaint):
        check_game(bridge.GAME._replace(new_deal=deal))
