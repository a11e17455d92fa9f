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
        self._tablemates_vary = 2 < self._size < len(bots)
        self._by_board, self._by_match = np.zeros((2, 3, len(bots), len(bots)))
        """Each holds a count, a sum and a sum of squares per pair."""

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
        counts = np.logical_or.outer(is_chosen, is_chosen)
        rows, columns = np.ix_(members, members)
        self._by_board[:, rows, columns] += (counts * boards, counts * sums, counts * squares)
        if self._tablemates_vary:
            means = counts * sums / boards
            self._by_match[:, rows, columns] += (counts, means, means**2)

    def have_all_met(self) -> bool:
        return len(self._bots) > 1 and bool((self._by_board[0] + np.eye(len(self._bots))).all())

    def estimates(self, unit: float = 1) -> Estimates:
        """Return the means over all opponents, once all have met."""
        opponents, others = len(self._bots) - 1, 1 - np.eye(len(self._bots))
        boards = np.maximum(self._by_board[0], 1)
        means = (others * self._by_board[1] / boards).sum(axis=1) / opponents
        variances = _variance_of_means(*self._by_board)
        if self._tablemates_vary:
            # A pair's tablemates stay for a whole match, so its boards do not average them out.
            variances = np.maximum(variances, _variance_of_means(*self._by_match))
        # A board's results against several tablemates go together. Over all of its bots, that
        # raises the variance by this factor at most.
        variances *= others * self._size / 2 / opponents**2
        covariance = np.diag(variances.sum(axis=1)) - variances
        evenly_played = opponents**2 / (others / boards).sum(axis=1) / (self._size - 1)
        units = np.full(len(self._bots), unit)
        return Estimates(self._bots, means, covariance, evenly_played, units, is_connected=True)


def _variance_of_means(counts: Array, sums: Array, squares: Array) -> Array:
    """Return each mean's variance. One value shows no spread, so its whole size stands in."""
    counts = np.maximum(counts, 1)
    deviations = np.maximum(squares - (counts > 1) * sums**2 / counts, 0)
    return np.asarray(deviations / np.maximum(counts - 1, 1) / counts)
