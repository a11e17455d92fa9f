"""Estimates of the bots' strength, and the one standard by which a table calls a lead clear."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.rating.skill import Array

ERROR_RATE = 0.05
SAME_DECIMALS = 6
"""Figures that agree to this many decimals are equal."""
USUAL_REACH = NormalDist().inv_cdf(1 - ERROR_RATE / 2)


class Estimates(NamedTuple):
    bots: Sequence[str]
    values: Array
    covariance: Array

    @property
    def errors(self) -> Array:
        """Return each estimate's standard error."""
        return np.sqrt(np.maximum(np.diag(self.covariance), 0))

    def of(self, bots: Sequence[str]) -> "Estimates":
        index = {bot: number for number, bot in enumerate(self.bots)}
        chosen = [index[bot] for bot in bots]
        return Estimates(bots, self.values[chosen], self.covariance[np.ix_(chosen, chosen)])

    def leads(self) -> Array:
        return np.subtract.outer(self.values, self.values)

    def errors_of_leads(self) -> Array:
        own = np.diag(self.covariance)
        return np.sqrt(np.maximum(np.add.outer(own, own) - 2 * self.covariance, 1e-12))


class Standard(NamedTuple):
    """A standard of proof, in standard errors."""

    reach: float
    """An interval reaches this far to each side."""
    bar: float
    """A lead beyond this is clear. So is one between two bots whose intervals do not overlap."""

    def needed(self, estimates: Estimates) -> Array:
        """Return the least lead that is clear, for each pair."""
        apart = self.reach * np.add.outer(estimates.errors, estimates.errors)
        return np.asarray(np.clip(self.bar * estimates.errors_of_leads(), 1e-9, apart + 1e-9))


def standard_of(estimates: Estimates) -> Standard:
    """Return the standard for a table that is looked at once.

    Among many pairs, some leads would pass for clear by luck. So the bar is higher where few leads
    are real, by Benjamini and Hochberg's rule.
    """
    scores = estimates.leads() / estimates.errors_of_leads()
    pairs = clear = max(math.comb(len(estimates.bots), 2), 1)
    while True:
        bar = NormalDist().inv_cdf(1 - ERROR_RATE * min(2 * clear / pairs, 1) / 2)
        if (found := max(int((scores > bar).sum()), 1)) >= clear:
            return Standard(USUAL_REACH, bar)
        clear = found
