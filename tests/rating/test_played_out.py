"""What a Cego bot forfeits is charged to it alone."""

import numpy as np
import pytest
from msgspec.structs import replace

from arena.games import GAMES
from arena.rating.totals import played_out
from arena.records.games import GameInfo
from arena.records.match import TableResult
from benchmarks.made_up import cego_match, standings, team_match


@pytest.mark.parametrize(
    ("faults", "scores", "played"),
    [
        ((1, 0, 0, 0), (-240, -10, -10, -10), (30, -10, -10, -10)),
        ((1, 1, 0, 0), (-240, -240, 30, -10), (-10, -10, 30, -10)),
        ((1, 1, 0, 0), (-300, -240, 100, 100), (-300, 100, 100, 100)),
        ((1, 0, 0, 0), (-240, -240, 80, 80), (80, -240, 80, 80)),
        ((1, 1, 0, 0), (-240, 20, 20, -60), (20, 20, 20, -60)),
    ],
)
def test_the_shortfall_goes_to_the_seats_that_forfeited(faults, scores, played):
    table = TableResult((0, 1, 2, 3), [scores], faults)
    assert played_out(table, GameInfo.of(GAMES["cego"])).scores == [played]


def test_scores_that_do_not_sum_to_zero_are_recovered_from_their_sum():
    game = GameInfo("tricks", "Tricks", 1, "tricks", ((0,), (1,), (2,)), 0)
    table = TableResult((0, 1, 2), [(0, 3, 4), (5, 3, 2)], (1, 0, 0), {0: 10})
    assert played_out(table, game).scores == [(3, 3, 4), (5, 3, 2)]


def test_forfeits_move_only_their_own_bots_mean_and_interval():
    chance, played, charged = np.random.default_rng(1), [], []
    for names in map(tuple, ("abcd", "abef", "cdef", "acde")):
        scores = chance.normal(chance.normal(0, 30, 4), 40, (20, 4))
        scores -= scores.mean(axis=1, keepdims=True)
        played.append(cego_match(names, scores.tolist()))
        is_forfeited = (chance.random((20, 4)) < 0.5) & (np.array(names) == "f")
        match = cego_match(names, np.where(is_forfeited, -240, scores).tolist())
        table = replace(match.tables[0], faults=tuple(is_forfeited.sum(axis=0).tolist()))
        charged.append(replace(match, tables=(table,) * 4))
    clean, faulty = (
        {row.bot: row for row in standings(each).games["cego"].rows} for each in (played, charged)
    )
    for bot in "abcde":
        assert faulty[bot].mean_score == pytest.approx(clean[bot].mean_score)
        assert faulty[bot].interval == pytest.approx(clean[bot].interval)
    assert faulty["f"].mean_score < clean["f"].mean_score - 60
    assert np.ptp(faulty["f"].interval) > np.ptp(clean["f"].interval)


def test_between_two_sides_a_forfeit_is_the_others_win():
    match = team_match(("a", "b"), [(-1, -1)])
    tables = tuple(replace(table, faults=(1, 1, 0, 0)) for table in match.tables)
    rows = standings([replace(match, tables=tables)]).games["coch"].rows
    assert [row.mean_score for row in rows] == [1, -1]
