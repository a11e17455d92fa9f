"""Real Cöch boards, resampled so that long tournaments can be simulated quickly.

Copies of `heuristic` at five levels of carelessness play one another. A bot in between plays each
board as one of the two nearest copies, so its true results follow exactly from those boards.
"""

import random
from itertools import combinations_with_replacement
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.engine.keyed_random import KeyedRandom
from arena.games import GAMES
from arena.rating.skill import Array
from arena.tournament.seatings import seatings_of
from benchmarks.duplicates import bundled_act, careless, duplicate_board

LEVELS = np.linspace(0, 1, 5)
MEASURES = ("score", "points")


class RealBoards(NamedTuple):
    outcomes: Array
    """+1, 0 or -1, by measure, the first bot's level, the second's, and board."""

    @classmethod
    def played(cls, boards: int, cache: Path | None = None) -> "RealBoards":
        if cache and cache.exists():
            return cls(np.load(cache))
        outcomes = np.zeros((len(MEASURES), len(LEVELS), len(LEVELS), boards))
        for one, other in combinations_with_replacement(range(len(LEVELS)), 2):
            if one == other:  # Each board is also mirrored, so that equal bots are exactly equal.
                half = _outcomes(one, other, boards // 2)
                outcomes[:, one, one] = np.hstack((half, -half))
            else:
                outcomes[:, one, other] = _outcomes(one, other, boards)
                outcomes[:, other, one] = -outcomes[:, one, other]
        if cache:
            np.save(cache, outcomes)
        return cls(outcomes)

    def chances(self, measure: str, carelessness: Array) -> Array:
        """Return the chances that each bot wins, draws and loses a board against each other.

        A row of `carelessness` gives one bot's against each opponent.
        """
        outcomes = self.outcomes[MEASURES.index(measure)]
        by_level = np.array([(outcomes == each).mean(axis=2) for each in (1, 0, -1)])
        weights = np.maximum(1 - abs(carelessness[..., None] - LEVELS) / LEVELS[1], 0)
        return np.asarray(np.einsum("ija,jib,oab->ijo", weights, weights, by_level))


def _outcomes(one: int, other: int, boards: int) -> Array:
    game, keyed = GAMES["coch"], KeyedRandom(b"real boards").derive(one, other)
    chance = random.Random(f"{one} {other}")
    bots = [careless(bundled_act("heuristic"), LEVELS[level], chance) for level in (one, other)]
    leads = []
    for number in range(boards):
        first, second = duplicate_board(game, bots, seatings_of(game.sides, keyed), keyed, number)
        points = first.deals[0].points[0] - second.deals[0].points[0]
        leads.append((first.scores[0] - second.scores[0], points))
    return np.asarray(np.sign(leads).T)
