"""Cego's exchange: keep high trumps, and lay the points away where they are safe."""

from arena.sdk import View
from cards import of_suit, suit_of

TRUMP = "T"
TOP_TRUMP = 22

# What a kept trump adds to the declarer's pile, in card points.
ANY_TRUMP = 3.5
FULL_HEIGHT = 3.2

CHANCE_OF_CAPTURE = {"22T": 0, "21T": 0.3}
"""Any other card's points are given up for lost once they are not laid away."""
VOID_POINTS = 4


def exchange(view: View) -> str:
    verb = view.legal[0].split()[0]
    gain = gain_by_keeping if verb == "keep" else gain_by_discarding
    return max(view.legal, key=lambda action: gain(view, action.split()[1]))


def gain_by_keeping(view: View, card: str) -> float:
    """A kept card may win tricks, but its own points are no longer banked."""
    power = ANY_TRUMP + FULL_HEIGHT * height(view, card) if suit_of(card) == TRUMP else 0
    return power - extra_points(view, card) * CHANCE_OF_CAPTURE.get(card, 1)


def gain_by_discarding(view: View, card: str) -> float:
    """Bank points, from a short suit if possible: a void lets us trump the defenders' kings."""
    if suit_of(card) == TRUMP:
        return -view.strength(card)
    return extra_points(view, card) + VOID_POINTS / len(of_suit(view.hand, suit_of(card)))


def height(view: View, trump: str) -> float:
    """From 1 for the Fool down to 0. It falls quickly, as only the top few trumps win by force."""
    return (view.strength(trump) / TOP_TRUMP) ** 3


def extra_points(view: View, card: str) -> float:
    """What the card counts above a pip."""
    return view.value(card) - 1
