"""Groups, ranges of ranks and baselines."""

from itertools import combinations

import numpy as np
import pytest

from arena.rating.estimates import Estimates, standard_of
from arena.rating.ranks import ranked
from arena.records.standings import Row
from benchmarks.made_up import standings, team_match


def table(values, baselines=(), rounds=0):
    """Each value has a standard error of 1."""
    bots = [f"bot{number:02}" for number in range(len(values))]
    estimates = Estimates(bots, np.array(values, dtype=float), np.eye(len(values)))
    rows = {bot: Row(0, (0, 0), bot, "", 0, 0, 0, 1, 0, 0, 0, 0, None, False, 0) for bot in bots}
    return ranked(rows, estimates, standard_of(estimates), rounds, baselines)


def test_a_class_whose_neighbours_are_all_close_is_still_cut_into_groups():
    ranking = table([-number for number in range(30)])
    assert len(ranking.unsettled) == 29
    assert [row.group for row in ranking.rows] == [1 + number // 3 for number in range(30)]
    assert ranking.rows[10].rank_range == (9, 13)


def test_a_cut_falls_at_the_widest_gap():
    assert [row.group for row in table([50, 4, 1.9, 1.8, 0]).rows] == [1, 2, 3, 3, 3]


def test_equal_bots_are_seldom_split_unless_their_intervals_are_apart():
    chance = np.random.default_rng(1)
    fields = [values for values in chance.normal(size=(1000, 6)) if np.ptp(values) < 2 * 1.96]
    assert len(fields) > 900
    assert sum(table(values.tolist()).rows[-1].group > 1 for values in fields) <= 50


def test_ranges_hold_the_truth_at_least_as_often_as_they_say():
    chance, truth = np.random.default_rng(2), -0.3 * np.arange(40)
    rows = [row for _ in range(50) for row in table(chance.normal(truth).tolist()).rows]
    held = [row.rank_range[0] <= int(row.bot[3:]) + 1 <= row.rank_range[1] for row in rows]
    assert np.mean(held) >= 0.95
    assert np.mean([np.ptp(row.rank_range) + 1 for row in rows]) < 18


def test_a_row_names_only_the_baselines_that_it_clearly_beats():
    rows = table([20, 11, 10, 0], baselines={"bot02", "bot03"}).rows
    assert [(row.baseline, row.beats) for row in rows] == [
        (False, ("bot02", "bot03")),
        (False, ("bot03",)),
        (True, ("bot03",)),
        (True, ()),
    ]


@pytest.mark.parametrize(
    ("gap", "rounds", "more"), [(2, 1, 1), (1, 1, 7), (0.5, 1, None), (1, 20, None), (0, 1, None)]
)
def test_more_rounds_are_named_only_where_that_is_practical(gap, rounds, more):
    assert table([gap, 0], rounds=rounds).unsettled[0].more_rounds == more


def short_round(strengths, boards, chance):
    """Each pair plays this many boards, none of which is drawn."""
    bots, results = [f"bot{number:02}" for number in range(len(strengths))], []
    for (one, mine), (other, theirs) in combinations(zip(bots, strengths, strict=True), 2):
        wins = np.sign(chance.normal(mine - theirs, size=boards))
        results.append(team_match((one, other), np.outer(wins, (1, 1)).tolist()))
    return standings(results).overall


def test_a_board_per_pair_is_enough_to_tell_the_best_of_a_class_from_the_worst():
    ranking = short_round(np.linspace(3, -3, 20), 1, np.random.default_rng(3))
    assert ranking.rows[0].rank_range[1] <= 8
    assert ranking.rows[-1].rank_range[0] >= 13


@pytest.mark.parametrize(("bots", "boards"), [(2, 4), (2, 8), (2, 16), (4, 4), (12, 2), (20, 1)])
def test_a_few_boards_seldom_give_one_of_equal_bots_a_clear_lead_over_another(bots, boards):
    chance = np.random.default_rng(4)
    in_doubt = [short_round([0] * bots, boards, chance).share_in_doubt for _ in range(60)]
    assert np.mean(in_doubt) >= (0.95 if bots == 2 else 0.98)
