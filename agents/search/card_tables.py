"""What the playouts need to know of each card, worked out once for each game and trump."""

from collections.abc import Callable

from arena.sdk import View

TRUMPED, FOLLOWED = 100, 200
"""Offsets that set whole suits apart, above any card's strength."""

ByCard = Callable[[str], float]


class Cards:
    """Each table is a dictionary's bound lookup, the fastest key for `min` and `max`."""

    def __init__(self, view: View) -> None:
        """From any view in play with this trump."""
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
        """The most powerful card takes the trick."""
        self.highest = by_suit_led(following=FOLLOWED, trumping=TRUMPED, other=0)
        """Its maximum is the best card that a hand may play to the suit led."""
        self.lowest = by_suit_led(following=0, trumping=TRUMPED, other=FOLLOWED)
        """Its minimum is the worst."""

        promise = PROMISE[view.game]
        self.value = table(view.value)
        self.height = table(lambda card: strength(card) + 8 * (card[-1] == trump))
        self.gift = table(lambda card: view.value(card) - promise(view, card))
        """What a card gains if it goes to a trick of our side."""
        self.loss = table(lambda card: view.value(card) + promise(view, card))
        """What it costs if the trick is theirs."""


def coch_promise(view: View, card: str) -> float:
    return 2.5 * (view.strength(card) / 10) ** 6


def coinche_promise(view: View, card: str) -> float:
    if card[-1] == view.trump:
        return 12 + 36 * (view.strength(card) / 8) ** 4
    return 12 * (view.strength(card) / 8) ** 6


def cego_promise(view: View, card: str) -> float:
    if card[-1] == view.trump:
        return 4 + 14 * (view.strength(card) / 22) ** 3
    return 1.5 * (view.strength(card) / 8) ** 4


PROMISE = {"coch": coch_promise, "coinche": coinche_promise, "cego": cego_promise}
"""The points that a card may yet win if it is kept."""
