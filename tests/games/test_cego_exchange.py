"""What the declarer keeps, picks up and discards, and who sees it."""

import pytest

from arena.games.cego import GAME as CEGO
from tests.games.cego_positions import LADDER_HANDS, PASSED, TOP_TEN, UNRAISED, on_the_ladder
from tests.games.positions import full_deal, move, play, views

HAND = "7S 8S KS 4H VH 4D 3D QD KC 1T 2T"
NO_TRUMPS = "VS CS QS 3H 2H 1H 2D 1D 8C 9C"
SOME_TRUMPS = "VS CS QS 3H 2H 1H 2D 5T 10T 21T"


def exchange(name, actions="", blind=SOME_TRUMPS):
    return play(on_the_ladder(name, hands=(HAND, "", "9S 10S 7C"), blind=blind), actions)


@pytest.mark.parametrize(
    ("name", "actions", "verb", "cards"),
    [
        ("cego", "", "keep", HAND),
        ("cego", "keep KS", "keep", HAND.replace("KS ", "")),
        ("cego", "keep KS, keep 2T", "discard", "VS CS QS KS 3H 2H 1H 2D 2T 5T 10T 21T"),
        ("just-one", "", "keep", HAND),
        ("one-pip", "", "keep", "7S 8S 4H 4D 3D"),
        ("two-pips", "", "keep", "7S 8S 4D 3D"),
        ("two-pips", "keep 3D", "keep", "4D"),
        ("two-pips", "keep 3D, keep 4D", "discard", "5T"),
        ("different-pips", "", "keep", "7S 8S 4H 4D 3D"),
        ("different-pips", "keep 3D", "keep", "7S 8S 4H"),
        ("different-pips", "keep 3D, keep 7S", "discard", "21T"),
        ("pagat-first", "", "keep", "1T"),
    ],
)
def test_what_may_be_kept_and_discarded(name, actions, verb, cards):
    deal = exchange(name, actions)
    assert (deal.phase, deal.turn) == ("exchange", 0)
    assert list(deal.legal) == [f"{verb} {card}" for card in cards.split()]


EXCHANGES = [
    ("cego", "keep KS, keep 2T, discard 2D", "keep, keep, discard", ""),
    ("cego", "keep KS, keep 2T, discard 5T", "keep, keep, discard", ""),
    ("cego", "keep KS, keep 2T, discard KS", "keep, keep, discard", ""),
    ("just-one", "keep KS", "keep", ""),
    ("one-pip", "keep 4H", "keep 4H", "4H"),
    ("two-pips", "keep 8S, keep 7S, discard 5T", "keep 8S, keep 7S, discard 5T", "7S 8S 5T"),
    (
        "different-pips",
        "keep 3D, keep 7S, discard 21T",
        "keep 3D, keep 7S, discard 21T",
        "7S 3D 21T",
    ),
    ("pagat-first", "keep 1T", "keep 1T", "1T"),
]


@pytest.mark.parametrize(("name", "actions", "overheard", "shown"), EXCHANGES)
def test_the_declarer_leads_from_its_new_hand(name, actions, overheard, shown):
    deal = exchange(name, actions)
    moves = [action.split() for action in actions.split(", ")]
    kept = {card for verb, card in moves if verb == "keep"}
    discarded = {card for verb, card in moves if verb == "discard"}
    assert deal.hands[0] == CEGO.pack.sort((kept | set(SOME_TRUMPS.split())) - discarded)
    assert sorted(deal.laid_away) == sorted((set(HAND.split()) - kept) | discarded)
    assert (deal.phase, deal.turn, list(deal.public_state()["shown"])) == ("play", 0, shown.split())


@pytest.mark.parametrize(("name", "actions", "overheard", "shown"), EXCHANGES)
def test_what_each_seat_sees(name, actions, overheard, shown):
    deal = exchange(name)
    steps = [views(deal, action) for action in actions.split(", ")]
    own, *others = [[event for step in steps for event in step[seat]] for seat in range(4)]
    expected = [move(0, action) for action in actions.split(", ")]
    expected.insert(actions.count("keep"), {"type": "pickup", "cards": tuple(SOME_TRUMPS.split())})
    assert own == expected
    assert others == [[move(0, action) for action in overheard.split(", ")]] * 3


def test_the_hand_stays_whole_until_the_cego_is_picked_up():
    assert exchange("cego", "keep KS").hands[0] == HAND.split()


@pytest.mark.parametrize(("name", "second"), [("two-pips", "8S"), ("different-pips", "4H")])
def test_a_cego_with_no_trump_gives_up_any_of_its_cards_unseen(name, second):
    deal = exchange(name, f"keep 7S, keep {second}", blind=NO_TRUMPS)
    assert list(deal.legal) == [f"discard {card}" for card in NO_TRUMPS.split()]
    assert views(deal, "discard QS") == [[move(0, "discard QS")], *[[move(0, "discard")]] * 3]
    assert deal.public_state()["shown"] == ("7S", second)


@pytest.mark.parametrize(
    ("auction", "shown"),
    [
        ("solo, pass, pass, pass", ()),
        ("ultimo", ("1T",)),
        (f"{PASSED}, one-trick", ()),
        (f"{PASSED}, beggar", ()),
        (f"{UNRAISED}, beggars-play", ()),
        (f"{UNRAISED}, careless-beggars", ()),
        (f"{UNRAISED}, bitter-end", ()),
    ],
)
def test_nobody_sees_the_cego_in_the_other_contracts(auction, shown):
    deal = full_deal(CEGO, *LADDER_HANDS, blind=TOP_TEN)
    for action in auction.split(", "):
        seat = deal.turn
        assert views(deal, action) == [[move(seat, action)]] * 4
    assert (deal.phase, deal.hands[0]) == ("play", LADDER_HANDS[0].split())
    assert deal.public_state()["shown"] == shown
