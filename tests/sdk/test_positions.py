"""make_view."""

import json
import random
import re
import sys
from types import ModuleType

import pytest

from arena.games.location import VARIABLE
from arena.sdk import Contract, make_view
from tests.sdk.any_game import all_of, every_game, schnapsen_in_reach, some_views  # noqa: F401
from tests.sdk.replays import assert_fits
from tests.support.plug_ins import ladder_source

SPADES, HEARTS = "7S 8S 9S 10S JS QS KS AS", "7H 8H 9H 10H JH QH KH AH"
MIXED = ["7S 8S 9S 10S 7H 8H 9H 10H", "JS QS KS AS JH QH KH AH"]
AUCTION = "bid 80 C, decline, pass, pass, pass"


def circumstances(view):
    names = ("dealer", "totals", "deal_number", "seed")
    options = {key: value for key, value in view.options.items() if key == "deals"} or view.options
    return {"options": options, **{name: getattr(view, name) for name in names}}


@every_game
def test_a_whole_position_gives_the_view_that_a_bot_gets(game):
    for view in some_views(game, 40):
        sample = view.sample(random.Random(0))
        made = make_view(
            game, sample.dealt, sample.moves, blind=sample.blind, **circumstances(view)
        )
        expected = all_of(view) | {"face_up": json.loads(json.dumps(view.face_up))}
        assert all_of(made) == expected


@every_game
def test_the_other_hands_and_face_down_moves_are_filled_in(game):
    for view in some_views(game, 60):
        made = make_view(game, {view.seat: view.dealt}, view.moves, **circumstances(view))
        assert (made.moves, made.trick) == (view.moves, view.trick)
        if not view.pickup:
            assert (made.seat, made.hand, made.legal) == (view.seat, view.hand, view.legal)
        assert made.sample(random.Random(0)).legal == made.sample(random.Random(1)).legal


@pytest.mark.parametrize("game", ["coch", "coinche", "cego"])
def test_a_sample_of_a_position_fits_it(game):
    chance = random.Random(0)
    for view in some_views(game, 15):
        made = make_view(game, moves=[action for _, action in view.moves], dealer=view.dealer)
        assert_fits(made, made.sample(chance), chance)


@pytest.mark.parametrize(
    ("hands", "moves"),
    [
        ({1: "js qs ks as jh qh kh ah"}, "BID 80 c, Decline,pass,pass , pass, 7s"),
        ([None, "J♠, Q♠, K♠, A♠,  J♥ Q♥ K♥ A♥"], "bid 80♣\ndecline\npass\npass\npass\n7♠\n"),
        ([MIXED[0].split(), MIXED[1].lower().split()], [AUCTION, (0, "7s")]),
    ],
)
def test_cards_and_moves_are_read_as_people_type_them(hands, moves):
    view = make_view("coinche", hands, moves)
    assert (view.seat, view.hand, view.legal) == (1, MIXED[1].split(), MIXED[1].split()[:4])
    assert (view.contract, view.trick) == (Contract(0, 80, "C"), ((0, "7S"),))


def test_the_seed_chooses_what_is_filled_in_and_random_is_left_alone():
    state = random.getstate()
    hands = [make_view("cego", ["22T 21T ..."], seed=seed).hand for seed in (1, 1, 2)]
    assert hands[0] == hands[1] != hands[2]
    assert all(hand[-2:] == ["21T", "22T"] for hand in hands)
    assert random.getstate() == state


def test_a_stock_is_given_from_its_top_and_from_its_bottom():
    view = make_view("schnapsen", ["AS ...", "JS ..."], "AS JS", blind="KD QD ... 10H")
    assert (view.seat, view.pickup, view.trump, view.shown) == (0, ("KD",), "H", ("10H",))


def test_a_game_with_no_sampler_and_hands_that_grow(monkeypatch):
    module = ModuleType("arena_ladder")
    module.__file__ = "arena_ladder.py"
    exec(ladder_source(), vars(module))
    monkeypatch.setitem(sys.modules, "arena_ladder", module)
    monkeypatch.setenv(VARIABLE, "ladder arena_ladder:GAME arena_ladder arena_ladder.py")
    view = make_view("ladder", moves="bid 5, bid 0, bid 1, AS 7H", deal_number=2)
    assert (view.seat, len(view.hand), view.face_up["bids"]) == (2, 5, [5, 0, 1])
    with pytest.raises(ValueError, match="has no deal 9"):
        make_view("ladder", deal_number=9)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"hands": ["7S 1S ..."]}, "seat 0's hand has '1S', which is no card of Coinche"),
        ({"hands": [[7]]}, "seat 0's hand has 7, which is not text"),
        ({"hands": [SPADES, "as ..."]}, "AS is given 2 times, in seat 0's hand and seat 1's hand"),
        ({"hands": ["7S 8S"]}, "seat 0's hand needs 8 cards, but you gave 2: 7S 8S. Give them"),
        ({"hands": [f"{SPADES} AH"]}, "needs 8 cards, but you gave 9"),
        ({"hands": ["... 7S ..."]}, "has `...` more than once"),
        ({"hands": SPADES}, "hands must say whose cards these are"),
        ({"hands": {4: SPADES}}, "hands: Coinche has the seats 0 to 3, not 4"),
        ({"blind": "7S"}, "the stock needs 0 cards, but you gave 1: 7S"),
        ({"dealer": -1}, "dealer: Coinche has the seats 0 to 3, not -1"),
        ({"totals": (10, 20)}, "totals must be 4 numbers"),
        ({"totals": "1234"}, "totals must be 4 numbers"),
        ({"deal_number": -1}, "deal_number must be a whole number from 0"),
        ({"options": {"deal": 3}}, "Did you mean 'deals'"),
        ({"moves": [7]}, "move 0 is 7"),
        ({"moves": "bid 85 H"}, "move 0 ('bid 85 H') is impossible: seat 0 is to move, and has no"),
        ({"moves": "bid 80 H, pass"}, "has no such action. Its choices are: decline, coinche."),
        ({"moves": "pass pass"}, "Put commas between moves."),
        ({"moves": "pass, AH"}, "seat 1 is to move in the auction, where no card is played"),
        ({"moves": [(2, "pass")]}, "it is the turn of seat 0, and not of seat 2"),
        ({"moves": ["pass"] * 4}, "the deal ends with move 3 ('pass'), so no seat is to move"),
        ({"moves": ["pass"] * 5}, "move 4 ('pass') is impossible: the deal is over by then"),
        (
            {"hands": [SPADES], "moves": [AUCTION, "AH"]},
            "move 5 ('AH') is impossible: seat 0 is to move, and does not hold AH.",
        ),
        (
            {"hands": {2: HEARTS}, "moves": [AUCTION, "AH"]},
            "does not hold AH, which began in seat 2's hand",
        ),
        ({"moves": [AUCTION, "AH AH"]}, "does not hold AH, which was played at move 5"),
        (
            {"hands": MIXED, "moves": [AUCTION, "7S AH"]},
            "seat 1 holds it, but may not play it after 7S. Its choices are: JS, QS, KS, AS.",
        ),
        (
            {"hands": {1: "JS AH ..."}, "moves": [AUCTION, "7S AH"]},
            "move 6 ('AH') is impossible: seat 1 holds it, but may not play it after 7S",
        ),
        (
            {"moves": [AUCTION, "AS 7H 7S 8S", "KS 9S"]},
            "move 10 ('9S') is impossible: no way was found to fill in the cards so that seat 1 "
            "may make it and move 6 ('7H') is legal too.",
        ),
    ],
)
def test_an_impossible_position_names_the_card_or_move(given, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        make_view("coinche", **given)


def test_a_bid_that_the_hand_has_no_card_for_is_refused():
    with pytest.raises(ValueError, match=r"move 1 \('ultimo'\) is impossible: seat 1"):
        make_view("cego", ["1T ..."], "pass, ultimo")
