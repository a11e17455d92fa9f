"""The one module that calls the `trueskill` package, which has no types."""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

import trueskill

from arena.rating.observations import Observation

_LEAST_DRAWS, _MOST_DRAWS = 0.01, 0.95


class Skill(NamedTuple):
    mu: float
    sigma: float

    @property
    def rating(self) -> float:
        return self.mu - 3 * self.sigma


def rate(bots: Iterable[str], observations: Iterable[Observation]) -> dict[str, Skill]:
    """Goes through the observations twice."""
    # A bot's version never learns, so its skill does not drift: tau is 0.
    model = trueskill.TrueSkill(tau=0, draw_probability=draw_probability(observations))
    ratings = {bot: model.create_rating() for bot in bots}
    for observation in observations:
        groups = [(ratings[bot],) for bot, _ in observation]
        updated = model.rate(groups, ranks=[-score for _, score in observation])
        for (bot, _), (rating,) in zip(observation, updated, strict=True):
            ratings[bot] = rating
    return {bot: Skill(rating.mu, rating.sigma) for bot, rating in ratings.items()}


def draw_probability(observations: Iterable[Observation]) -> float:
    pairs = ties = 0
    for observation in observations:
        for (_, one), (_, other) in combinations(observation, 2):
            pairs += 1
            ties += one == other
    return min(max(ties / max(pairs, 1), _LEAST_DRAWS), _MOST_DRAWS)
