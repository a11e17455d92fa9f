"""This module estimates each bot's mean over the boards, and how far luck may have moved it."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.rating.student import critical_value

Array = NDArray[np.float64]
Groups = Mapping[tuple[str, ...], Array]
"""Each group of bots that met has an array with a row per board and a column per bot."""

ERROR_RATE = 0.05
FEWEST_BOARDS = 30
SAME_DECIMALS = 9
"""Figures that agree to this many decimals are equal."""
_BOARDS_AS_GOOD_AS_NORMAL = 1000
# Cochran's rule: a mean of skewed values is near normal from this many times the skewness squared.
_BOARDS_FOR_SKEW = 25


class Estimates(NamedTuple):
    bots: Sequence[str]
    means: Array
    covariance: Array
    boards: Array
    units: Array
    """Each bot's typical value has this size."""
    is_connected: bool
    """This says whether every bot has met every other, if only through tablemates in common."""

    def half_width(self, bot: int) -> float | None:
        """Return half the width of a bot's 95% interval, or None if it has too few boards."""
        boards = self.boards[bot]
        if boards < 2:
            return None
        # The rule of three: what has never happened in n boards may yet have a chance of 3 / n.
        unseen = 3 * self.units[bot] / boards
        spread = critical_value(ERROR_RATE, boards - 1) * math.sqrt(self.covariance[bot, bot])
        return math.hypot(spread, unseen)

    def error_rate(self) -> float:
        """Return the error rate per pair at which 5% of the leads called clear are luck.

        This is Benjamini and Hochberg's rule. Among equal bots, it calls any lead clear 5% of the
        time.
        """
        pairs = clear = max(math.comb(len(self.bots), 2), 1)
        while (found := max(int((self.leads(ERROR_RATE * clear / pairs) > 1).sum()), 1)) < clear:
            clear = found
        return ERROR_RATE * clear / pairs

    def leads(self, error_rate: float, growth: float = 1) -> Array:
        """Return each bot's lead over each other, as a multiple of the least that is clear.

        With `growth`, it is what the same leads would be after that many times the boards.
        """
        boards = np.clip(self.boards * growth, 2, _BOARDS_AS_GOOD_AS_NORMAL)
        by_bot = [critical_value(error_rate, count - 1) for count in boards.tolist()]
        critical = np.maximum.outer(by_bot, by_bot)  # A pair takes that of its fewer boards.
        by_spread = critical * np.sqrt(self.variance_of_leads() / growth)
        needed = np.hypot(by_spread, self.unseen_leads(error_rate, growth))
        leads = np.subtract.outer(self.means, self.means) / np.where(needed > 0, needed, np.inf)
        return leads if self.is_connected else np.zeros_like(leads)

    def variance_of_leads(self) -> Array:
        own = np.diag(self.covariance)
        return np.asarray(np.maximum(np.add.outer(own, own) - 2 * self.covariance, 0))

    def unseen_leads(self, error_rate: float, growth: float = 1) -> Array:
        """Return how much of each lead luck could hide in a few boards that show no spread."""
        # By the rule of three, so many results could yet swing from one extreme to the other.
        swings = 2 * self.units * -math.log(error_rate) / np.maximum(self.boards * growth, 2)
        # The fewer the bots, the more of one's gains are the other's losses.
        opposed = math.sqrt(1 + 1 / max(len(self.bots) - 1, 1))
        return np.asarray(opposed * np.hypot.outer(swings, swings))


def estimate(
    bots: Sequence[str], groups: Groups, unit: float | None = None, played_out: Groups | None = None
) -> Estimates:
    """Return each bot's mean, corrected for meeting stronger or weaker tablemates than the field.

    The correction comes from a least-squares fit of each bot's effect within its matches. It is
    zero when all have met equally often. It is fitted to `played_out`, the values before forfeits,
    since what a bot forfeits is not paid to its tablemates.
    """
    played_out = played_out or groups
    count = len(bots)
    index = {bot: number for number, bot in enumerate(bots)}
    size = max(map(len, groups), default=2)
    centre = np.eye(size) - 1 / size
    members = {names: [index[bot] for bot in names] for names in groups}
    totals, centred, meetings = np.zeros(count), np.zeros(count), np.zeros((count, count))
    forfeit_squares = np.zeros(count)
    for names, values in groups.items():
        totals[members[names]] += values.sum(axis=0)
        centred[members[names]] += centre @ played_out[names].sum(axis=0)
        forfeit_squares[members[names]] += ((values - played_out[names]) ** 2).sum(axis=0)
        meetings[np.ix_(members[names], members[names])] += len(values)
    boards = np.diag(meetings).copy()
    each = np.diag(1 / np.maximum(boards, 1))
    information = np.diag(boards) - meetings / size
    rank = np.linalg.matrix_rank(information, hermitian=True, rtol=1e-10) if groups else 0
    fit = np.linalg.pinv(information, hermitian=True, rtol=1e-10)
    met = each @ (meetings - np.diag(boards)) / (size - 1)
    field = (1 - np.eye(count)) / max(count - 1, 1)
    correction = (met - field) * (size - 1) / size @ fit

    # The board is the unit: its tables share their cards, and its bots' results are opposed.
    spreads = {
        names: _covariance(np.hstack((groups[names], played_out[names]))) for names in groups
    }
    real, played = slice(size), slice(size, None)
    chemistry = 0.0
    if len(groups) < math.comb(count, size):
        effects = {names: (fit @ centred)[members[names]] for names in groups}
        luck = {names: spread[played, played] for names, spread in spreads.items()}
        chemistry = _unexplained(played_out, effects, luck, int(rank))
    of_tablemates = chemistry * np.tile(centre, (2, 2))
    plain, mixed, fitted = (np.zeros((count, count)) for _ in range(3))
    for names, values in groups.items():
        cells = np.ix_(members[names], members[names])
        of_total = len(values) * spreads[names] + len(values) ** 2 * of_tablemates
        plain[cells] += of_total[real, real]
        mixed[cells] += of_total[real, played] @ centre
        fitted[cells] += centre @ of_total[played, played] @ centre
    cross = each @ mixed @ correction.T
    covariance = each @ plain @ each + cross + cross.T + correction @ fitted @ correction.T
    np.fill_diagonal(covariance, np.maximum(np.diag(covariance), 0))
    if unit is None:
        squares = sum((values**2).sum() for values in played_out.values())
        unit = math.sqrt(squares / max(boards.sum(), 1))
    units = np.hypot(unit, np.sqrt(each @ forfeit_squares))
    means = each @ totals + correction @ centred
    return Estimates(bots, means, covariance, boards, units, bool(rank == count - 1))


def combined(bots: Sequence[str], games: Sequence[Estimates]) -> Estimates:
    """Return the mean over several games, which are independent."""
    means, covariance = np.zeros(len(bots)), np.zeros((len(bots), len(bots)))
    weights, units = np.zeros(len(bots)), np.zeros(len(bots))
    for game in games:
        chosen = [game.bots.index(bot) for bot in bots]
        means += game.means[chosen] / len(games)
        covariance += game.covariance[np.ix_(chosen, chosen)] / len(games) ** 2
        weights += (len(games) * np.maximum(game.boards[chosen], 1)) ** -2.0
        units = np.maximum(units, game.units[chosen])
    is_connected = all(game.is_connected for game in games)
    return Estimates(bots, means, covariance, weights**-0.5, units, is_connected)


def too_few_boards(bots: Sequence[str], groups: Groups) -> set[str]:
    """Return the bots whose boards are too few, or too lopsided, to trust an interval."""
    moments = {bot: np.zeros(3) for bot in bots}
    for names, values in groups.items():
        deviations = values - values.mean(axis=0)
        sums = np.array([(deviations**power).sum(axis=0) for power in (0, 2, 3)])
        for column, bot in enumerate(names):
            moments[bot] += sums[:, column]
    return {
        bot
        for bot, (boards, second, third) in moments.items()
        if boards < FEWEST_BOARDS or (second > 1e-9 and _BOARDS_FOR_SKEW * third**2 > second**3)
    }


def _covariance(values: Array) -> Array:
    """Return the columns' covariance. One board shows no spread, so its whole size stands in."""
    return np.cov(values, rowvar=False) if len(values) > 1 else np.outer(values[0], values[0])


def _unexplained(groups: Groups, effects: Groups, spreads: Groups, fitted: int) -> float:
    """Return the variance that particular tablemates add to a bot's mean, beyond effects and cards.

    More boards among the same groups would not average it out.
    """
    size = len(next(iter(groups), "ab"))
    freedom = len(groups) * (size - 1) - fitted
    if freedom <= 0:
        return 0.0
    centre = np.eye(size) - 1 / size
    misfit = by_luck = 0.0
    for names, values in groups.items():
        misfit += float(((centre @ (values.mean(axis=0) - effects[names])) ** 2).sum())
        by_luck += float(np.trace(centre @ spreads[names])) / len(values)
    return max(0.0, misfit / freedom - by_luck / (len(groups) * (size - 1)))
