"""A View, made from messages alone, agrees with the engine's true state."""

import json
from collections import Counter

import pytest

from arena.engine.board import Board
from arena.games import DEFAULT_GAMES, GAMES
from arena.games.cego import GAME as CEGO
from arena.games.coch import GAME as COCH
from arena.games.coinche import GAME as COINCHE
from arena.protocol.requests import RequestBuilder
from arena.sdk import Contract
from arena.sdk.loop import view_of
from arena.sdk.view import ViewBuilder
from tests.games.cego_positions import LADDER_HANDS, PASSED
from tests.games.knowledge import ever_shown, picked_up_by, played, unseen_cards
from tests.games.positions import full_layout, play
from tests.games.random_play import new_board, played_boards

every_game = pytest.mark.parametrize("name", DEFAULT_GAMES)


def wire(message):
    return json.loads(json.dumps(message))


def decisions(name):
    """Each view that four bots get over all the boards, with the board and the deal's record."""
    builders = [RequestBuilder(seat) for seat in range(4)]
    memories = [ViewBuilder(wire(builder.hello(GAMES[name], 0.5, 512))) for builder in builders]
    for number, finished in enumerate(played_boards(name)):
        board = new_board(name, number)
        for builder in builders:
            builder.follow(board)
        for record in finished.finished:
            for seat, action in record.moves():
                if len(board.deal.legal) > 1:
                    yield view_of(wire(builders[seat].act()), memories[seat]), board, record
                board.apply(action)


@every_game
def test_the_table_as_it_stands(name):
    seats = set()
    for view, board, record in decisions(name):
        deal, seat = board.deal, board.deal.turn
        seats.add(seat)
        assert (view.game, view.seat, view.move_seconds) == (name, seat, 0.5)
        assert view.seed == board.events[seat].body["seed"]
        assert view.partner == (None if name == "cego" else seat ^ 2)
        assert (view.phase, view.dealer, view.totals) == (deal.phase, deal.dealer, board.totals)
        assert (view.hand, view.legal) == (deal.hands[seat], list(deal.legal))
        assert (view.trick, view.tricks) == (deal.trick, deal.tricks)
        assert view.winning == (deal._winning if deal.trick else None)
        assert view.dealt == record.layout.hands[seat]
        assert view.pickup == (record.layout.blind if picked_up_by(deal) == seat else ())
    assert seats == {0, 1, 2, 3}


@every_game
def test_contract_and_trump(name):
    contracts = set()
    for view, board, _ in decisions(name):
        true = None if name == "coch" else board.deal.auction.contract
        assert view.contract == (true and Contract(**true._asdict()))
        assert view.trump == (true and true.trump if name == "coinche" else {"cego": "T"}.get(name))
        contracts.add(view.contract)
    assert None in contracts
    assert name == "coch" or len(contracts) > 20


@every_game
def test_unseen_is_exactly_what_the_seat_has_not_seen(name):
    met = Counter()
    for view, board, record in decisions(name):
        deal = board.deal
        hidden = [card for pile in unseen_cards(deal, record.layout, view.seat) for card in pile]
        assert view.unseen == GAMES[name].pack.sort(hidden)
        met["any"] += 1
        met["a held card's twin"] += bool(set(hidden) & set(view.hand))
        met["both twins"] += len(set(hidden)) < len(hidden)
        met["a pickup"] += bool(view.pickup)
        met["a shown card played"] += len(view.shown) < len(ever_shown(deal))
        met["a shown discard"] += bool(set(view.shown) & set(getattr(deal, "laid_away", ())))
        met["ultimo"] += view.shown == ("1T",) and view.contract.name == "ultimo"
    wanted = {
        "coch": ["a held card's twin", "both twins"],
        "coinche": ["any"],
        "cego": ["a pickup", "a shown card played", "a shown discard", "ultimo"],
    }
    assert min(met[kind] for kind in wanted[name]) >= 20, met


def test_cegos_shown_cards_and_face_down_moves():
    face_down = 0
    for view, board, _ in decisions("cego"):
        shown = set(ever_shown(board.deal))
        assert set(view.shown) == shown - {card for _, card in played(board.deal)}
        for overheard, (seat, action) in zip(view.moves, board.moves, strict=True):
            verb, _, card = action.partition(" ")
            hidden = bool(card) and seat != view.seat and card not in shown
            assert overheard == (seat, verb if hidden else action)
            face_down += hidden
    assert face_down > 100


def test_coinches_moves_and_announcements():
    heard = set()
    for view, board, record in decisions("coinche"):
        assert list(view.moves) == board.moves
        pair = {f"K{view.trump}", f"Q{view.trump}"}
        holders = [seat for seat, hand in enumerate(record.layout.hands) if pair <= set(hand)]
        seats = [seat for seat, card in played(board.deal) if card in pair and seat in holders]
        assert view.announcements == tuple(zip(seats, ("belote", "rebelote"), strict=False))
        heard.add(len(seats))
    assert heard == {0, 1, 2}


def request_after(game, hands, actions, dealer=3):
    board = play(Board(game, dealer, lambda deal: full_layout(game, *hands), [0] * 4), actions)
    builder = RequestBuilder(board.deal.turn)
    builder.follow(board)
    return wire(builder.act()), ViewBuilder(builder.hello(game, 1.0, 512))


def test_coinches_cards_rank_by_the_standing_bid():
    plain = view_of(*request_after(COINCHE, (), ""))
    assert (plain.value("JH"), plain.strength("JH"), plain.beats("JH", "AH")) == (2, 4, False)
    hearts = view_of(*request_after(COINCHE, (), "bid 80 H"))
    assert (hearts.value("JH"), hearts.strength("JH"), hearts.beats("JH", "AH")) == (20, 8, True)
    assert hearts.beats("7H", "AS")
    assert not hearts.beats("AD", "7S")


def test_the_first_twin_is_winning():
    view = view_of(*request_after(COCH, ("9F", "9F"), "9F, 9F"))
    assert (view.winning, view.value("9F"), view.strength("9F")) == ((0, "9F"), 0.5, 9)


def test_unknown_keys_and_events_are_ignored():
    request, memory = request_after(CEGO, LADDER_HANDS, f"{PASSED}, cego")
    request["weather"] = request["contract"]["weather"] = "fine"
    request["events"].append({"type": "weather"})
    view = view_of(request, memory)
    assert view.contract == Contract(0, name="cego")
    assert (len(view.moves), view.value("21T"), view.strength("1H")) == (5, 5, 4)
