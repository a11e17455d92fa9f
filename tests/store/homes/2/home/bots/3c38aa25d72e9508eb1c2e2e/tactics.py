"""Playing for card points: weigh what a card wins now against what it would win later."""

from collections.abc import Collection
from typing import NamedTuple

from cards import suit_of
from counting import Count


class Weights(NamedTuple):
    """A game's rates of exchange, in its own card points. They are tuned on simulated deals."""

    card_to_come: float
    """What each seat yet to play is expected to add to the trick."""
    later_trick: float
    """What a master card is expected to win if it is kept."""
    fade: float
    """The part of that promise that survives each stronger card still out."""
    master_point: float
    """What each point on a master card adds to the worth of keeping it."""
    loser_point: float
    """The same for a losing card: negative if its points are likely to fall to the other side."""
    trump: float = 0
    """What any trump is worth for being one."""


def best_card(count: Count, cards: list[str], friends: Collection[int], weights: Weights) -> str:
    """This one sum wins tricks cheaply, feeds points to friends and starves opponents."""
    view = count.view

    def merit(card: str) -> tuple[float, int]:
        gain = gain_now(count, card, friends, weights) - worth_later(count, card, weights)
        return gain, -view.strength(card)

    return max(cards, key=merit)


def gain_now(count: Count, card: str, friends: Collection[int], weights: Weights) -> float:
    """The points that our side can expect from this trick, less those of the other side."""
    view = count.view
    on_table = sum(view.value(played) for _, played in view.trick)
    at_stake = on_table + view.value(card) + weights.card_to_come * len(count.yet_to_play)
    return at_stake * (2 * count.chance_of_trick(card, friends) - 1)


def worth_later(count: Count, card: str, weights: Weights) -> float:
    view = count.view
    promise = weights.fade ** len(count.stronger(card))
    as_winner = weights.later_trick + weights.master_point * view.value(card)
    as_loser = weights.loser_point * view.value(card)
    as_trump = weights.trump if suit_of(card) == view.trump else 0
    return promise * as_winner + (1 - promise) * as_loser + as_trump
