"""This module judges whether the first places are settled, and which bots must play on if not.

docs/budget.md states the rule. It uses no clock and no chance, so anyone can apply it again.
"""

import math
from collections.abc import Collection
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.rating.estimates import ERROR_RATE, SAME_DECIMALS, Array, Estimates, combined
from arena.rating.observations import Outcome
from arena.rating.pairs import PairTally
from arena.records.settings import Tournament
from arena.records.standings import Place, Settlement

# The bound is tightest where one over the variance of a lead is about twenty times this.
_PRIOR_PRECISION = 50


class Judgement(NamedTuple):
    settlement: Settlement
    leads: Array
    """These are as `Estimates.leads` gives them, but hold however often they are looked at."""
    at_stake: NDArray[np.bool_]
    """This marks the pairs whose order decides one of the places."""


class Settling:
    """Add a round's matches in the schedule's order, and then `look`."""

    def __init__(self, tournament: Tournament) -> None:
        settings, entries = tournament.settings, tournament.entries
        self._places, self._margin = settings.settle, settings.margin or 0
        self._candidates = set(tournament.candidates())
        self._in_every_game = tournament.bots_in(*settings.games)
        self.contenders: Collection[str] = {entry.name for entry in entries}
        """Only the matches with one of these bots are played in the next round."""
        self.tallies = {
            game: PairTally(tournament.bots_in(game), len(tournament.game(game).sides))
            for game in settings.games
        }

    def add(self, game: str, outcome: Outcome) -> None:
        self.tallies[game].add(outcome.bots, outcome.pair_results(), self.contenders)

    def look(self) -> None:
        games = [tally.estimates() for tally in self.tallies.values()]
        places = self.judge(combined(self._in_every_game, games)).settlement.places
        self.contenders = {bot for each in places if each.open for bot in (each.bot, *each.open)}

    def judge(self, evidence: Estimates, is_round_over: bool = True) -> Judgement:
        bots, means = evidence.bots, np.round(evidence.means, SAME_DECIMALS)
        order = sorted(
            (number for number, bot in enumerate(bots) if bot in self._candidates),
            key=lambda number: (-means[number], bots[number]),
        )
        pairs = sum(len(order) - place for place in range(1, self._places + 1))
        gaps, reach = np.subtract.outer(means, means), _reach(evidence, ERROR_RATE / max(pairs, 1))
        leads = gaps / reach
        # A mean runs from -1 to +1, and the margin is a share of wins, from 0 to 1.
        is_even = abs(gaps) + reach <= 2 * self._margin
        at_stake = np.zeros_like(is_even)
        places = []
        for place, holder in enumerate(order[: self._places], start=1):
            below = order[place:]
            at_stake[holder, below] = at_stake[below, holder] = True
            close = [other for other in below if leads[holder, other] <= 1]
            even = [bots[other] for other in close if is_even[holder, other]]
            undecided = [bots[other] for other in close if not is_even[holder, other]]
            places.append(Place(bots[holder], even, undecided))
        is_settled = is_round_over and not any(place.open for place in places)
        return Judgement(Settlement(is_settled, self._margin, places), leads, at_stake)


def _reach(evidence: Estimates, error_rate: float) -> Array:
    """Return half the width of each lead's interval, by Robbins's normal mixture."""
    if not evidence.is_connected:
        return np.full_like(evidence.covariance, np.inf)
    unseen = evidence.unseen_leads(error_rate) / NormalDist().inv_cdf(1 - error_rate / 2)
    variance = evidence.variance_of_leads() + unseen**2
    prior = _PRIOR_PRECISION * variance
    squared = variance * (1 + prior) * (np.log1p(1 / prior) - 2 * math.log(error_rate))
    return np.asarray(np.sqrt(squared))
