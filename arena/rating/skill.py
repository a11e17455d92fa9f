"""This is the one module that calls the `trueskill` package, which has no types."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import trueskill

from arena.rating.observations import Observations

_LEAST_DRAWS, _MOST_DRAWS = 0.01, 0.95


class Skill(NamedTuple):
    mu: float
    sigma: float

    @property
    def rating(self) -> float:
        return self.mu - 3 * self.sigma


def model_of(share_of_ties: float) -> tuple[trueskill.TrueSkill, float]:
    """Return the model, and the least difference in performance that is no draw."""
    draws = min(max(share_of_ties, _LEAST_DRAWS), _MOST_DRAWS)
    # A bot's version never learns, so its skill does not drift: tau is 0.
    model = trueskill.TrueSkill(tau=0, draw_probability=draws)
    return model, trueskill.calc_draw_margin(draws, 2, model)


def rate(bots: Iterable[str], observations: Observations) -> dict[str, Skill]:
    model, margin = model_of(observations.share_of_ties())
    skills = dict.fromkeys(bots, Skill(model.mu, model.sigma))
    for observation in observations:
        if len(observation) == 2:
            (one, score), (other, other_score) = observation
            if score < other_score:
                one, other = other, one
            is_draw = score == other_score
            skills[one], skills[other] = _duel(model, margin, skills[one], skills[other], is_draw)
        else:
            groups = [(model.create_rating(*skills[bot]),) for bot, _ in observation]
            updated = model.rate(groups, ranks=[-score for _, score in observation])
            for (bot, _), (rating,) in zip(observation, updated, strict=True):
                skills[bot] = Skill(rating.mu, rating.sigma)
    return skills


def _duel(
    model: trueskill.TrueSkill, margin: float, winner: Skill, loser: Skill, is_draw: bool
) -> tuple[Skill, Skill]:
    """Return what `model.rate` gives for two, by its own functions but with no slow graph."""
    spread = math.sqrt(2 * model.beta**2 + winner.sigma**2 + loser.sigma**2)
    gap = ((winner.mu - loser.mu) / spread, margin / spread)
    shift = (model.v_draw if is_draw else model.v_win)(*gap)
    certainty = (model.w_draw if is_draw else model.w_win)(*gap)

    def updated(skill: Skill, direction: int) -> Skill:
        weight = skill.sigma**2 / spread
        sigma = skill.sigma * math.sqrt(1 - weight / spread * certainty)
        return Skill(skill.mu + direction * weight * shift, sigma)

    return updated(winner, 1), updated(loser, -1)
