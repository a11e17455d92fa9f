"""Groups, ranges of ranks and baselines."""

from itertools import combinations

import numpy as np
import pytest

from arena.rating.estimates import Estimates, estimate
from arena.rating.ranks import ranked
from arena.records.standings import Row


def table(means, baselines=()):
    """Each mean has a standard error of 1."""
    count = len(means)
    bots = [f"bot{number:02}" for number in range(count)]
    ones = np.ones(count)
    evidence = Estimates(bots, np.array(means, dtype=float), np.eye(count), 1e6 * ones, ones, True)
    rows = [Row(0, (0, 0), bot, "", 0, 0, 0, 1, 0, 0, 0, 0, None, False, 0) for bot in bots]
    return ranked(rows, dict(zip(bots, means, strict=True)), evidence, 0, baselines), evidence


def test_a_class_whose_neighbours_are_all_close_is_still_cut_into_groups():
    ranking, evidence = table([-number for number in range(30)])
    leads = evidence.leads(evidence.error_rate())
    assert len(ranking.unsettled) == 29
    assert [row.group for row in ranking.rows] == [1 + number // 3 for number in range(30)]
    for one, other in combinations(range(30), 2):
        upper, lower = ranking.rows[one], ranking.rows[other]
        assert upper.group != lower.group or leads[one, other] <= 1
        assert leads[one, other] > 1 or upper.rank_range[1] >= lower.rank_range[0]


def test_a_cut_falls_at_the_widest_gap():
    assert [row.group for row in table([50, 4, 1.9, 1.8, 0])[0].rows] == [1, 2, 3, 3, 3]


def test_equal_bots_are_seldom_split():
    chance = np.random.default_rng(1)
    splits = sum(table(chance.normal(size=20).tolist())[0].rows[-1].group > 1 for _ in range(1000))
    assert splits <= 50


def test_ranges_hold_the_truth_about_as_often_as_they_say():
    chance, truth = np.random.default_rng(2), -0.3 * np.arange(40)
    held = [
        row.rank_range[0] <= int(row.bot[3:]) + 1 <= row.rank_range[1]
        for _ in range(50)
        for row in table(chance.normal(truth).tolist())[0].rows
    ]
    assert 0.93 <= np.mean(held) <= 0.97


def test_a_row_names_only_the_baselines_that_it_clearly_beats():
    rows = table([20, 11, 10, 0], baselines={"bot02", "bot03"})[0].rows
    assert [(row.baseline, row.beats) for row in rows] == [
        (False, ("bot02", "bot03")),
        (False, ("bot03",)),
        (True, ("bot03",)),
        (True, ()),
    ]


def short_round(strengths, boards, chance):
    """Each pair plays this many boards, none of which is drawn."""
    bots, groups = [f"bot{number:02}" for number in range(len(strengths))], {}
    for (one, mine), (other, theirs) in combinations(zip(bots, strengths, strict=True), 2):
        wins = np.sign(chance.normal(mine - theirs, size=boards))
        groups[one, other] = np.outer(wins, (1, -1))
    evidence = estimate(bots, groups, unit=1)
    return evidence.leads(evidence.error_rate())


def test_a_board_per_pair_is_enough_to_tell_the_best_of_a_class_from_the_worst():
    assert short_round(np.linspace(3, -3, 20), 1, np.random.default_rng(3))[0, -1] > 1


@pytest.mark.parametrize(("bots", "boards"), [(2, 4), (2, 8), (2, 16), (4, 4), (12, 2), (20, 1)])
def test_a_few_boards_seldom_give_one_of_equal_bots_a_clear_lead(bots, boards):
    chance = np.random.default_rng(4)
    assert sum(short_round([0] * bots, boards, chance).max() > 1 for _ in range(60)) <= 3
