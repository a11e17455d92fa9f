import hashlib
import random
import re
from itertools import groupby
from pathlib import Path

import pytest

from arena.engine.board import Board
from arena.engine.keyed_random import KeyedRandom
from arena.games import DEFAULT_GAMES, GAMES
from arena.rl import ENCODING_VERSION, action_names, encode
from arena.rl.encoding import encoder_of
from tests.rl.boards import Wire, cautious_choice
from tests.support.seats import SEATS

MANUAL = Path(__file__).parents[2] / "docs/learning.md"


def blocks_after(game, hands, moves):
    """The non-zero numbers for the seat on turn, by block. Seat 0 is Eldest."""
    pack = GAMES[game].pack
    given = [hands.get(seat, "").split() for seat in SEATS]
    spare = list(pack.cards)
    for hand in given:
        for card in hand:
            spare.remove(card)
    order = []
    for hand in given:
        order += hand + [spare.pop(0) for _ in range(GAMES[game].hand_size - len(hand))]
    wire = Wire(Board(GAMES[game], 3, lambda deal: GAMES[game].lay_out(order + spare), SEATS))
    for move in moves.split(", "):
        wire.board.apply(move)
    blocks = {}
    numbers = encode(wire.view())["observation"]
    for (block, *place), number in zip(encoder_of(game).marks, numbers, strict=True):
        if number:
            blocks.setdefault(block, {})[place[0] if len(place) == 1 else tuple(place)] = number
    return blocks


def test_twins_are_counted_and_seats_start_from_the_viewers():
    hands = {0: "10F 1F", 1: "2F 2F 1J 1J", 2: "3F 4F", 3: "5J 5J 6J 6J 7J 7J 8J 8J 9J 9J"}
    blocks = blocks_after("coch", hands, "10F, 2F, 3F, 5J, 1F, 2F")  # Seat 2 is on turn.
    assert sum(blocks.pop("hand").values()) == 9
    unseen = blocks.pop("unseen")
    assert (unseen["1J"], unseen["5J"], "2F" in unseen, sum(unseen.values())) == (2, 1, False, 25)
    assert blocks == {
        "trick": {(2, "1F"): 1, (3, "2F"): 1},
        "played": {(2, "10F"): 1, (3, "2F"): 1, (0, "3F"): 1, (1, "5J"): 1},
        "taken": {(2, card): 1 for card in ("10F", "2F", "3F", "5J")},
        "renounced": {(1, "F"): 1},
        "leader": {2: 1},
        "winning": {3: 1},
        "dealer": {1: 1},
        "phase": {"play": 1},
    }


def test_coinches_auction_contract_and_belote():
    moves = "pass, bid 90 H, coinche, decline, decline, KH"  # Seat 1 is on turn.
    blocks = blocks_after("coinche", {0: "KH QH"}, moves)
    said = {(3, "pass"), (0, "bid 90 H"), (3, "coinche"), (0, "decline"), (2, "decline")}
    assert blocks["said"] == dict.fromkeys(said, 1)
    assert blocks["bidder"] == {0: 1}
    assert set(blocks["contract"]) == {("bid", 90), ("trump", "H"), ("multiplier", 2)}
    assert blocks["announced"] == {(3, "belote"): 1}


def test_totals_are_in_thousands_from_the_viewers_seat():
    wire = Wire(KeyedRandom(b"").board(GAMES["cego"], 0))
    wire.board.totals = wire.board.deal.totals = (-750, 0, 250, 500)
    wire.board.apply("pass")
    view = wire.view()
    expected = [-0.75, 0, 0.25, 0.5] * 2
    assert encode(view)["observation"][-4:].tolist() == expected[view.seat : view.seat + 4]


def test_only_cegos_declarer_sees_what_it_kept_and_laid_away():
    dealt = "7S 8S 9S 10S VS CS QS KS 4H 3H 2H"
    keeping = "pass, pass, pass, pass, cego, pass, pass, pass, stay, keep 7S"
    assert blocks_after("cego", {0: dealt}, keeping)["kept"] == {"7S": 1}

    exchanged = f"{keeping}, keep KS, discard 22T"
    declarer = blocks_after("cego", {0: dealt}, exchanged)
    assert set(declarer["kept"]) == {"7S", "KS"}
    assert set(declarer["laid_away"]) == {*dealt.split(), "22T"} - {"7S", "KS"}

    other = blocks_after("cego", {0: dealt}, f"{exchanged}, 7S")
    assert other.keys().isdisjoint({"kept", "laid_away", "shown"})
    assert {"KS", "8S", "22T"} <= other["unseen"].keys()
    assert other == blocks_after("cego", {0: dealt}, f"{keeping}, keep QS, discard 21T, 7S")


def test_a_shown_card_is_seen_by_the_others():
    blocks = blocks_after("cego", {0: "1T 7S"}, "ultimo, 7S")
    assert blocks["shown"] == {"1T": 1}
    assert "1T" not in blocks["unseen"]


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_the_action_table_has_all_that_an_auction_offers_and_no_more(game):
    chance, offered = random.Random(0), set()
    for number in range(150):
        deal = KeyedRandom(b"").board(GAMES[game], number).deal
        while deal.phase == "auction" and deal.legal:
            offered.update(deal.legal)
            deal.apply(cautious_choice(deal.legal, chance))
    cards = {*GAMES[game].pack.cards}
    names = action_names(game)
    assert len(set(names)) == len(names)
    assert offered == {name for name in names if name.split()[-1] not in cards}


@pytest.mark.parametrize(("column", "game"), list(enumerate(DEFAULT_GAMES)))
def test_the_manual_gives_each_blocks_place(column, game):
    rows = re.findall(
        r"^\| `(\w+)` \|.*\| ([\d:]*) ?\| ([\d:]*) ?\| ([\d:]*) ?\|$", MANUAL.read_text(), re.M
    )
    places = {}
    for block, marks in groupby(enumerate(encoder_of(game).marks), lambda mark: mark[1][0]):
        positions = [position for position, _ in marks]
        places[block] = f"{positions[0]}:{positions[-1] + 1}"
    assert {block: spans[column] for block, *spans in rows if spans[column]} == places


@pytest.mark.parametrize(
    ("game", "digest"),
    [("coch", "1eff61117adf"), ("coinche", "bad569bbf905"), ("cego", "fb98f43d3cf1")],
)
def test_version_1_never_changes(game, digest):
    """People's trained weights depend on every one of these numbers."""
    whole = hashlib.sha256(repr((action_names(game), encoder_of(game).marks)).encode())
    wire, keyed = Wire(KeyedRandom(b"version").board(GAMES[game], 0)), KeyedRandom(b"choices")
    for number, view in enumerate(wire.decisions()):
        for numbers in encode(view).values():
            whole.update(numbers.astype("<f4").tobytes())
        wire.board.apply(view.legal[keyed.number(number) % 2])
    assert (ENCODING_VERSION, whole.hexdigest()[:12]) == (1, digest)
