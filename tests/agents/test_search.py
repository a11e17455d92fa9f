"""The search bot: legal everywhere, repeatable, and right where only a search would be."""

import random
import tomllib
from importlib import import_module

import pytest

from arena.bundled import bundled_bots, bundled_tournaments
from arena.games import DEFAULT_GAMES, GAMES
from arena.games.cego.contracts import CONTRACTS
from arena.sdk import play_table
from tests.agents.tables import BOTS, position
from tests.games.random_play import played_deals
from tests.sdk.replays import board_of, view_on

act = BOTS["search"]


@pytest.fixture
def hasty(monkeypatch):
    """Two samples a decision reach all the same code."""
    race = import_module("race")
    monkeypatch.setattr(race, "MOST_SAMPLES", 2)


def kind_of(view):
    contract = view.contract
    role = contract and (contract.name, contract.multiplier, contract.seat == view.seat)
    return view.phase, role, view.legal[0] if view.phase == "auction" else len(view.trick)


@pytest.mark.parametrize("name", DEFAULT_GAMES)
def test_every_kind_of_decision_gets_a_legal_action(name, hasty):
    views = {}
    for record in played_deals(name)[:120]:
        board = board_of(name, record.dealer, record.layout)
        for _, action in record.moves():
            if len(board.deal.legal) > 1 and len(board.deal.tricks) < 2:
                view = view_on(board)
                views[kind_of(view)] = view
            board.apply(action)
    assert [view for view in views.values() if act(view) not in view.legal] == []
    assert {phase for phase, _, _ in views} == set(GAMES[name].phases)
    if name == "cego":
        assert {role[0] for phase, role, _ in views if phase == "play"} == set(CONTRACTS)


def test_its_play_can_be_repeated(hasty):
    def actions(seed):
        chosen = []
        random.seed(seed)
        play_table("coch", [lambda view: chosen.append(act(view)) or chosen[-1]] * 4)
        return chosen

    assert actions(1) == actions(2)


@pytest.mark.parametrize(
    ("game", "hands", "moves", "expected"),
    [
        pytest.param("coinche", {0: "JH 9H AH 10H KH QH AS AD"}, "", "slam H", id="a sure slam"),
        pytest.param("coinche", {0: "7S 8S 7H 8H 7D 8D 7C 8C"}, "", "pass", id="no cards"),
        pytest.param(
            "coinche", {3: "JH 9H AH 10H AS AD AC 7C"}, "bid 140 H", "coinche", id="their trumps"
        ),
        pytest.param(
            "cego",
            {0: "13T 14T 15T 16T 17T 18T 19T 20T 21T 22T 1T"},
            "",
            "ultimo",
            id="all the top trumps",
        ),
        pytest.param(
            "coch",
            {0: "7J", 1: "5J", 2: "8J", 3: "1J 9J 1F 1F 2F 2F 3F 3F 4F 4F"},
            "7J, 5J, 8J",
            "9J",
            id="a rich trick",
        ),
    ],
)
def test_a_plain_choice(game, hands, moves, expected):
    assert act(position(game, hands, moves)) == expected


def test_in_a_bitter_end_it_sheds_a_high_trump_even_when_its_few_samples_tie(hasty):
    view = position(
        "cego",
        {
            0: "VH 4D 3D 1D 10C 4T 10T 16T 17T 18T 19T",
            1: "8S QS 4H 3H 2H 1H CD 5T 9T 13T 22T",
            2: "VS CH QH VD QD KD 7T 8T 12T 14T 15T",
            3: "9S 10S KH 7C 9C VC QC 1T 2T 3T 21T",
        },
        "pass, pass, pass, pass, cego, pass, pass, pass, bitter-end, 4T, 22T, 15T, 21T, "
        "13T, 14T, 3T, 10T, 12T, 2T, 16T, 9T, 10C, 5T, 8T, QC, 7T, 1T, 17T, QS, 18T, CD, KD, KH",
    )
    random.seed(1)
    assert [act(view) for _ in range(20)].count("19T") >= 14


def test_the_championship_enters_every_bundled_bot_on_secret_deals():
    file = tomllib.loads(bundled_tournaments()["championship"].read_text())
    assert sorted(file["bots"]) == sorted(bundled_bots())
    assert "seed" not in file
