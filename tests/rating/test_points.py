"""Rating by points: one observation per duplicate deal."""

import random

import pytest
from msgspec.structs import replace

from arena.games import GAMES
from arena.rating.totals import outcomes_of
from arena.records.games import GameInfo
from benchmarks.made_up import cego_match, standings, team_match


def points_match(boards, faulted=({}, {})):
    """Each board gives, per table, each deal's points for seat 0 less those for seat 1."""
    match = team_match(("a", "b"), [(1, 1)] * len(boards), game="coinche")
    tables = tuple(
        replace(
            table,
            points=[[(80 + lead, 80, 80 + lead, 80) for lead in board[number]] for board in boards],
            faulted=faulted[number],
        )
        for number, table in enumerate(match.tables)
    )
    return replace(match, tables=tables)


def tally_of_a(match):
    row = next(row for row in standings([match]).games["coinche"].rows if row.bot == "a")
    return row.won, row.drawn, row.lost


def test_each_deal_is_one_observation_whoever_won_the_board():
    chance = random.Random(1)
    boards = [[[chance.randrange(4) for _ in range(3)] for _ in "ab"] for _ in range(20)]
    leads = [one - other for board in boards for one, other in zip(*board, strict=True)]
    as_boards = team_match(("a", "b"), [[(lead > 0) - (lead < 0)] * 2 for lead in leads])
    by_points, by_score = (
        next(row for row in standings([match]).games[match.fixture.game].rows if row.bot == "a")
        for match in (points_match(boards), as_boards)
    )
    assert by_points.rating == by_score.rating != 25
    assert (by_points.boards, by_points.drawn, by_points.mean_score) == (20, leads.count(0), 1)


def test_deals_that_go_together_within_a_board_say_no_more_than_the_board():
    chance = random.Random(2)
    leads = [chance.choice((-1, 1)) for _ in range(400)]
    once, four_times = (
        standings([points_match([([lead] * deals, [0] * deals) for lead in leads])]).overall.rows[0]
        for deals in (1, 4)
    )
    assert four_times.sigma == pytest.approx(once.sigma, rel=0.03)


def test_a_deal_that_one_table_never_reached_is_left_out():
    assert tally_of_a(points_match([([5, 0, 9, 9], [0, 0])])) == (1, 1, 0)


@pytest.mark.parametrize(
    ("faulted", "tally"),
    [
        (({0: [2]}, {}), (0, 0, 3)),
        (({}, {0: [0]}), (3, 0, 0)),
        (({0: [0, 1]}, {}), (0, 3, 0)),
        (({0: [0, 1]}, {0: [1]}), (0, 0, 3)),
    ],
)
def test_a_fault_loses_every_deal_of_its_board(faulted, tally):
    assert tally_of_a(points_match([([50, 50], [0, 0, 0])], faulted)) == tally


def test_among_four_a_fault_is_last_and_leaves_the_others_in_order():
    match = cego_match(tuple("abcd"), [(0, 0, 0, 0)])
    tables = [replace(table, points=[[(90, -10, -30, -50)]]) for table in match.tables]
    tables[2] = replace(tables[2], faulted={0: [0]})
    (outcome,) = outcomes_of(replace(match, tables=tuple(tables)), GameInfo.of(GAMES["cego"]))
    ((a, b, c, d),) = outcome.observations
    assert b > c > d > a
