"""Choose cards in Cego's exchange: keep high trumps, and lay points away where they are safe."""

from arena.sdk import View
from cards import of_suit, suit_of

TRUMP = "T"
TOP_TRUMP = 22

# What a kept trump adds to the declarer's pile, in card points.
ANY_TRUMP = 3.5
FULL_HEIGHT = 3.2

CHANCE_OF_CAPTURE = {"22T": 0, "21T": 0.3}
"""This is the chance of losing a kept card's points. For any card not listed it is 1."""
VOID_POINTS = 4


def exchange(view: View) -> str:
    verb = view.legal[0].split()[0]
    gain = gain_by_keeping if verb == "keep" else gain_by_discarding
    return max(view.legal, key=lambda action: gain(view, action.split()[1]))


def gain_by_keeping(view: View, card: str) -> float:
    """Estimate the points that keeping the card wins in tricks, less its own that it risks."""
    power = ANY_TRUMP + FULL_HEIGHT * height(view, card) if suit_of(card) == TRUMP else 0
    return power - extra_points(view, card) * CHANCE_OF_CAPTURE.get(card, 1)


def gain_by_discarding(view: View, card: str) -> float:
    """Rate a discard by the points that it lays away and by how short its suit is.

    A short suit is better because a void lets us trump the defenders' kings. Trumps rate lowest.
    """
    if suit_of(card) == TRUMP:
        return -view.strength(card)
    return extra_points(view, card) + VOID_POINTS / len(of_suit(view.hand, suit_of(card)))


def height(view: View, trump: str) -> float:
    """Rate a trump from 1 for the Fool down to nearly 0 for the lowest.

    The rating falls quickly, since only the top few trumps are sure to win a trick.
    """
    return (view.strength(trump) / TOP_TRUMP) ** 3


def extra_points(view: View, card: str) -> float:
    """Return how many more points the card counts than a pip does."""
    return view.value(card) - 1
