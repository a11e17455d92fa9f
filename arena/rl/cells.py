"""This module lays out one array from which every seat's observation can be picked.

A mark that all seats share has one cell, so that it is set once and not once per seat.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from functools import cache
from typing import Any

import numpy as np

from arena.rl.encoding import Encoder

_BLOCKS_PER_VIEWER = ("hand", "unseen", "said")


class Cells(defaultdict[str, dict[Any, Any]]):
    """`cells[block]` gives a block's cells by its axes, with seats by their own numbers and last.

    The blocks that differ between viewers have the viewer as a further axis, after those.
    """

    def __init__(self, encoder: Encoder) -> None:
        super().__init__(dict)
        seats = encoder.seats
        numbers: dict[tuple[Any, ...], int] = {}
        self.picks = []
        """For each viewer, these are the cells that make up its observation."""
        for viewer in range(seats):
            keys = (_key(mark, viewer, seats) for mark in encoder.marks)
            self.picks.append(np.array([numbers.setdefault(key, len(numbers)) for key in keys]))
        for (block, *axes, last), number in numbers.items():
            nested = self[block]
            for axis in axes:
                nested = nested.setdefault(axis, {})
            nested[last] = number

        self.before_dealing = np.zeros(len(numbers), np.float32)
        for card, copies in encoder.copies.items():
            self.before_dealing[[*self["unseen"][card].values()]] = copies
        self._terms: dict[str, dict[object, int]] = {}
        for (key, value), cell in self["contract"].items():
            self._terms.setdefault(key, {})[value] = cell

    def of_contract(self, contract: Mapping[str, Any]) -> list[int]:
        """Return the cells of a contract's bidder and of its terms."""
        cells = [self["bidder"][contract["seat"]]]
        for key, by_value in self._terms.items():
            # A value that cannot be hashed, such as a list, is none of the terms.
            if isinstance(value := contract.get(key), Hashable) and value in by_value:
                cells.append(by_value[value])
        return cells


cells_of = cache(Cells)


def _key(mark: tuple[Any, ...], viewer: int, seats: int) -> tuple[Any, ...]:
    block, first, *rest = mark
    axes = (*rest, (first + viewer) % seats) if isinstance(first, int) else (first,)
    return (block, *axes, viewer) if block in _BLOCKS_PER_VIEWER else (block, *axes)
