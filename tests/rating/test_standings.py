"""A table's figures, on made-up results whose truth is known."""

import math
import random
import statistics
from itertools import combinations

import numpy as np
import pytest
from msgspec.structs import replace

from benchmarks.made_up import cego_match, standings, team_match, true_ratings

WIN, DRAW, LOSS = (1, 1), (1, -1), (-1, -1)


def record(won, drawn, lost):
    return [WIN] * won + [DRAW] * drawn + [LOSS] * lost


def coch(boards):
    return standings([team_match(("a", "b"), boards)]).games["coch"]


def by_bot(ranking):
    return {row.bot: row for row in ranking.rows}


def test_a_board_is_judged_over_both_tables():
    first, second = coch([(1, 1), (1, -1), (1, 0), (-1, -1)]).rows
    assert (first.bot, first.boards, first.won, first.drawn, first.lost) == ("a", 4, 2, 1, 1)
    assert (first.mean_score, second.mean_score) == (0.125, -0.125)


def test_a_cego_bot_wins_a_board_on_which_it_beats_most_of_the_others():
    boards = [(2, 3, -1, -4), (2, -1, 3, -4), (2, -4, -1, 3), (0, 0, 5, -5)]
    a = by_bot(standings([cego_match(tuple("abcd"), boards)]).overall)["a"]
    assert (a.won, a.drawn, a.lost) == (3, 1, 0)


def test_bots_that_always_tie_end_level():
    rows = (
        standings([cego_match(("a", "b", "c", "house"), [(5, 5, 5, -15)] * 400)]).games["cego"].rows
    )
    assert [(row.rank, row.rating, row.drawn, row.mean_score) for row in rows] == [
        (1, 25, 400, 5)
    ] * 3


def test_a_fault_counts_once_for_a_board_whatever_its_seats_and_tables():
    match = team_match(("a", "b"), record(0, 0, 3))
    first, second = match.tables
    tables = (
        replace(first, faults=(2, 0, 1, 0), faulted={0: [0, 2], 1: [0]}),
        replace(second, faults=(0, 1, 0, 1), faulted={0: [1, 3]}),
    )
    rows = standings([replace(match, tables=tables)]).overall.rows
    assert [(row.bot, row.faults) for row in rows] == [("b", 0), ("a", 2)]


def test_a_few_wins_settle_nothing_and_an_unbeaten_bot_has_a_finite_interval():
    few = coch(record(4, 0, 0))
    assert [(row.rank_range, row.small_sample) for row in few.rows] == [((1, 2), True)] * 2
    assert [pair.bots for pair in few.unsettled] == [("a", "b")]
    for count in (40, 20_000):
        many = coch(record(count, 0, 0))
        assert ([row.rank_range for row in many.rows], many.unsettled) == ([(1, 1), (2, 2)], [])
        low, high = many.rows[0].rating_interval
        assert 25 < low < low + 4 < high < 45
        assert many.rows[0].interval == pytest.approx((1 - 3 / count, 1))


def test_the_rounds_that_it_names_would_settle_the_same_gap():
    boards = record(3, 5, 2) * 4
    (pair,) = coch(boards).unsettled
    assert coch(boards * (1 + pair.more_rounds)).unsettled == []
    assert coch(boards * (1 + pair.more_rounds // 2)).unsettled != []


def test_bots_that_no_match_links_could_be_in_either_order():
    wins = record(90, 0, 10)
    table = standings([team_match(("a", "b"), wins), team_match(("c", "d"), wins)])
    for ranking in (table.games["coch"], table.games_by_score["coch"]):
        assert [row.rank_range for row in ranking.rows] == [(1, 3), (1, 3), (2, 4), (2, 4)]


def test_meeting_one_opponent_far_more_often_does_not_bend_the_ratings():
    # They beat one another in a ring, so whichever pair met most would decide.
    ring = [team_match(pair, record(40, 0, 20)) for pair in (("a", "b"), ("b", "c"), ("c", "a"))]
    rows = standings([*ring, *[ring[0]] * 30], ladder=True).games["coch"].rows
    assert [(row.rating, row.mean_score) for row in rows] == [(25, 0)] * 3


def test_cego_ratings_do_not_depend_on_who_sat_with_whom():
    chance, skills = random.Random(1), dict(zip("abcdef", (1, 1, 0, 0, -0.5, -1.5), strict=True))
    matches = [
        cego_match(tuple(four), [[chance.gauss(skills[b]) for b in four] for _ in range(3000)])
        for four in ("acef", "abcd", "bdef")
    ]
    rows = by_bot(standings(matches).overall)
    for bot, skill in skills.items():
        assert rows[bot].rating == pytest.approx(25 + 25 / 6 * skill, abs=0.3)


@pytest.mark.parametrize(("boards", "rounds"), [(30, 1), (1, 8)])
def test_cego_intervals_hold_the_truth_although_a_boards_pairs_go_together(boards, rounds):
    chance, skills, bots = np.random.default_rng(1), np.linspace(0.5, -0.5, 5), tuple("abcde")
    beats = np.vectorize(statistics.NormalDist(0, math.sqrt(2)).cdf)
    won = beats(np.subtract.outer(skills, skills))
    truth, held = dict(zip(bots, true_ratings(won, 0 * won), strict=True)), []
    for _ in range(100):
        matches = [
            cego_match(
                tuple(bots[n] for n in four),
                chance.normal(skills[[*four]], 1, (boards, 4)).tolist(),
            )
            for four in [*combinations(range(5), 4)] * rounds
        ]
        for row in standings(matches).overall.rows:
            held.append(row.rating_interval[0] <= truth[row.bot] <= row.rating_interval[1])
    assert 0.93 <= np.mean(held) <= 0.98


def test_overall_is_for_bots_that_play_every_game():
    table = standings(
        [
            team_match(("a", "b"), record(3, 0, 0)),
            team_match(("a", "c"), record(3, 0, 0)),
            team_match(("a", "b"), record(0, 0, 1), game="coinche"),
        ]
    )
    assert [(row.bot, row.boards) for row in table.overall.rows] == [("a", 7), ("b", 4)]
    assert [(each.bot, each.reason) for each in table.overall.unranked] == [
        ("c", "it does not play Coinche")
    ]


def test_overall_intervals_hold_in_a_part_of_a_round_though_each_bot_has_its_best_game():
    chance, bots = np.random.default_rng(1), [f"bot{number:02}" for number in range(14)]
    beats = np.vectorize(statistics.NormalDist().cdf)
    skills = np.linspace(0.8, -0.8, 14) + chance.normal(0, 0.5, (2, 14))
    won = {
        g: beats(np.subtract.outer(s, s)) for g, s in zip(("coch", "coinche"), skills, strict=True)
    }
    truth, held = true_ratings(sum(won.values()) / 2, np.zeros((14, 14))), []
    for _ in range(40):
        results = [
            team_match((bots[a], bots[b]), record(wins, 0, 30 - wins), game)
            for game in won
            for a, b in combinations(range(14), 2)
            for wins in [chance.binomial(30, won[game][a, b])]
            if b - a == 1 or chance.random() < 0.4
        ]
        for row in standings(results).overall.rows:
            held.append(row.rating_interval[0] <= truth[int(row.bot[3:])] <= row.rating_interval[1])
    assert 0.93 <= np.mean(held) <= 0.98


def test_one_lopsided_game_does_not_drown_the_others():
    table = standings(
        [
            team_match(("a", "b"), record(5000, 0, 0)),
            team_match(("a", "b"), record(40, 0, 160), game="coinche"),
            cego_match(("a", "b", "house", "house"), [(1, 0, 0, -1)] * 40 + [(0, 1, 0, -1)] * 160),
        ]
    )
    mean_lead = statistics.fmean(by_bot(each)["a"].rating - 25 for each in table.games.values())
    assert mean_lead > 1
    assert [row.bot for row in table.overall.rows] == ["b", "a"]


def test_a_game_with_few_boards_does_not_wipe_out_what_the_others_show():
    pairs = [*combinations("abcd", 2)]
    results = [team_match(pair, record(60, 0, 40)) for pair in pairs]
    alone = standings(results).overall.rows
    both = standings([*results, *(team_match(pair, [LOSS], "coinche") for pair in pairs)])
    assert [(row.bot, row.rank_range) for row in both.overall.rows] == [
        (row.bot, row.rank_range) for row in alone
    ]
    assert both.says == {"coch": 1, "coinche": 0.03}


def test_the_mean_scores_interval_takes_the_duplicate_board_as_its_unit():
    boards = record(300, 500, 200)
    first = coch(boards).rows[0]
    reach = 1.962 * statistics.stdev(sum(board) / 2 for board in boards) / math.sqrt(1000)
    assert first.interval == pytest.approx((0.1 - reach, 0.1 + reach), abs=2e-4)
    assert not first.small_sample


def test_one_huge_payment_flags_the_sample():
    boards = [(1, -1, 1, -1), (-1, 1, -1, 1)] * 50 + [(900, -900, 0, 0)]
    rows = standings([cego_match(tuple("abcd"), boards)]).games["cego"].rows
    assert {row.bot for row in rows if row.small_sample} == {"a", "b"}


def test_cego_means_are_corrected_for_tablemates():
    skill = {"a": 40, "b": 40, "c": 0, "d": 0, "e": -20, "f": -60}
    matches = []
    for names in ("acef", "abcd", "bdef"):
        own = np.array([skill[bot] for bot in names], dtype=float)
        matches.append(cego_match(tuple(names), np.tile(own - own.mean(), (5, 1)).tolist()))
    against_the_field = {
        bot: statistics.mean(
            skill[bot] - (skill[bot] + sum(skill[other] for other in others)) / 4
            for others in combinations(skill.keys() - {bot}, 3)
        )
        for bot in skill
    }
    rows = standings(matches).games["cego"].rows
    assert {row.bot: row.mean_score for row in rows} == pytest.approx(against_the_field, abs=1e-8)


def test_by_score_can_disagree_with_the_rating():
    boards = ([(3, 1, -1, -3)] * 9 + [(-90, 92, 0, -2)]) * 30
    table = standings([cego_match(tuple("abcd"), boards)])
    assert [row.bot for row in table.games["cego"].rows] == list("abcd")
    assert [row.bot for row in table.games_by_score["cego"].rows] == list("bcda")
