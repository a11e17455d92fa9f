"""The shape of the referee's messages, their ids, and the events that they carry."""

import json

import pytest

from arena.engine.board import Board
from arena.engine.events import seen_by
from arena.games import DEFAULT_GAMES, GAMES
from arena.games.cego import GAME as CEGO
from arena.games.coch import GAME as COCH
from arena.games.coinche import GAME as COINCHE
from arena.protocol.requests import RequestBuilder
from tests.games.cego_positions import LADDER_HANDS, PASSED, TOP_TEN
from tests.games.positions import full_layout, move, play, play_out
from tests.games.random_play import new_board, played_boards

SEEDS = [10, 11, 12, 13]


def wire(message):
    return json.loads(json.dumps(message))


def seated(seat, game, *hands, dealer=3):
    board = Board(game, dealer, lambda deal: full_layout(game, *hands), SEEDS)
    builder = RequestBuilder(seat)
    builder.follow(board)
    return board, builder


def test_hello():
    assert RequestBuilder(2).hello(GAMES["coinche"], 1.5, 256) == {
        "type": "hello",
        "protocol": 1,
        "game": "coinche",
        "seat": 2,
        "move_seconds": 1.5,
        "memory_mb": 256,
    }


def test_bye_before_any_board():
    assert RequestBuilder(0).bye() == {"type": "bye", "events": []}


def test_a_coch_request():
    hand = "9F 9F 10F 1J 2J 3J 4J 5J 6J 10J"
    board, builder = seated(1, COCH, "5F", hand)
    board.apply("5F")
    assert wire(builder.act()) == {
        "type": "act",
        "id": 1,
        "phase": "play",
        "hand": hand.split(),
        "legal": ["9F", "10F"],
        "trick": [[0, "5F"]],
        "dealer": 3,
        "totals": [0, 0, 0, 0],
        "contract": None,
        "events": [
            {"type": "board", "seed": 11},
            {"type": "deal", "dealer": 3, "hand": hand.split()},
            move(0, "5F"),
        ],
    }


def test_a_coinche_request_lists_cards_in_one_order_whatever_the_trump():
    board, builder = seated(1, COINCHE, "7H", "AC JH 9H AH 10H 7S AS 8D")
    play(board, "bid 90 H, coinche, decline, decline, 7H")
    request = wire(builder.act())
    assert request["hand"] == ["7S", "AS", "9H", "10H", "JH", "AH", "8D", "AC"]
    assert request["legal"] == ["9H", "10H", "JH", "AH"]
    assert request["contract"] == {"seat": 0, "bid": 90, "trump": "H", "multiplier": 2}
    assert "shown" not in request


def test_a_cego_declarers_requests():
    board, builder = seated(0, CEGO, *LADDER_HANDS, dealer=1)
    play(board, "pass, pass")
    request = wire(builder.act())
    assert (request["phase"], request["contract"], request["shown"]) == ("auction", None, [])

    play(board, "pass, pass, cego, pass, just-one, hold, one-pip, pass, pass")
    request = wire(builder.act())
    assert (request["phase"], request["hand"]) == ("exchange", LADDER_HANDS[0].split())
    assert request["contract"] == {"seat": 0, "name": "one-pip", "against_solo": False}

    board.apply("keep 4H")
    request = wire(builder.act())
    assert (request["phase"], request["hand"]) == ("play", ["4H", *TOP_TEN.split()])
    assert (request["shown"], request["legal"]) == (["4H"], ["4H"])
    assert request["events"] == [move(0, "keep 4H"), {"type": "pickup", "cards": TOP_TEN.split()}]


def test_an_unshown_keep_reaches_others_as_the_bare_word():
    board, builder = seated(1, CEGO, *LADDER_HANDS)
    play(board, f"{PASSED}, cego, pass, pass, pass, stay, keep 7S, keep 8S, discard 8S, 7S")
    expected = [move(0, action) for action in ("stay", "keep", "keep", "discard", "7S")]
    assert builder.act()["events"][-5:] == expected


def test_a_new_deal_brings_the_points_and_the_totals():
    board, builder = seated(1, COINCHE, "7H 8H 9H 10H JH QH KH AH")
    play_out(play(board, "slam H").deal, through=board)
    request = wire(builder.act())
    assert request["events"][-3:] == [
        {"type": "trick", "winner": 0},
        {"type": "points", "points": [520, 0, 520, 0]},
        {"type": "deal", "dealer": 0, "hand": request["hand"]},
    ]
    assert (request["totals"], request["dealer"]) == ([520, 0, 520, 0], 0)
    assert (request["phase"], request["contract"], request["trick"]) == ("auction", None, [])


def test_a_request_is_not_changed_by_later_moves():
    board, builder = seated(0, COCH)
    request = builder.act()
    before = json.dumps(request)
    play_out(board.deal, through=board)
    builder.bye()
    assert json.dumps(request) == before


def test_a_seat_is_never_asked_out_of_turn():
    _, builder = seated(1, COCH)
    with pytest.raises(AssertionError, match="another seat"):
        builder.act()


@pytest.mark.parametrize("seat", range(4))
@pytest.mark.parametrize("name", DEFAULT_GAMES)
def test_over_several_boards_ids_count_up_and_each_event_is_told_once(name, seat):
    builder, messages, expected = RequestBuilder(seat), [], []
    for number, finished in enumerate(played_boards(name)[:3]):
        board = new_board(name, number)
        builder.follow(board)
        for mover, action in (made for deal in finished.finished for made in deal.moves()):
            # The second board passes with no request, so its events must wait for the third.
            if mover == seat and len(board.deal.legal) > 1 and number != 1:
                messages.append(wire(builder.act()))
            board.apply(action)
        expected += wire(seen_by(seat, board.events))
    assert [message["id"] for message in messages] == list(range(1, len(messages) + 1))

    bye = wire(builder.bye())
    assert bye["events"][-2:] == [
        {"type": "points", "points": list(finished.finished[-1].points)},
        {"type": "scores", "scores": list(finished.scores)},
    ]
    told = [event for message in (*messages, bye) for event in message["events"]]
    assert told == expected
    assert sum(event["type"] == "board" for event in told) == 3
