"""Rate Coinche's cards from what their holder can see, with weights fitted by self-play.

A situation has a row of weights per fact, and a card has a few traits, which are the columns. Its
rating is the sum of the weights where they meet.
"""

from array import array
from collections.abc import Callable, Sequence
from functools import cache
from operator import itemgetter

from coinche_cards import VALUES, cards_in
from fitted_numbers import read_rows
from weights_coinche_policy import TABLE

Situation = tuple[str, int, int, int, int, int, int]
"""A situation is a kind of move and six small numbers, which `Table.options` describes."""
Holding = tuple[int, int, int, int]
"""A holding is a suit's offset, and bytes of our cards, the others' and those that would win."""
Option = tuple[int, int, Situation, Holding]
"""An option gives the rating and number of the best card of one suit, and what they came from."""

TRAITS = 108
RATING_SCALE = 30
"""A card that is rated this much lower is about e times less likely to be played."""
WEIGHTS = read_rows(TABLE)
_NO_WEIGHTS = [0] * TRAITS


def option(situation: Situation, offset: int, own: int, others: int, winners: int) -> Option:
    weights, best, choice = weights_in(situation), -(1 << 20), 0
    for place, pick in playable(not offset, own, others, winners):
        if (rating := sum(pick(weights))) > best:
            best, choice = rating, place
    return best, offset + choice, situation, (offset, own, others, winners)


def ratings(options: Sequence[Option]) -> dict[int, int]:
    """Return the rating of every legal card."""
    return {
        offset + place: sum(pick(weights_in(situation)))
        for _, _, situation, (offset, own, others, winners) in options
        for place, pick in playable(not offset, own, others, winners)
    }


def facts(situation: Situation) -> list[str]:
    kind, *numbers = situation
    return [f"{kind} {field}={number}" for field, number in enumerate(numbers)]


@cache
def weights_in(situation: Situation) -> Sequence[int]:
    rows = [WEIGHTS.get(fact, _NO_WEIGHTS) for fact in facts(situation)]
    return array("i", map(sum, zip(*rows, strict=True)))


@cache
def playable(
    is_trump: bool, own: int, others: int, winners: int
) -> list[tuple[int, Callable[[Sequence[int]], Sequence[int]]]]:
    """Return each legal card's place in its suit, and a function that picks out its traits."""
    legal = (is_trump and own & winners) or own
    return [
        (place, itemgetter(*traits(place, own, others, winners, is_trump)))
        for place in cards_in(legal)
    ]


def traits(place: int, own: int, others: int, winners: int, is_trump: bool) -> tuple[int, ...]:
    """Return a card's six columns. Each comes from a range of its own."""
    above = min(3, (others >> place).bit_count())
    power = 1 + min(2, above) if winners >> place & 1 else 0
    own_above = min(2, (own >> place + 1).bit_count())
    is_lowest = not own & (1 << place) - 1
    kept, what_is_kept = own ^ 1 << place, 0
    if kept:
        top = kept.bit_length() - 1
        is_rich, is_guarded = VALUES[top + 8 * (not is_trump)] >= 10, kept != 1 << top
        what_is_kept = 1 + 4 * min(2, (others >> top).bit_count()) + 2 * is_rich + is_guarded
    return (
        8 * power + place,
        32 + 4 * above + min(3, own.bit_count() - 1),
        48 + 5 * power + min(4, others.bit_count()),
        68 + 6 * min(2, above) + 2 * own_above + is_lowest,
        86 + what_is_kept,
        99 + 3 * min(2, above) + (0 if not own >> 7 and not others >> 7 else 1 + (others >> 6 & 1)),
    )
