"""Positions in which the heuristic bot has one plainly right choice."""

import pytest

from tests.agents.tables import BOTS, position

act = BOTS["heuristic"]

COCH_HAND = "1J 6J 9J 10J 1F 1F 2F 2F 3F 3F"


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        pytest.param("2J, 10J, 3J", "6J", id="feeds its partner"),
        pytest.param("10J, 2J, 3J", "1J", id="starves an opponent"),
        pytest.param("7J, 5J, 8J", "9J", id="wins points as cheaply as it can"),
    ],
)
def test_last_to_a_coch_trick(moves, expected):
    hands = dict(enumerate(moves.split(", "))) | {3: COCH_HAND}
    assert act(position("coch", hands, moves)) == expected


COINCHE_STRONG = "JH 9H AH 7H AS 7S 8D 7C"
COINCHE_WEAK = "7S 8S 7H 8H 7D QD 8C KC"
HEARTS_BY_ELDEST = "bid 80 H, decline, pass, pass, pass"


def test_coinche_bids_its_best_suit():
    verb, _, suit = act(position("coinche", {0: COINCHE_STRONG})).split()
    assert (verb, suit) == ("bid", "H")


def test_coinche_passes_a_weak_hand():
    assert act(position("coinche", {0: COINCHE_WEAK})) == "pass"


def test_coinche_raises_its_partner_with_a_hand_that_would_not_open():
    hand = "JH 7H AS 7S AD 7D 8C 7C"
    raised = act(position("coinche", {2: hand}, "bid 80 H, decline, pass"))
    assert raised.startswith("bid")
    assert raised.endswith("H")


@pytest.mark.parametrize(
    ("hand", "expected"), [(COINCHE_STRONG, "coinche"), (COINCHE_WEAK, "decline")]
)
def test_coinche_doubles_only_with_their_trumps(hand, expected):
    assert act(position("coinche", {3: hand}, "bid 100 H")) == expected


def test_coinche_redoubles_a_safe_bid():
    assert act(position("coinche", {0: COINCHE_STRONG}, "bid 80 H, coinche")) == "surcoinche"


def test_coinche_bids_a_slam_with_nothing_but_winners():
    assert act(position("coinche", {0: "JH 9H AH 10H 7H AS 10S AD"})) == "slam H"


def test_coinche_draws_trumps_as_taker():
    assert act(position("coinche", {0: COINCHE_STRONG}, HEARTS_BY_ELDEST)) == "JH"


def test_coinche_stops_drawing_once_only_its_partner_has_trumps():
    hands = {0: COINCHE_STRONG, 1: "8S", 2: "8H QH KH 10H", 3: "8C"}
    view = position("coinche", hands, f"{HEARTS_BY_ELDEST}, JH, 8S, 8H, 8C")
    assert act(view) == "AS"


CEGO_RICH = "22T 18T KS QS KH QH KD CD QC 7C 8C"
CEGO_POOR = "2T 7S 8S 9S 4H 3H 4D 3D 7C 8C 9C"
ALL_PASS = "pass, pass, pass, pass"


@pytest.mark.parametrize(
    ("hand", "expected"),
    [
        ("22T 21T 19T 17T 12T 9T 6T 4T KS 7S KH", "solo"),
        ("22T 21T 20T 19T 17T 12T 9T 6T 4T 1T KS", "ultimo"),
        (CEGO_POOR, "pass"),
    ],
)
def test_cego_first_round(hand, expected):
    assert act(position("cego", {0: hand})) == expected


def test_cego_challenges_with_points_to_lay_away():
    assert act(position("cego", {1: CEGO_RICH}, f"{ALL_PASS}, cego")) == "just-one"


def test_cego_keeps_its_high_trumps():
    auction = f"{ALL_PASS}, cego, pass, pass, pass, stay"
    assert act(position("cego", {0: CEGO_RICH}, auction)) == "keep 22T"
    assert act(position("cego", {0: CEGO_RICH}, f"{auction}, keep 22T")) == "keep 18T"


def test_cego_escapes_a_forced_bid_with_a_poor_hand():
    view = position("cego", {0: CEGO_POOR}, f"{ALL_PASS}, cego, pass, pass, pass")
    assert act(view) in ("beggars-play", "careless-beggars", "bitter-end")


@pytest.mark.parametrize(("trick", "expected"), [("8S, KS, 9S", "QS"), ("KS, 8S, 9S", "7S")])
def test_cego_gives_points_to_a_defender_and_not_to_the_declarer(trick, expected):
    hands = dict(enumerate(trick.split(", "))) | {3: "7S QS"}
    assert act(position("cego", hands, f"solo, pass, pass, pass, {trick}")) == expected


def test_cego_stays_just_under_a_beggar():
    hands = {0: "10S VS CS QS", 1: "7S 9S KS 2T 3T 4T 5T 6T 7T 8T 9T"}
    assert act(position("cego", hands, f"{ALL_PASS}, beggar, 10S")) == "9S"
