"""The four games of examples/classics keep to their rule sheets."""

import ast
from collections import Counter

import pytest

import arena.engine
from arena.engine import check_game
from arena.sdk import make_view, play_deal, play_table
from arena_classics import bridge, euchre, hearts, oh_hell
from tests.games.test_cases import cases
from tests.support.plug_ins import CLASSICS

GAMES = {module.GAME.name: module.GAME for module in (hearts, euchre, oh_hell, bridge)}
every_game = pytest.mark.parametrize("name", GAMES)


@every_game
@pytest.mark.parametrize("boards", [2, pytest.param(40, marks=pytest.mark.slow)])
def test_it_passes_the_conformance_suite(name, boards):
    check_game(GAMES[name], boards=boards)


def test_the_games_import_public_names_alone():
    for file in CLASSICS.glob("*/*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("arena"):
                assert node.module == "arena.engine"
                assert {name.name for name in node.names} <= {*arena.engine.__all__}
            assert not (isinstance(node, ast.Attribute) and node.attr[:1] == "_" != node.attr[1])


def setting_of(case):
    """The arguments of `play_deal` that give a recorded deal's undealt cards and its number."""
    if "pass_direction" in case:
        return {"deal_number": ["left", "right", "across", "none"].index(case["pass_direction"])}
    if "vulnerable" in case:
        return {"deal_number": case["vulnerable"][0] + 2 * case["vulnerable"][1]}
    return {"blind": [case.get("upcard") or case["trump_card"], "..."]}


@pytest.mark.outside_files
@every_game
def test_it_agrees_with_the_outside_deals(name):
    for where, case in cases(f"outside-{name}", 80):
        deal = play_deal(GAMES[name], case["hands"], dealer=case["dealer"], **setting_of(case))
        for move in case["moves"]:
            due = (move["seat"], move.get("hand_of", move["seat"]), sorted(move["legal"]))
            assert (deal.asked_seat, deal.turn, sorted(deal.legal)) == due, where
            deal.apply(move["action"])
        assert list(deal.points) == case["points"], where


def first_views(game, **options):
    """Seat 0's first view of each deal of a board."""
    views = {}

    def act(view):
        views.setdefault(view.deal_number, view)
        return view.legal[0]

    play_table(game, [act] * len(game.seats), options=options)
    return [*views.values()]


def test_passes_vulnerability_and_hand_sizes_rotate_over_a_board():
    passes = [view.face_up["pass"] for view in first_views(hearts.GAME, deals=5)]
    assert passes == ["left", "right", "across", "none", "left"]
    sizes = [len(view.dealt) for view in first_views(oh_hell.GAME)]
    assert sizes == [7, 6, 5, 4, 3, 2, 1, 2, 3, 4, 5, 6, 7]
    views = first_views(bridge.GAME, deals=16)
    vulnerable = [tuple(view.face_up["vulnerable"]) for view in views]
    assert vulnerable[:5] == [(), (0, 2), (1, 3), (0, 1, 2, 3), (0, 2)]
    assert len(Counter(zip((view.dealer for view in views), vulnerable, strict=True))) == 16


def whole(suit):
    return [rank + suit for rank in bridge.RANKS]


def test_hearts_lets_a_hand_of_nothing_but_points_discard_one_at_once():
    hand = [*whole("H")[1:], "QS"]
    deal = play_deal(hearts.GAME, {0: "2C ...", 1: hand}, "2C", deal_number=3)
    assert sorted(deal.legal) == sorted(hand)
    deal = play_deal(hearts.GAME, {0: "2C ...", 1: [*hand[1:], "2D"]}, "2C", deal_number=3)
    assert deal.legal == ["2D"]


def test_hearts_gives_the_moon_everything():
    deal = play_deal(hearts.GAME, [*map(whole, "CDSH")], deal_number=3)
    while deal.legal:
        deal.apply(deal.legal[0])
    assert deal.points == (26, 0, 0, 0)


@pytest.mark.parametrize(
    ("calls", "number", "points"),
    [
        ("bid 7 S", 0, 1510),
        ("bid 6 S", 1, 1460),
        ("bid 7 S, double, redouble", 3, 2940),
        ("bid 1 S, double", 2, 760),
        ("bid 7 NT, double, redouble", 1, -7600),
    ],
)
def test_bridge_scores_slams_and_the_worst_loss(calls, number, points):
    moves = f"{calls}, pass, pass, pass"
    deal = play_deal(bridge.GAME, [*map(whole, "SHDC")], moves, dealer=0, deal_number=number)
    while deal.legal:
        deal.apply(deal.legal[0])
    assert deal.points == (points, -points) * 2


def test_the_declarer_is_asked_for_dummy_and_the_lead_is_made_blind():
    def view_after(moves):
        auction = "bid 1 S, pass, pass, pass"
        return make_view(bridge.GAME, [*map(whole, "SHDC")], [auction, *moves], dealer=0)

    assert (view_after([]).seat, view_after([]).shown) == (1, ())
    view = view_after(["2H"])
    assert (view.seat, view.hand_of, view.hand) == (0, 2, whole("S"))
    assert view.legal == list(view.shown) == whole("D")
    for seat in (0, 2):
        view = view_after(["2H", (seat, "2D"), "2C"])
        assert (view.seat, view.hand_of) == (0, 0)
        assert view.trick == ((1, "2H"), (2, "2D"), (3, "2C"))
    sample = view_after(["2H"]).sample()
    assert (sample.turn, sample.view().seat, sample.hands[2]) == (2, 0, whole("D"))


def test_the_left_bower_is_a_trump_and_a_lone_makers_partner_sits_out():
    hands = {0: "9C ...", 1: "JD AH 9D 9S 10S", 2: "KH 10D QD JS QS", 3: "10H KD AD KS AS"}
    calls = "pass, pass, pass, pass, pass, pass, call H, alone"
    view = make_view(euchre.GAME, hands, calls, blind="AC ...")
    assert (view.seat, tuple(view.face_up["sitting_out"])) == (1, (0,))
    assert (view.suit("JD"), view.beats("JD", "AH"), view.beats("JD", "JH")) == ("H", True, False)
    deal = play_deal(euchre.GAME, hands, f"{calls}, JD", blind="AC ...")
    assert deal.legal == ["KH"]
    deal = play_deal(euchre.GAME, hands, f"{calls}, JD KH 10H, 9D 10D KD", blind="AC ...")
    assert ([trick.winner for trick in deal.tricks], deal.turn) == ([1, 3], 3)
    deal.apply("AD")
    assert deal.turn == 1


def test_a_deal_that_is_over_has_points_but_no_view():
    moves = "pass, pass, pass, pass"
    assert play_deal(bridge.GAME, moves=moves).points == (0, 0, 0, 0)
    with pytest.raises(ValueError, match="no seat is to move"):
        make_view(bridge.GAME, moves=moves)
    with pytest.raises(ValueError, match="the deal is over by then"):
        play_deal(bridge.GAME, moves=f"{moves}, pass")
