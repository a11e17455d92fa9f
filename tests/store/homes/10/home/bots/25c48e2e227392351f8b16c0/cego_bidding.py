"""Bid in Cego by putting a price on each legal action and choosing the highest.

A price is what we expect from each other seat. The weights are rounded from least-squares fits
to simulated deals, halfway between those against weak defenders and those against this bot.
"""

from typing import NamedTuple

from arena.sdk import View
from cards import of_suit, rank_of, suit_of
from cego_exchange import TRUMP, extra_points, gain_by_keeping, height

KING_STRENGTH = 8


class Shape(NamedTuple):
    """A shape holds the features of a hand that is played as dealt, or a weight per feature."""

    base: float = 0
    trumps: float = 0
    trump_height: float = 0
    kings: float = 0
    side_suits: float = 0
    side_height: float = 0


class LadderContract(NamedTuple):
    multiplier: int
    trumps_kept: int
    base_margin: float
    """This is the declarer's expected margin over 35 with no points laid away and no trump kept."""


PRICES = {
    "solo": Shape(base=-26, trumps=4.4, trump_height=6.8, kings=5.6, side_suits=-4.6),
    "ultimo": Shape(base=-130, trumps=18, trump_height=27, side_suits=-15),
    "beggar": Shape(base=39, trumps=-7, trump_height=-48, side_height=-6.7),
    "one-trick": Shape(base=8, trumps=-3, trump_height=-10, side_height=-2.5),
    "beggars-play": Shape(base=31, trumps=-3, trump_height=-5, side_height=-3),
    "careless-beggars": Shape(base=36, trumps=-4, trump_height=-4, side_height=-3.8),
    "bitter-end": Shape(base=30, trumps=-3.3, trump_height=-0.7, side_height=-3.7),
}
LADDER = {
    "cego": LadderContract(1, trumps_kept=2, base_margin=-17),
    "just-one": LadderContract(2, trumps_kept=1, base_margin=-17.5),
    "one-pip": LadderContract(3, trumps_kept=0, base_margin=-16),
    "two-pips": LadderContract(4, trumps_kept=0, base_margin=-17.5),
    "different-pips": LadderContract(5, trumps_kept=0, base_margin=-20.5),
    "pagat-first": LadderContract(6, trumps_kept=0, base_margin=-17.5),
}
LAID_AWAY_POINT = 0.68
"""A point laid away adds less than 1, as our own courts cannot also be won from the defenders."""
PRICE_OF_PASSING = 3
"""A pass is priced above zero, since defending or waiting for a better contract earns a little."""


def bid(view: View) -> str:
    return max(view.legal, key=lambda action: price(view, action))


def price(view: View, action: str) -> float:
    if action == "pass":
        return PRICE_OF_PASSING
    if action in ("hold", "stay"):
        assert view.contract is not None
        action = view.contract.name
    if action in LADDER:
        return ladder_price(view, LADDER[action])
    return sum(weight * amount for weight, amount in zip(PRICES[action], shape(view), strict=True))


def ladder_price(view: View, contract: LadderContract) -> float:
    gains = sorted((gain_by_keeping(view, card) for card in view.hand), reverse=True)
    points = sum(extra_points(view, card) for card in view.hand)
    margin = contract.base_margin + LAID_AWAY_POINT * points + sum(gains[: contract.trumps_kept])
    against_solo = any(action == "solo" for _, action in view.moves)
    return margin * (contract.multiplier + against_solo)


def shape(view: View) -> Shape:
    trumps = of_suit(view.hand, TRUMP)
    side_cards = [card for card in view.hand if card not in trumps]
    return Shape(
        base=1,
        trumps=len(trumps),
        trump_height=sum(height(view, card) for card in trumps),
        kings=sum(rank_of(card) == "K" for card in side_cards),
        side_suits=len({suit_of(card) for card in side_cards}),
        side_height=sum((view.strength(card) / KING_STRENGTH) ** 2 for card in side_cards),
    )
