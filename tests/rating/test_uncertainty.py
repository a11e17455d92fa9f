import math
import random
import statistics
from itertools import combinations

import numpy as np
import pytest
import trueskill

from arena.games import GAMES
from arena.rating.estimates import estimate
from arena.rating.observations import Observations
from arena.rating.sequential import SequentialTest
from arena.records.games import GameInfo
from tests.rating.test_standings import cego_match, standings, team_match


def coch(boards):
    return standings([team_match(("a", "b"), boards)]).games["coch"]


def test_the_interval_takes_the_duplicate_board_as_its_unit():
    boards = [(1, 1)] * 300 + [(1, -1)] * 500 + [(-1, -1)] * 200
    first = next(row for row in coch(boards).rows if row.bot == "a")
    reach = 1.962 * statistics.stdev(sum(board) / 2 for board in boards) / math.sqrt(1000)
    assert first.interval == pytest.approx((0.1 - reach, 0.1 + reach), abs=2e-4)
    assert not first.small_sample


def test_a_few_wins_settle_nothing_and_many_do():
    few, many = coch([(1, 1)] * 4), coch([(1, 1)] * 40)
    assert [(row.rank_range, row.small_sample) for row in few.rows] == [((1, 2), True)] * 2
    assert [pair.bots for pair in few.unsettled] == [("a", "b")]
    assert ([row.rank_range for row in many.rows], many.unsettled) == ([(1, 1), (2, 2)], [])
    assert many.rows[0].interval == pytest.approx((1 - 3 / 40, 1))


def test_the_rounds_that_it_names_would_settle_the_same_gap():
    boards = ([(1, 1)] * 3 + [(-1, -1)] * 2 + [(1, -1)] * 5) * 4
    (pair,) = coch(boards).unsettled
    assert coch(boards * (1 + pair.more_rounds)).unsettled == []
    assert coch(boards * (1 + pair.more_rounds // 2)).unsettled != []


def test_one_huge_payment_flags_the_sample():
    boards = [(1, -1, 1, -1), (-1, 1, -1, 1)] * 50 + [(900, -900, 0, 0)]
    rows = standings([cego_match(tuple("abcd"), boards)]).games["cego"].rows
    assert {row.bot for row in rows if row.small_sample} == {"a", "b"}


def test_cego_means_are_corrected_for_tablemates():
    skill = {"a": 40, "b": 40, "c": 0, "d": 0, "e": -20, "f": -60}
    groups = {}
    for names in ("acef", "abcd", "bdef"):
        own = np.array([skill[bot] for bot in names], dtype=float)
        groups[tuple(names)] = np.tile(own - own.mean(), (5, 1))
    against_the_field = [
        statistics.mean(
            skill[bot] - (skill[bot] + sum(skill[other] for other in others)) / 4
            for others in combinations(skill.keys() - {bot}, 3)
        )
        for bot in skill
    ]
    assert estimate(list(skill), groups).means == pytest.approx(against_the_field, abs=1e-9)


def test_bots_that_have_not_all_met_could_hold_any_rank():
    wins = [(1, 1)] * 100
    table = standings([team_match(("a", "b"), wins), team_match(("c", "d"), wins)]).games["coch"]
    assert {row.rank_range for row in table.rows} == {(1, 4)}


def test_by_score_can_disagree_with_the_rating():
    boards = ([(3, 1, -1, -3)] * 9 + [(-90, 92, 0, -2)]) * 30
    table = standings([cego_match(tuple("abcd"), boards)])
    assert [row.bot for row in table.games["cego"].rows] == list("abcd")
    assert [row.bot for row in table.games_by_score["cego"].rows] == list("bcda")


def test_cego_ratings_equal_a_direct_computation():
    chance = random.Random(2)
    boards = [tuple(chance.randrange(4) + bot for bot in range(4)) for _ in range(60)]
    match = cego_match(tuple("abcd"), boards)
    ties = statistics.mean(x == y for board in boards for x, y in combinations(board, 2))
    model = trueskill.TrueSkill(tau=0, draw_probability=ties)
    ratings = {bot: model.create_rating() for bot in "abcd"}
    for board, observation in zip(
        boards, Observations([match], GameInfo.of(GAMES["cego"])), strict=True
    ):
        order = [bot for bot, _ in observation]
        places = [sum(score > board["abcd".index(bot)] for score in board) for bot in order]
        for rated in model.rate([{bot: ratings[bot]} for bot in order], places):
            ratings |= rated
    for row in standings([match]).games["cego"].rows:
        assert (row.mu, row.sigma) == pytest.approx(tuple(ratings[row.bot]), abs=1e-9)


def verdict(differences, margin=0.0):
    test = SequentialTest(typical=1, margin=margin)
    for difference in differences:
        test.add(difference)
        if test.verdict != "undecided":
            break
    return test.verdict


def test_looking_after_every_board_seldom_names_a_winner_between_equals():
    chance = random.Random(3)

    def long_tailed():
        return (chance.choice((-1, 1)) * chance.paretovariate(2.5) for _ in range(600))

    assert sum(verdict(long_tailed()) != "undecided" for _ in range(200)) <= 10


def test_each_verdict_is_reached():
    assert verdict([2, 0, -2, 2] * 100) == "a"
    assert verdict([-2, 0, 2, -2] * 100) == "b"
    assert verdict([0] * 100, margin=0.1) == "even"
    assert verdict([0] * 50, margin=0.1) == "undecided"
