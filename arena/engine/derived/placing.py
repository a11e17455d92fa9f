"""Putting each card in a place that is open to it, with all such orders about equally likely.

A place is a position in the shuffled pack, and a card is its number in the game's `Pack`. A set of
places is an integer with a bit for each. `Shares` is exact, but too slow once many piles differ.
"""

from collections.abc import Sequence
from itertools import repeat

from arena.engine.sampling import Random

Order = list[int]
"""The card at each place."""

_STEPS_PER_CARD = 5


def places_in(mask: int) -> list[int]:
    places = []
    while mask:
        places.append((lowest := mask & -mask).bit_length() - 1)
        mask ^= lowest
    return places


def shuffled(items: Sequence[int], random: Random) -> list[int]:
    return sorted(items, key=lambda item: random())


def places_of(order: Order) -> list[int]:
    """Return each card's place. It also turns that list back into the order."""
    return sorted(range(len(order)), key=order.__getitem__)


class Placing:
    def __init__(self, open_to: Sequence[int], played: Sequence[int]) -> None:
        """`open_to` has each card's possible places, and `played` the cards that are in tricks."""
        self._open_to = open_to
        loose = [card for card, places in enumerate(open_to) if places.bit_count() > 1]
        unplayed = [card for card in loose if card not in played]
        # Late in a deal the few cards that matter would seldom meet among all the others.
        self._pools = [loose, unplayed] if len(unplayed) < len(loose) else [loose, loose]

    def repaired(self, order: Order, random: Random) -> Order | None:
        """Return a nearby order with every card in an open place, or None if there is none."""
        open_to = self._open_to
        at = {place: card for place, card in enumerate(order) if open_to[card] >> place & 1}
        empty = sum(1 << place for place in range(len(order)) if place not in at)
        tried = 0

        def seat(card: int) -> bool:
            """Find the card a place, moving others on to make room: an augmenting path."""
            nonlocal empty, tried
            places = shuffled(places_in(open_to[card] & empty or open_to[card] & ~tried), random)
            tried |= open_to[card]
            for place in places:
                if place not in at or seat(at[place]):
                    at[place], empty = card, empty & ~(1 << place)
                    return True
            return False

        for card in [order[place] for place in places_in(empty)]:
            tried = 0
            if not seat(card):
                return None
        return [at[place] for place in range(len(order))]

    def stirred(self, order: Order, random: Random, share: float = 1) -> Order:
        """Return the order after many random exchanges, or after that share of them.

        Each exchange is as likely as its reverse, so no order is favoured.
        """
        open_to, place = self._open_to, places_of(order)
        for pool in filter(None, self._pools):
            size = len(pool)
            for _ in repeat(None, 1 + int(share * _STEPS_PER_CARD * size)):
                one, other = pool[int(random() * size)], pool[int(random() * size)]
                here, there = place[one], place[other]
                if not open_to[one] >> there & 1:
                    continue
                if open_to[other] >> here & 1:
                    place[one], place[other] = there, here
                    continue
                # Three seats that each lack a different suit can trade only in a circle.
                yonder = place[third := pool[int(random() * size)]]
                if (open_to[other] >> yonder) & (open_to[third] >> here) & 1 and (
                    not open_to[third] >> there & 1
                ):
                    place[one], place[other], place[third] = there, yonder, here
        return places_of(place)
