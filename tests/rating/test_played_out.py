"""What a Cego bot forfeits is charged to it alone."""

import numpy as np
import pytest

from arena.games import GAMES
from arena.rating.estimates import estimate
from arena.rating.played_out import played_out
from arena.records.games import GameInfo
from arena.records.match import MatchResult, TableResult
from arena.records.settings import Fixture


@pytest.mark.parametrize(
    ("game", "faults", "scores", "played"),
    [
        ("cego", (1, 0, 0, 0), (-240, -10, -10, -10), (30, -10, -10, -10)),
        ("cego", (1, 1, 0, 0), (-240, -240, 30, -10), (-10, -10, 30, -10)),
        ("cego", (1, 1, 0, 0), (-300, -240, 100, 100), (-300, 100, 100, 100)),
        ("cego", (1, 0, 0, 0), (-240, -240, 80, 80), (80, -240, 80, 80)),
        ("cego", (1, 1, 0, 0), (-240, 20, 20, -60), (20, 20, 20, -60)),
        ("coch", (1, 1, 0, 0), (-1, -1, -1, -1), (-1, -1, -1, -1)),
    ],
)
def test_the_shortfall_goes_to_the_seats_that_forfeited(game, faults, scores, played):
    table = TableResult((0, 1, 2, 3), [scores], faults)
    result = MatchResult(Fixture("id", game, 0, (), ()), 1, (table,), True)
    assert played_out(result, GameInfo.of(GAMES[game])).tables[0].scores == [played]


def test_scores_that_do_not_sum_to_zero_are_recovered_from_their_sum():
    game = GameInfo("tricks", "Tricks", 1, "tricks", ((0,), (1,), (2,)), 0)
    table = TableResult((0, 1, 2), [(0, 3, 4), (5, 3, 2)], (1, 0, 0), {0: 10})
    result = MatchResult(Fixture("id", "tricks", 0, (), ()), 1, (table,), True)
    assert played_out(result, game).tables[0].scores == [(3, 3, 4), (5, 3, 2)]


def test_forfeits_move_only_their_own_bots_mean_and_interval():
    chance, bots = np.random.default_rng(1), list("abcdef")
    played, charged = {}, {}
    for names in map(tuple, ("abcd", "abef", "cdef", "acde")):
        scores = chance.normal(chance.normal(0, 30, 4), 40, (20, 4))
        played[names] = scores - scores.mean(axis=1, keepdims=True)
        is_forfeited = (chance.random((20, 4)) < 0.5) & (np.array(names) == "f")
        charged[names] = np.where(is_forfeited, -240, played[names])
    clean, faulty = estimate(bots, played), estimate(bots, charged, played_out=played)

    assert faulty.means[:5] == pytest.approx(clean.means[:5])
    assert faulty.leads(0.05)[:5, :5] == pytest.approx(clean.leads(0.05)[:5, :5])
    for bot in range(5):
        assert faulty.half_width(bot) == pytest.approx(clean.half_width(bot))
    assert faulty.means[5] < clean.means[5] - 60
    assert faulty.covariance[5, 5] > clean.covariance[5, 5]
