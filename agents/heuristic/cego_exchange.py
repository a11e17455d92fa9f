"""Cego's exchange: keep high trumps, and lay the points away where they are safe."""

from arena.sdk import View
from cards import of_suit, suit_of

TRUMP = "T"
TOP_TRUMP = 22

# What a kept trump adds to the declarer's pile, in card points.
ANY_TRUMP = 2.5
TRUMP_HEIGHT = 5.0
"""The Fool adds this much more. Lower trumps add a part of it that falls off quickly."""


def exchange(view: View) -> str:
    verb = view.legal[0].split()[0]
    cards = [action.split()[1] for action in view.legal]
    if verb == "keep":
        return f"keep {max(cards, key=lambda card: gain_by_keeping(view, card))}"
    return f"discard {max(cards, key=lambda card: gain_by_discarding(view, card))}"


def gain_by_keeping(view: View, card: str) -> float:
    """A kept card may win tricks, but its own points are no longer banked."""
    if card == "22T":  # Nothing can capture the Fool.
        return trump_power(view, card)
    return trump_power(view, card) - (view.value(card) - 1)


def trump_power(view: View, card: str) -> float:
    if suit_of(card) != TRUMP:
        return 0
    return ANY_TRUMP + TRUMP_HEIGHT * (view.strength(card) / TOP_TRUMP) ** 3


def gain_by_discarding(view: View, card: str) -> float:
    """Bank points, from a short suit if possible: a void lets us trump the defenders' kings."""
    if suit_of(card) == TRUMP:
        return -view.strength(card)
    return view.value(card) + 4 / len(of_suit(view.hand, suit_of(card)))
