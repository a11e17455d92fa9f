"""The rater is TrueSkill: it gives what the package's `rate` gives, in any order of play."""

import random
from itertools import combinations
from statistics import fmean

import numpy as np
import pytest
import trueskill

from arena.rating.skill import skills_of
from benchmarks.made_up import cego_match, standings, team_match


def ratings_in(table):
    return {row.bot: row.rating for row in table.overall.rows}


def test_after_one_win_it_is_the_packages_update():
    model = trueskill.TrueSkill(tau=0, draw_probability=0.01)
    (winner,), (loser,) = model.rate([(model.create_rating(),), (model.create_rating(),)])
    skills = skills_of(np.array([[0.0, 1], [0, 0]]), np.zeros((2, 2)))
    assert skills.mu == pytest.approx([winner.mu, loser.mu], abs=1e-3)


@pytest.mark.parametrize("size", [2, 4])
def test_a_large_even_round_robin_agrees_with_the_packages_rate(size):
    chance, skills = random.Random(1), {f"bot{n}": 1.5 * n for n in range(6)}
    groups = [*combinations(skills, size)]
    # Whole numbers, so that there are draws.
    boards = {
        group: [[round(chance.gauss(skills[bot], 25 / 6) / 2) for bot in group]
                for _ in range(1200 // size**2)]
        for group in groups
    }  # fmt: skip
    played = [(group, board) for group in groups for board in boards[group]]
    chance.shuffle(played)
    ties = fmean(one == other for _, board in played for one, other in combinations(board, 2))
    model = trueskill.TrueSkill(tau=0, draw_probability=ties)
    theirs = {bot: model.create_rating() for bot in skills}
    for group, board in played:
        seated = chance.sample([*zip(group, board, strict=True)], size)
        for rated in model.rate([{b: theirs[b]} for b, _ in seated], [-s for _, s in seated]):
            theirs |= rated

    matches = [
        cego_match(group, each)
        if size == 4
        else team_match(group, [[(one > other) - (one < other)] * 2 for one, other in each])
        for group, each in boards.items()
    ]
    ours = ratings_in(standings(matches))
    drift = fmean(rating.mu for rating in theirs.values()) - 25
    assert max(ours.values()) - min(ours.values()) > 6
    assert ours == pytest.approx({bot: theirs[bot].mu - drift for bot in skills}, abs=0.2)


@pytest.mark.parametrize("wins", [5, 40, 4000, 10**6])
def test_an_unbeaten_bots_rating_converges_and_so_grows_smoothly(wins):
    (mu, _), (later, _) = (
        skills_of(np.array([[0.0, each], [0, 0]]), np.zeros((2, 2))).mu
        for each in (wins, 1.01 * wins)
    )
    assert 0 < later - mu < 0.03


def test_a_great_upset_is_rated_without_a_numerical_error():
    boards = [(300, 100, -100, -300)] * 1500 + [(-300, -100, 100, 300), (0, 0, 0, 0)]
    assert list(ratings_in(standings([cego_match(tuple("abcd"), boards)]))) == list("abcd")


def test_a_long_chain_in_which_nobody_ever_beat_a_better_bot_is_in_order():
    bots = [f"bot{number:02}" for number in range(40)]
    table = standings([team_match(pair, [(1, 1)] * 30) for pair in combinations(bots, 2)])
    assert [(row.bot, row.rank_range) for row in table.overall.rows] == [
        (bot, (rank, rank)) for rank, bot in enumerate(bots, start=1)
    ]
