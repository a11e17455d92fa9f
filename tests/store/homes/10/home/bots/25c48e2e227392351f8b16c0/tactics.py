"""Play for card points by weighing what a card wins now against what it would win later."""

from collections.abc import Collection
from typing import NamedTuple

from cards import suit_of
from counting import Count


class Weights(NamedTuple):
    """These weights value a card in one game's card points. They are tuned on simulated deals."""

    card_to_come: float
    """Each seat yet to play is expected to add this many points to the trick."""
    later_trick: float
    """A master card is expected to win this many points if it is kept."""
    win_chance_decay: float
    """A card's chance of winning later is multiplied by this per stronger card still out."""
    master_point: float
    """Keeping a master card is worth this much more per point that the card counts."""
    loser_point: float
    """Keeping a loser is worth this much per point: negative if the other side tends to get it."""
    trump: float = 0
    """Keeping a trump is worth this much extra, whatever its rank."""


def best_card(count: Count, cards: list[str], friends: Collection[int], weights: Weights) -> str:
    """Return the card whose gain in this trick most exceeds its worth if kept.

    This one rule wins tricks cheaply, gives points to friends and keeps them from opponents.
    """
    view = count.view

    def merit(card: str) -> tuple[float, int]:
        gain = gain_now(count, card, friends, weights) - worth_later(count, card, weights)
        return gain, -view.strength(card)

    return max(cards, key=merit)


def gain_now(count: Count, card: str, friends: Collection[int], weights: Weights) -> float:
    """Return the points that our side can expect from this trick, less the other side's."""
    view = count.view
    on_table = sum(view.value(played) for _, played in view.trick)
    at_stake = on_table + view.value(card) + weights.card_to_come * len(count.yet_to_play)
    return at_stake * (2 * count.chance_of_trick(card, friends) - 1)


def worth_later(count: Count, card: str, weights: Weights) -> float:
    view = count.view
    win_chance = weights.win_chance_decay ** len(count.stronger(card))
    as_winner = weights.later_trick + weights.master_point * view.value(card)
    as_loser = weights.loser_point * view.value(card)
    as_trump = weights.trump if suit_of(card) == view.trump else 0
    return win_chance * as_winner + (1 - win_chance) * as_loser + as_trump
