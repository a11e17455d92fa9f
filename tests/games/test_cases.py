"""The engines agree with deals recorded by other implementations."""

import json
from pathlib import Path

import pytest

from arena.engine.deal import begin_deal
from arena.games import GAMES
from arena.games.cego import GAME as CEGO
from arena.games.cego.cards import pile_worth
from arena.games.coinche import GAME as COINCHE
from tests.games.positions import play, sorted_layout

CASES = Path(__file__).resolve().parents[3] / "shared" / "cases"

pytestmark = pytest.mark.outside_files


def cases(name, count):
    if not CASES.is_dir():
        pytest.skip("the recorded deals are not in ../shared/cases")
    lines = (CASES / f"{name}.jsonl").read_text().splitlines()
    assert len(lines) >= count
    return [(f"{name}.jsonl:{number}", json.loads(line)) for number, line in enumerate(lines, 1)]


def begin(game, case, dealer):
    return begin_deal(game, dealer, sorted_layout(game, case["hands"], case.get("cego", ())))


def follow(deal, case, where):
    for number, move in enumerate(case["moves"]):
        expected = (move["seat"], set(move["legal"]))
        assert (deal.turn, set(deal.legal)) == expected, f"{where}, move {number}"
        deal.apply(move["action"])
    assert deal.points is not None, where


@pytest.mark.parametrize(("name", "count"), [("coch", 28), ("coinche", 90), ("cego", 145)])
def test_whole_deals(name, count):
    for where, case in cases(name, count):
        deal = begin(GAMES[name], case, case["dealer"])
        follow(deal, case, where)
        assert list(deal.points) == case["points"], where
        assert getattr(deal, "winning_team", None) == case.get("winning_team"), where


def test_outside_coinche_play():
    for where, case in cases("outside-coinche-play", 200):
        deal = begin(COINCHE, case, case["dealer"])
        play(deal, f"bid 80 {case['trump']}, decline, pass, pass, pass")
        follow(deal, case, where)
        piles = [deal.pile(0, 2), deal.pile(1, 3)]
        card_points = [sum(deal.order.value[card] for card in pile) for pile in piles]
        assert card_points == case["card_points"], where


def test_outside_cego_play():
    for where, case in cases("outside-cego-play", 150):
        deal = play(begin(CEGO, case, (case["declarer"] - 1) % 4), "solo, pass, pass, pass")
        follow(deal, case, where)
        assert [trick.winner for trick in deal.tricks] == case["trick_winners"], where


def test_outside_cego_piles():
    for where, case in cases("outside-cego-piles", 183):
        assert pile_worth(case["pile"]) == case["worth"], where
