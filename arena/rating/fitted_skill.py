"""This module finds the skills that would give each bot its results in an even round robin.

TrueSkill's updates would bend under uneven play, since they weigh an opponent by how often it was
met. So its model is fitted to the means against the whole field.
"""

import math
from statistics import NormalDist

import numpy as np

from arena.rating.estimates import Array, Estimates
from arena.rating.skill import Skill, model_of

_STEPS = 100
_GRID = np.linspace(-8, 8, 8001)
_CDF = np.array([NormalDist().cdf(point) for point in _GRID.tolist()])


def fitted_skills(
    evidence: Estimates, share_of_ties: float, most_boards: float = math.inf
) -> dict[str, Skill]:
    """Return skills in the order of the means, which are shares of tablemates outscored.

    The prior pulls at least as hard as it would after `most_boards`.
    """
    model, margin = model_of(share_of_ties)
    count, spread = len(evidence.bots), math.sqrt(2) * model.beta
    if count < 2:
        return dict.fromkeys(evidence.bots, Skill(model.mu, model.sigma))
    boards = np.maximum(evidence.boards, 1)
    # TrueSkill's prior keeps an unbeaten bot finite. It pulls on all alike, to keep their order.
    pull = spread / model.sigma**2 / min(boards.mean(), most_boards)
    target, skills = evidence.means - evidence.means.mean(), np.zeros(count)
    for _ in range(_STEPS):
        gaps = np.subtract.outer(skills, skills)
        wins, losses = (gaps - margin) / spread, (-gaps - margin) / spread
        expected = (np.interp(wins, _GRID, _CDF) - np.interp(losses, _GRID, _CDF)).sum(axis=1)
        slopes = (_density(wins) + _density(losses)) / spread / (count - 1)
        np.fill_diagonal(slopes, 0)
        own = slopes.sum(axis=1) + pull
        misfit = target - expected / (count - 1) - pull * skills
        step = np.linalg.solve(np.diag(own) - slopes, misfit)
        skills += step / max(1, abs(step).max() / model.beta)
        if abs(step).max() < 1e-10:
            break
    errors = np.sqrt(np.diag(evidence.covariance) + boards**-2.0) / own
    sigmas = (errors**-2.0 + model.sigma**-2.0) ** -0.5
    fitted = zip(evidence.bots, skills.tolist(), sigmas.tolist(), strict=True)
    return {bot: Skill(model.mu + skill, sigma) for bot, skill, sigma in fitted}


def _density(points: Array) -> Array:
    return np.asarray(np.exp(-(points**2) / 2) / math.sqrt(2 * math.pi))
