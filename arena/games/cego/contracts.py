"""Cego's thirteen contracts and their terms."""

from collections.abc import Callable, Sequence
from itertools import combinations, starmap
from typing import NamedTuple

from arena.engine import ScoreLine
from arena.engine.cards import Trick
from arena.games.cego import payments
from arena.games.cego.cards import PAGAT, PIPS


class Exchange(NamedTuple):
    """What the declarer keeps of its hand before it picks up the cego."""

    keeps: int
    fits: Callable[..., bool]
    """A test of whether some cards may be kept together."""
    shown: bool = False
    discards_trump: int | None = None
    """The index of the trump that the declarer must then lay away, counted from its lowest."""

    def is_possible(self, hand: Sequence[str]) -> bool:
        return any(starmap(self.fits, combinations(hand, self.keeps)))

    def keepable(self, hand: Sequence[str], kept: Sequence[str] = ()) -> list[str]:
        """Return the cards with which the required set can still be completed."""
        free = [card for card in hand if card not in kept]
        if self.fits is _anything:
            return free
        usable = {
            card
            for rest in combinations(free, self.keeps - len(kept))
            if self.fits(*kept, *rest)
            for card in rest
        }
        return [card for card in free if card in usable]


class Terms(NamedTuple):
    pay: Callable[[payments.Outcome], list[ScoreLine]]
    stake: int
    """A multiplier or a flat sum, as `pay` reads it. A bid against a solo adds one."""
    exchange: Exchange | None = None
    lost_once: Callable[[int, Sequence[Trick]], bool] | None = None
    """A test after each trick, which ends play once it is true."""
    counts_cego: bool = False
    saves_pagat: bool = False
    honours_due: bool = False
    has_declarer: bool = True


def _anything(*cards: str) -> bool:
    return True


def _pips_of_one_suit(first: str, second: str) -> bool:
    return first in PIPS and second in PIPS and first[-1] == second[-1]


def _pips_of_two_suits(first: str, second: str) -> bool:
    return first in PIPS and second in PIPS and first[-1] != second[-1]


_LOWEST, _HIGHEST = 0, -1

LADDER = {
    "cego": Exchange(2, _anything),
    "just-one": Exchange(1, _anything),
    "one-pip": Exchange(1, lambda card: card in PIPS, shown=True),
    "two-pips": Exchange(2, _pips_of_one_suit, shown=True, discards_trump=_LOWEST),
    "different-pips": Exchange(2, _pips_of_two_suits, shown=True, discards_trump=_HIGHEST),
    "pagat-first": Exchange(1, lambda card: card == PAGAT, shown=True),
}

CONTRACTS = {
    "solo": Terms(payments.solo, 2, counts_cego=True),
    "ultimo": Terms(payments.ultimo, 80, lost_once=payments.pagat_played, saves_pagat=True),
    **{
        name: Terms(payments.by_card_points, multiplier, exchange)
        for multiplier, (name, exchange) in enumerate(LADDER.items(), 1)
    },
    "one-trick": Terms(payments.one_trick, 30, lost_once=payments.second_trick_won),
    "beggar": Terms(payments.beggar, 30, lost_once=payments.trick_won),
    "beggars-play": Terms(payments.richest_pays, 30, has_declarer=False),
    "careless-beggars": Terms(payments.richest_pays, 30, honours_due=True, has_declarer=False),
    "bitter-end": Terms(payments.last_trick_pays, 30, has_declarer=False),
}
