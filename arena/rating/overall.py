"""The overall rating, which is that of an even round robin over all games."""

from collections.abc import Sequence

import numpy as np

from arena.rating.estimates import SAME_DECIMALS, Estimates
from arena.rating.evidence import Evidence
from arena.rating.ratings import RatedGame, Ratings, response_of
from arena.rating.skill import PRIOR_PRECISION, Array, skills_of

FULL_SAY = 100
"""A game has its full say once the typical bot has this many observations in it."""
_ENDLESS = 1e5
# Between bots that are very far apart, a share of wins hardly moves with their gap.
_MOST_MAGNIFIED, _LEAST_SLOPE = 2, 1e-30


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
