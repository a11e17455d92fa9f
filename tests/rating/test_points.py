"""Rating by points: one observation per duplicate deal."""

import random

import pytest
import trueskill
from msgspec.structs import replace

from arena.games import GAMES
from arena.rating.observations import outcome_of
from arena.records.games import GameInfo
from tests.rating.test_standings import cego_match, standings, team_match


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
    model = trueskill.TrueSkill(tau=0, draw_probability=leads.count(0) / len(leads))
    a, b = model.create_rating(), model.create_rating()
    for lead in leads:
        (a,), (b,) = model.rate([(a,), (b,)], ranks=[lead < 0, lead > 0])
    rows = {row.bot: row for row in standings([points_match(boards)]).games["coinche"].rows}
    assert (rows["a"].mu, rows["b"].sigma) == pytest.approx((a.mu, b.sigma), abs=1e-9)
    assert (rows["a"].boards, rows["a"].drawn, rows["a"].mean_score) == (20, leads.count(0), 1)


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
    outcome = outcome_of(replace(match, tables=tuple(tables)), GameInfo.of(GAMES["cego"]))
    assert outcome.shares().tolist() == [[-1, 1, 1 / 3, -1 / 3]]
