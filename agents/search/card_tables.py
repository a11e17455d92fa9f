"""These tables hold what the playouts need to know of each card, built once per game and trump."""

from collections.abc import Callable

from arena.sdk import View

TRUMPED, FOLLOWED = 100, 200
"""These offsets exceed any card's strength, so that whole suits sort apart."""

ByCard = Callable[[str], float]


class Cards:
    """This class holds the card tables for one game and trump.

    Each table is a dictionary's bound lookup, which is the fastest key for `min` and `max`.
    """

    def __init__(self, view: View) -> None:
        """Build the tables from any view, after the auction, of a deal with this trump."""
        pack = {*view.dealt, *view.pickup, *view.unseen, *view.shown}
        pack |= {card for trick in view.tricks for _, card in trick.plays}
        pack |= {card for _, card in view.trick}
        self.trump = trump = view.trump
        strength = view.strength

        def table(of: ByCard) -> ByCard:
            return {card: of(card) for card in pack}.__getitem__

        def by_suit_led(following: int, trumping: int, other: int) -> dict[str, ByCard]:
            def place(led: str) -> ByCard:
                offsets = {trump: trumping, led: following}
                return table(lambda c: offsets[c[-1]] + strength(c) if c[-1] in offsets else other)

            return {led: place(led) for led in {card[-1] for card in pack}}

        self.power = by_suit_led(following=0, trumping=TRUMPED, other=0)
        """Per suit led, this key is greatest for the card that takes the trick."""
        self.highest = by_suit_led(following=FOLLOWED, trumping=TRUMPED, other=0)
        """Per suit led, this key is greatest for the strongest card that a hand may play."""
        self.lowest = by_suit_led(following=0, trumping=TRUMPED, other=FOLLOWED)
        """Per suit led, this key is least for the weakest card that a hand may play."""

        worth_if_kept = WORTH_IF_KEPT[view.game]
        self.value = table(view.value)
        self.height = table(lambda card: strength(card) + 8 * (card[-1] == trump))
        self.gain = table(lambda card: view.value(card) - worth_if_kept(view, card))
        """Playing a card to our side's trick gains its points, less its worth if kept."""
        self.loss = table(lambda card: view.value(card) + worth_if_kept(view, card))
        """Playing a card to the other side's trick loses its points and its worth if kept."""


def coch_worth_if_kept(view: View, card: str) -> float:
    return 2.5 * (view.strength(card) / 10) ** 6


def cego_worth_if_kept(view: View, card: str) -> float:
    if card[-1] == view.trump:
        return 4 + 14 * (view.strength(card) / 22) ** 3
    return 1.5 * (view.strength(card) / 8) ** 4


WORTH_IF_KEPT = {"coch": coch_worth_if_kept, "cego": cego_worth_if_kept}
"""Each game's function estimates the points that a card may yet win if it is kept."""
