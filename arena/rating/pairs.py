"""This module estimates each bot's mean against the whole field, however unevenly the bots met.

Each opponent weighs the same, so it needs no model of strength, and holds where A beats B, B beats
C and C beats A.
"""

from collections.abc import Container, Sequence

import numpy as np

from arena.rating.estimates import Array, Estimates


class PairTally:
    """A tally adds up, for each pair of one game's bots, the first's results against the second."""

    def __init__(self, bots: Sequence[str], sides: int) -> None:
        self._bots = bots
        self._index = {bot: number for number, bot in enumerate(bots)}
        self._size = min(sides, len(bots))
        self._boards, self._sums, self._squares = np.zeros((3, len(bots), len(bots)))

    def add(self, bots: Sequence[str], results: Array, chosen: Container[str]) -> None:
        """Add a match, whose `results` are by board, bot and opponent.

        Only pairs with a `chosen` bot count. Two others would always be seen beside one of those.
        """
        self.add_sums(bots, len(results), results.sum(axis=0), (results**2).sum(axis=0), chosen)

    def add_sums(
        self, bots: Sequence[str], boards: int, sums: Array, squares: Array, chosen: Container[str]
    ) -> None:
        members = [self._index[bot] for bot in bots]
        is_chosen = [bot in chosen for bot in bots]
        counts, cells = np.logical_or.outer(is_chosen, is_chosen), np.ix_(members, members)
        self._boards[cells] += counts * boards
        self._sums[cells] += counts * sums
        self._squares[cells] += counts * squares

    def have_all_met(self) -> bool:
        return bool((self._boards + np.eye(len(self._bots))).all())

    def estimates(self, unit: float = 1) -> Estimates:
        """Return the means over all opponents, once all have met."""
        opponents, others = len(self._bots) - 1, 1 - np.eye(len(self._bots))
        boards = np.maximum(self._boards, 1)
        means = others * self._sums / boards
        # One board shows no spread, so its whole size stands in.
        deviations = np.maximum(self._squares - (boards > 1) * boards * means**2, 0)
        variances = others * deviations / np.maximum(boards - 1, 1) / boards / opponents**2
        # One board's results against several tablemates go together, at most by this factor.
        covariance = self._size / 2 * (np.diag(variances.sum(axis=1)) - variances)
        evenly_played = opponents**2 / (others / boards).sum(axis=1) / (self._size - 1)
        units = np.full(len(self._bots), unit)
        return Estimates(
            self._bots, means.sum(axis=1) / opponents, covariance, evenly_played, units, True
        )
