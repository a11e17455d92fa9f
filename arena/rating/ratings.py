"""The rating in one game or overall, and how far luck may have moved it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.rating.estimates import SAME_DECIMALS, Estimates
from arena.rating.evidence import Evidence
from arena.rating.skill import Array, Skills, precision_of, skills_of

FULL_SAY = 100
"""A game has its full say overall once the typical bot has this many observations in it."""
# A measured spread is mixed with this much of what the model expects, so that a few boards that
# happen to agree do not pass for certainty.
_MODEL_SPREAD = 4
_MODEL_DEPENDENCE = 20
_LEAST_VARIANCE = 0.01
# Luck is far from normal in about this many results or fewer, so it is taken to be wider there.
_HANDFUL = 4


class Ratings(NamedTuple):
    estimates: Estimates
    slopes: Array
    """How much of its share of wins against the field each bot gains per rating point."""


class RatedGame:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, pairs = evidence, evidence.pairs
        weights = evidence.weights()
        self.won, self.drawn = weights * pairs.won, weights * pairs.drawn
        skills = skills_of(self.won, self.drawn)
        means, variances = skills.chances()
        luck = _measured(evidence, variances) * _dependence(evidence)
        luck *= _misfit(evidence, means, variances)
        self.luck = weights**2 * pairs.observations * luck
        """The variance of each pair's weighted wins less losses."""
        self.ratings = _ratings(evidence.bots, skills, self.won, self.drawn, self.luck)


def overall_ratings(games: Sequence[RatedGame]) -> Ratings:
    """Rate all games' results together, with the same weight for each game that has enough.

    Results are added, and not ratings. A win is only a win, so one lopsided game cannot drown the
    others.
    """
    games = [game for game in games if game.evidence.bots] or games[:1]
    if len(games) == 1:
        return games[0].ratings
    bots = sorted({bot for game in games for bot in game.evidence.bots})
    index = {bot: number for number, bot in enumerate(bots)}
    weights = np.array([np.median((g.won + g.won.T + g.drawn).sum(axis=1)) for g in games])
    says = np.array([say_of(game.evidence) for game in games])
    # The whole weighs as much as one game that is measured as closely.
    scales = says / weights * says.sum() / (says**2 / weights).sum()
    won, drawn, luck = np.zeros((3, len(bots), len(bots)))
    for game, scale in zip(games, scales.tolist(), strict=True):
        cells = np.ix_(*[[index[bot] for bot in game.evidence.bots]] * 2)
        won[cells] += scale * game.won
        drawn[cells] += scale * game.drawn
        luck[cells] += scale**2 * game.luck
    return _ratings(bots, skills_of(won, drawn), won, drawn, luck)


def say_of(game: Evidence) -> float:
    """Return how much a game counts in the overall table, from 0 to 1."""
    observations = [own.won + own.drawn + own.lost for own in game.own]
    return min(float(np.median(observations or [0])) / FULL_SAY, 1)


def _ratings(bots: Sequence[str], skills: Skills, won: Array, drawn: Array, luck: Array) -> Ratings:
    """Add the covariance, which is the model's, scaled by each pair's real `luck`.

    TrueSkill's own sigma takes each opponent's skill as known, and each result as independent.
    """
    if not bots:
        return Ratings(Estimates(bots, np.zeros(0), np.zeros((0, 0))), np.zeros(0))
    weights = won + won.T + drawn
    expected = np.maximum(weights * (skills.chances()[1] + _LEAST_VARIANCE), 1e-12)
    few = 1 + (_HANDFUL / np.maximum(weights.sum(axis=1), _HANDFUL)) ** 2
    noise = skills.information * luck / expected * np.maximum.outer(few, few)
    inverse = np.linalg.inv(precision_of(skills.information))
    inverse -= inverse.mean(axis=0)  # Only gaps are measured, and the average is fixed.
    covariance = inverse @ precision_of(noise) @ inverse.T
    return Ratings(Estimates(bots, skills.mu.round(SAME_DECIMALS), covariance), skills.slopes())


def _measured(evidence: Evidence, expected: Array) -> Array:
    """Return the variance of each pair's results. Two bots that play alike draw far more often."""
    pairs = evidence.pairs
    counts = np.maximum(pairs.observations, 1)
    spread = pairs.won + pairs.lost - (pairs.won - pairs.lost) ** 2 / counts
    ratio = (spread + _MODEL_SPREAD) / ((counts - 1) * expected + _MODEL_SPREAD)
    return np.asarray((expected + _LEAST_VARIANCE) * ratio)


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
