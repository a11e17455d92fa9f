import math
import random

import pytest
import trueskill

from arena.rating.standings import standings_of
from arena.records.match import MatchResult, TableResult
from arena.records.settings import Entry, Fixture, Limits, Settings, Tournament

TEAMS = ((0, 1, 0, 1), (1, 0, 1, 0))


def team_match(bots, boards, game="coch", number=0):
    """Each board gives the first bot's score at each of the two tables."""
    tables = tuple(
        TableResult(
            seating,
            [tuple(-board[table] if bot else board[table] for bot in seating) for board in boards],
            (0, 0, 0, 0),
        )
        for table, seating in enumerate(TEAMS)
    )
    return MatchResult(Fixture("id", game, number, bots, bots), 1, tables, True)


def cego_match(bots, boards):
    """Each board gives each bot's score, the same at every table."""
    table = TableResult((0, 1, 2, 3), boards, (0, 0, 0, 0))
    return MatchResult(Fixture("id", "cego", 0, bots, bots), 1, (table,) * 4, True)


def standings(results):
    games = tuple(dict.fromkeys(result.fixture.game for result in results))
    names = sorted({bot for result in results for bot in result.fixture.bots} - {"house"})
    entries = tuple(
        Entry(name, "", "", tuple(r.fixture.game for r in results if name in r.fixture.bots))
        for name in names
    )
    tournament = Tournament("t", b"", Settings(games, 1, {}, None, Limits()), entries)
    return standings_of(
        tournament, lambda game: [r for r in results if r.fixture.game == game], len(results)
    )


def test_ratings_equal_a_direct_computation_in_the_stated_order():
    chance = random.Random(1)
    played = {
        (number, pair): [(chance.choice([-1, 1]), chance.choice([-1, 0, 1])) for _ in range(20)]
        for number in (0, 1)
        for pair in (("a", "b"), ("a", "c"), ("b", "c"))
    }
    results = [team_match(pair, boards, number=n) for (n, pair), boards in played.items()]
    chance.shuffle(results)

    order = sorted((number, board, pair) for number, pair in played for board in range(20))
    margins = [(pair, sum(played[number, pair][board])) for number, board, pair in order]
    draws = sum(margin == 0 for _, margin in margins) / len(margins)
    model = trueskill.TrueSkill(tau=0, draw_probability=draws)
    ratings = {bot: model.create_rating() for bot in "abc"}
    for (one, other), margin in margins:
        (ratings[one],), (ratings[other],) = model.rate(
            [(ratings[one],), (ratings[other],)], ranks=[margin < 0, margin > 0]
        )

    rows = standings(results).games["coch"].rows
    assert [row.bot for row in rows] == sorted("abc", key=lambda bot: -model.expose(ratings[bot]))
    for row in rows:
        assert (row.mu, row.sigma) == pytest.approx(tuple(ratings[row.bot]), abs=1e-9)
        assert row.rating == pytest.approx(row.mu - 3 * row.sigma)


def test_a_board_is_judged_over_both_tables():
    table = standings([team_match(("a", "b"), [(1, 1), (1, -1), (1, 0), (-1, -1)])])
    first, second = sorted(table.games["coch"].rows, key=lambda row: row.bot)
    assert (first.bot, first.boards, first.won, first.drawn, first.lost) == ("a", 4, 2, 1, 1)
    assert (first.mean_score, second.mean_score) == (0.125, -0.125)


def test_bots_that_always_tie_end_level():
    rows = (
        standings([cego_match(("a", "b", "c", "house"), [(5, 5, 5, -15)] * 400)]).games["cego"].rows
    )
    assert [row.drawn for row in rows] == [400] * 3
    assert rows[0].mu - rows[-1].mu < rows[0].sigma


def test_overall_is_for_bots_that_play_every_game():
    table = standings(
        [
            team_match(("a", "b"), [(1, 1)] * 3),
            team_match(("a", "c"), [(1, 1)] * 3),
            team_match(("a", "b"), [(-1, -1)], game="coinche"),
        ]
    )
    assert {row.bot for row in table.overall.rows} == {"a", "b"}
    for row in table.overall.rows:
        one, other = (
            next(r for r in each.rows if r.bot == row.bot) for each in table.games.values()
        )
        assert row.mu == pytest.approx((one.mu + other.mu) / 2)
        assert row.sigma == pytest.approx(math.sqrt(one.sigma**2 + other.sigma**2) / 2)


def test_a_great_upset_is_rated_without_a_numerical_error():
    boards = [(300, 100, -100, -300)] * 1500 + [(-300, -100, 100, 300), (0, 0, 0, 0)]
    rows = standings([cego_match(tuple("abcd"), boards)]).games["cego"].rows
    assert [row.bot for row in rows] == list("abcd")
