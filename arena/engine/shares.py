"""Sharing cards out among piles, uniformly over all ways that fit, with no retries.

Cards that may lie in the same piles form a lot. Counting the ways to go on after each split of
each lot gives the exact odds with which to choose that split.
"""

from bisect import bisect
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from math import comb
from operator import sub
from typing import Generic, NamedTuple, TypeVar

from arena.engine.sampling import Random

Split = tuple[int, ...]
"""A number of cards per pile."""

Tally = TypeVar("Tally", bound=Hashable)


class Lot(NamedTuple):
    cards: Sequence[str]
    piles: frozenset[int]


class _Fork(NamedTuple):
    """The splits open to one lot, each with the fork that it leads to."""

    running_ways: list[int]
    branches: list[tuple[Split, "_Fork"]]


_END = _Fork([1], [])


class Shares(Generic[Tally]):
    """All the ways to share out some lots, from which `draw` picks one.

    `note` carries a tally from lot to lot, and vetoes a split by returning None.
    """

    def __init__(
        self,
        lots: Sequence[Lot],
        room: Split,
        tally: Tally,
        note: Callable[[Tally, int, Split], Tally | None] = lambda tally, index, split: tally,
    ) -> None:
        self._lots, self._piles, self._note = lots, len(room), note
        self._forks: dict[tuple[Split, Tally, int], _Fork] = {}
        self._first = self._fork(room, tally, 0)
        self._forks.clear()
        if not self._first.running_ways:
            raise ValueError("no deal fits this history")

    def draw(self, random: Random) -> list[list[str]]:
        piles: list[list[str]] = [[] for _ in range(self._piles)]
        fork = self._first
        for lot in self._lots:
            ways, branches = fork
            split, fork = branches[bisect(ways, random() * ways[-1], hi=len(ways) - 1)]
            cards = sorted(lot.cards, key=lambda card: random())
            start = 0
            for pile, count in zip(piles, split, strict=True):
                pile += cards[start : start + count]
                start += count
        return piles

    def _fork(self, room: Split, tally: Tally, index: int) -> _Fork:
        if index == len(self._lots):
            return _END
        if known := self._forks.get((room, tally, index)):
            return known
        cards, piles = self._lots[index]
        limits = (min(free, len(cards)) if pile in piles else 0 for pile, free in enumerate(room))
        fork, total = _Fork([], []), 0
        for split, ways in _splits(len(cards), tuple(limits)):
            if (noted := self._note(tally, index, split)) is None:
                continue
            onward = self._fork(tuple(map(sub, room, split)), noted, index + 1)
            if onward.running_ways:
                total += ways * onward.running_ways[-1]
                fork.running_ways.append(total)
                fork.branches.append((split, onward))
        self._forks[room, tally, index] = fork
        return fork


@lru_cache(maxsize=10_000)
def _splits(cards: int, limits: Split) -> list[tuple[Split, int]]:
    """Return each split within the limits, with the number of ways to choose its cards."""
    if not limits:
        return [((), 1)]
    first, rest = limits[0], limits[1:]
    return [
        ((count, *split), comb(cards, count) * ways)
        for count in range(max(0, cards - sum(rest)), min(cards, first) + 1)
        for split, ways in _splits(cards - count, rest)
    ]
