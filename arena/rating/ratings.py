"""The rating in one game, and how far luck may have moved it."""

from typing import NamedTuple

import numpy as np

from arena.rating.estimates import SAME_DECIMALS, Estimates
from arena.rating.evidence import Evidence
from arena.rating.skill import Array, Skills, precision_of, skills_of

# A measured spread is mixed with this much of what the model expects, so that a few boards that
# happen to agree do not pass for certainty.
_MODEL_SPREAD = 4
_MODEL_DEPENDENCE = 20
# Luck is far from normal in about this many results or fewer, so it is taken to be wider there.
_HANDFUL = 4


class Ratings(NamedTuple):
    estimates: Estimates
    skills: Skills

    def share_per_point(self) -> Array:
        """Return how much of its share of wins against the field each bot gains per point."""
        return np.asarray(self.skills.slopes().sum(axis=1) / max(len(self.skills.mu) - 1, 1))


class RatedGame(NamedTuple):
    evidence: Evidence
    ratings: Ratings


def rated_game(evidence: Evidence) -> RatedGame:
    """Rate a game. The covariance is the model's, scaled to the luck that the results show.

    TrueSkill's own sigma takes each opponent's skill as known, and each result as independent.
    """
    pairs, weights = evidence.pairs, evidence.weights()
    skills = skills_of(weights * pairs.won, weights * pairs.drawn)
    wins = skills.wins()
    means = wins - wins.T
    variances = wins + wins.T - means**2
    results = np.maximum((weights * pairs.observations).sum(axis=1), _HANDFUL)
    few = 1 + (_HANDFUL / results) ** 2
    luck = _spread(evidence, variances) * _dependence(evidence) * np.maximum.outer(few, few)
    luck *= weights * _misfit(evidence, means, variances)
    response = response_of(skills)
    covariance = response @ precision_of(skills.information * luck) @ response.T
    estimates = Estimates(evidence.bots, skills.mu.round(SAME_DECIMALS), covariance)
    return RatedGame(evidence, Ratings(estimates, skills))


def response_of(skills: Skills) -> Array:
    """Return how far each rating moves for a pull on each bot. Their average stays as it is."""
    inverse = np.linalg.inv(precision_of(skills.information))
    return np.asarray(inverse - inverse.sum(axis=0) / max(len(inverse), 1))


def _spread(evidence: Evidence, expected: Array) -> Array:
    """Return the variance of each pair's results over the model's. Alike bots draw more often."""
    pairs = evidence.pairs
    counts = np.maximum(pairs.observations, 1)
    spread = pairs.won + pairs.lost - (pairs.won - pairs.lost) ** 2 / counts
    return np.asarray((spread + _MODEL_SPREAD) / ((counts - 1) * expected + _MODEL_SPREAD))


def _dependence(evidence: Evidence) -> Array:
    """Return how many times wider luck is because the results of one board go together."""
    # This holds where the bots of a board come in an order that is drawn by chance.
    by_chance = (evidence.size + 1) / 3
    spreads = np.maximum(evidence.each("spread"), 0) + _MODEL_DEPENDENCE * by_chance
    by_bot = spreads / (np.maximum(evidence.each("independent_spread"), 0) + _MODEL_DEPENDENCE)
    return np.asarray(np.maximum.outer(by_bot, by_bot))


def _misfit(evidence: Evidence, means: Array, variances: Array) -> float:
    pairs = evidence.pairs
    residuals = pairs.net_squares - 2 * means * (pairs.won - pairs.lost)
    residuals += means**2 * pairs.observations
    return evidence.misfit(residuals.sum(), (pairs.matches * variances).sum())
