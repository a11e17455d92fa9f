"""The rating in each game and overall, and how far luck may have moved it.

The overall rating is that of an even round robin over all games.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.rating.estimates import SAME_DECIMALS, Estimates
from arena.rating.evidence import Evidence
from arena.rating.skill import PRIOR_PRECISION, Array, Skills, precision_of, skills_of
from arena.rating.totals import FULL_SAY

# A measured spread is mixed with this much of what the model expects, so that a few boards that
# happen to agree do not pass for certainty.
_MODEL_SPREAD = 4
_MODEL_DEPENDENCE = 20
# Luck is far from normal in about this many results or fewer, so it is taken to be wider there.
_HANDFUL = 4

_ENDLESS = 1e5
# Between bots that are very far apart, a share of wins hardly moves with their gap.
_MOST_MAGNIFIED, _LEAST_SLOPE = 2, 1e-30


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


def say_of(game: Evidence) -> float:
    """Return how much a game counts in the overall table, from 0 to 1."""
    observations = [own.won + own.drawn + own.lost for own in game.own]
    return min(float(np.median(observations or [0])) / FULL_SAY, 1.0)


def overall_ratings(games: Sequence[RatedGame]) -> Ratings:
    """Rate the results that each game's ratings expect of every pair, whether or not they met.

    Wins are added up, and not ratings, so one lopsided game cannot drown the others. The real
    results would favour a bot that had met each opponent in that opponent's worst game.
    """
    games = [game for game in games if game.evidence.bots] or games[:1]
    if len(games) == 1:
        return games[0].ratings
    bots = sorted({bot for game in games for bot in game.evidence.bots})
    index = {bot: number for number, bot in enumerate(bots)}
    members = [[index[bot] for bot in game.evidence.bots] for game in games]
    says = np.array([say_of(game.evidence) for game in games])
    says /= says.sum()
    wins, weights, slopes = np.zeros((3, len(bots), len(bots)))
    for game, own, say in zip(games, members, says.tolist(), strict=True):
        wins[np.ix_(own, own)] += say * game.ratings.skills.wins()
        slopes[np.ix_(own, own)] += say * game.ratings.skills.slopes()
        weights[np.ix_(own, own)] += say
    missed = 1 - np.diag(weights)
    np.fill_diagonal(wins, 0)
    np.fill_diagonal(weights, 0)
    margin = says @ [game.ratings.skills.draw_margin for game in games]
    skills = skills_of(_ENDLESS * wins, _ENDLESS * np.maximum(weights - wins - wins.T, 0), margin)

    # Each game's uncertainty carries over, as far as it moves the shares of wins.
    least = slopes / _MOST_MAGNIFIED + _LEAST_SLOPE
    per_share = skills.information / np.maximum(weights * skills.slopes(), least)
    response = response_of(skills)
    # A bot could be as good as any in a game that it has yet to play.
    covariance = (PRIOR_PRECISION * response @ response.T) + np.diag(missed**2 / PRIOR_PRECISION)
    for game, own, say in zip(games, members, says.tolist(), strict=True):
        pulls: Array = say * per_share[np.ix_(own, own)] * game.ratings.skills.slopes()
        carried = response[:, own] @ (np.diag(pulls.sum(axis=1)) - pulls)
        covariance += carried @ game.ratings.estimates.covariance @ carried.T
    return Ratings(Estimates(bots, skills.mu.round(SAME_DECIMALS), covariance), skills)
