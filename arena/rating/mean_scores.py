"""Each bot's mean score per board against the whole field, and how far luck may have moved it."""

import math
from typing import NamedTuple

import numpy as np

from arena.rating.estimates import ERROR_RATE, USUAL_REACH, Estimates
from arena.rating.evidence import Evidence
from arena.rating.skill import Array
from arena.rating.student import critical_value
from arena.rating.totals import FEWEST_BOARDS
from arena.records.games import GameInfo

_BOARDS_AS_GOOD_AS_NORMAL = 1000
# Cochran's rule: a mean of skewed values is near normal from this many times the skewness squared.
_BOARDS_FOR_SKEW = 25


class MeanScores(NamedTuple):
    estimates: Estimates
    largest: float
    """No mean can be further from zero."""
    small_samples: set[str]
    """The bots whose boards are too few, or too lopsided, to trust an interval."""


def mean_scores(evidence: Evidence, game: GameInfo) -> MeanScores:
    """Return the means, corrected by least squares for the opponents that each bot met.

    The fit is to the scores before forfeits, since what a bot forfeits is not paid to its
    tablemates.
    """
    pairs, count, size = evidence.pairs, len(evidence.bots), evidence.size
    boards, weights = evidence.each("boards"), evidence.weights()
    met = weights * pairs.boards
    links = np.diag(met.sum(axis=1)) - met
    inverse = np.linalg.pinv(links, hermitian=True, rtol=1e-10)
    fit = inverse * (size - 1) / size * count / max(count - 1, 1)
    leads = (weights * pairs.lead).sum(axis=1)
    means = fit @ leads + evidence.each("offsets") / boards

    raw = evidence.each("scores") / boards
    squares = evidence.each("score_squares") / boards
    variances = np.maximum(squares - raw**2, 0)
    # One board of a match shows no spread, so the spread over all matches helps out.
    overall = np.where(boards > 1, variances * boards / np.maximum(boards - 1, 1), squares)
    within = np.maximum(evidence.each("score_spread"), 0) + overall
    within /= boards - evidence.each("matches") + 1
    noise = weights * met
    covariance = fit @ (np.diag(noise.sum(axis=1)) - noise) @ fit.T
    freedom = np.clip(boards - 1, 1, _BOARDS_AS_GOOD_AS_NORMAL).tolist()
    student = np.array([critical_value(ERROR_RATE, each) for each in freedom]) / USUAL_REACH
    scales = student * size * np.sqrt(_misfit(evidence, inverse @ leads) * within / (size - 1))

    most = float(-game.forfeit_score)
    is_bounded = len(game.sides) == 2 and most > 0 and not evidence.each("beyond_forfeit").any()
    # The rule of three: what has never happened in n boards may yet have a chance of 3 / n.
    typical = np.sqrt(np.maximum(squares, _typical_square(evidence)))
    unseen = 3 * (most if is_bounded else typical) / boards / USUAL_REACH
    covariance = covariance * np.outer(scales, scales) + np.diag(unseen**2)
    # Between bots that no matches link, the gap could be as large as a score.
    unlinked = np.eye(count) - inverse @ links - 1 / max(count, 1)
    covariance += unlinked * squares.max(initial=0)

    thirds = evidence.each("score_cubes") / boards - 3 * raw * squares + 2 * raw**3
    is_skewed = (variances > 1e-9) & (_BOARDS_FOR_SKEW * thirds**2 > boards * variances**3)
    is_small = (boards < FEWEST_BOARDS) | is_skewed
    return MeanScores(
        Estimates(evidence.bots, means.round(9), covariance),
        most if is_bounded else math.inf,
        {bot for bot, small in zip(evidence.bots, is_small.tolist(), strict=True) if small},
    )


def _typical_square(evidence: Evidence) -> float:
    """Return the mean square of a bot's lead over its table's average, before forfeits."""
    of_means = evidence.pairs.lead_squares.sum() / (2 * evidence.size)
    boards = max(evidence.each("boards").sum(), 1)
    return float((evidence.each("lead_spread").sum() + of_means) / boards)


def _misfit(evidence: Evidence, effects: Array) -> float:
    pairs, gaps = evidence.pairs, np.subtract.outer(effects, effects)
    residuals = pairs.lead_squares - 2 * gaps * pairs.lead + gaps**2 * pairs.boards
    # With one board a match nothing is expected, and the spread over all matches has the misfit.
    freedom = np.maximum(evidence.each("boards") - evidence.each("matches"), 1)
    own = evidence.each("lead_spread").round(6) / freedom * evidence.size / (evidence.size - 1)
    return evidence.misfit(residuals.sum(), (pairs.matches * np.add.outer(own, own)).sum())
