"""A bot's standing over time: what is stored, and how it is plotted."""

from datetime import UTC, datetime, timedelta, timezone
from itertools import pairwise

import pytest
from msgspec.structs import replace

from arena.records.rank_history import Point, Standing
from arena.records.settings import Limits, Settings, Tournament
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments
from arena.web.pages.bot_page import past_of

START = datetime(2031, 2, 1, tzinfo=UTC)


@pytest.fixture
def history(tmp_path):
    tournament = Tournament("cup", b"secret", Settings(("coch",), 1, {}, None, Limits()), ())
    with open_database(Home(tmp_path / "home"), create=True) as database, database.writing():
        yield Tournaments(database).save(tournament, "", []).history


def point(version, seconds, rank, boards=10, tables=("overall",)):
    standing = Standing(rank, 11, 25.0, boards, boards, 0, 0, 0, provisional=False)
    at = START + timedelta(seconds=seconds)
    return Point(at, at, version, dict.fromkeys(tables, standing))


def add(history, *words, bot="ana", **more):
    added = point(*words, **more)
    history.add(bot, added.version, added.at, added.tables)


def past_at(history, seconds, submitted=()):
    """Return ana's past at a time when its last point still holds."""
    points = history.of("ana")
    return past_of(points, submitted, replace(points[-1], at=START + timedelta(seconds=seconds)))


def test_a_day_of_changes_leaves_few_points_and_each_version_its_last_results(history):
    for number in range(2880):
        add(history, "first", 30 * number, 1 + number % 11, boards=number)
    add(history, "second", 86400, 3)
    add(history, "second", 86500, 3)
    *first, second = history.of("ana")
    assert 20 < len(first) < 50
    assert (first[0].at, first[-1].tables["overall"].boards) == (START, 2879)
    assert max(b.at - a.at for a, b in pairwise(first)) < timedelta(hours=7)
    assert (second.version, second.at) == ("second", START + timedelta(days=1))


def test_the_plot_has_the_first_rank_on_top_and_a_mark_per_version(history):
    for version, seconds, rank in (("a", 0, 11), ("a", 25, 6), ("c", 50, 2), ("d", 51, 1)):
        add(history, version, seconds, rank)
    submitted = [(version, "2031-02-01T00:00:00+00:00") for version in "abcd"]
    (plot,), versions = past_at(history, 100, submitted)
    assert plot.path == "M2.0 100.0H26.0V50.0H50.0V10.0H50.96V0.0H98"
    marks = [(mark.point.version, mark.x, mark.has_label) for mark in plot.marks]
    assert marks == [("a", 2, True), ("c", 50, False), ("d", 50.96, True)]
    results = [(each.number, each.last and each.last.tables["overall"].rank) for each in versions]
    assert results == [(4, 1), (3, 2), (2, None), (1, 6)]


def test_going_back_to_an_old_version_gives_it_a_new_mark_and_row(history):
    submitted = []
    for seconds, (version, rank) in enumerate((("a", 5), ("b", 9), ("a", 4))):
        submitted.append((version, (START + timedelta(seconds=seconds)).isoformat()))
        add(history, version, seconds, rank)
    (plot,), versions = past_at(history, 0, submitted)
    assert [mark.point.version for mark in plot.marks] == ["a", "b", "a"]
    results = [(each.version, each.last.tables["overall"].rank) for each in versions]
    assert results == [("a", 4), ("b", 9), ("a", 5)]


def test_a_version_that_drops_a_game_has_its_mark_and_ends_that_games_lines(history):
    add(history, "a", 0, 6, tables=("coch", "cego", "overall"))
    add(history, "b", 50, 1, tables=("coch",))
    overall, coch, cego = past_at(history, 100).plots
    assert (overall.table, coch.table, cego.table) == ("overall", "coch", "cego")
    assert (coch.path, coch.has_ended) == ("M2.0 50.0H50.0V0.0H98", False)
    for plot in (overall, cego):
        assert (plot.path, plot.has_ended) == ("M2.0 50.0H50.0", True)
        assert [(m.x, m.y, m.point.version) for m in plot.marks] == [(2, 50, "a"), (50, None, "b")]


def test_a_version_with_no_rank_yet_ends_the_line_where_it_was_submitted(history):
    add(history, "a", 0, 6)
    submitted = [("a", START.isoformat()), ("b", (START + timedelta(seconds=25)).isoformat())]
    (plot,), versions = past_of(history.of("ana"), submitted, point("b", 100, 0, tables=()))
    assert (plot.path, plot.has_ended) == ("M2.0 50.0H26.0", True)
    assert [(m.x, m.y, m.point.version) for m in plot.marks] == [(2, 50, "a"), (26, None, "b")]
    assert [each.last is None for each in versions] == [True, False]


def test_a_version_that_loses_its_rank_keeps_its_results_and_its_line_ends(history):
    add(history, "a", 0, 6)
    add(history, "a", 25, 1)
    (plot,), (version,) = past_of(history.of("ana"), [], point("a", 100, 0, tables=()))
    assert (plot.path, plot.has_ended) == ("M2.0 50.0H26.0V0.0H26.0", True)
    assert version.last.tables["overall"].rank == 1


def test_a_time_without_a_rank_is_a_gap_in_the_line(history):
    add(history, "a", 0, 0, tables=())
    assert history.of("ana") == []
    add(history, "a", 0, 6)
    add(history, "a", 49, 0, tables=())
    add(history, "a", 50, 1)
    add(history, "a", 51, 2)
    (plot,), _ = past_at(history, 100)
    assert (plot.path, plot.has_ended) == ("M2.0 50.0H49.04M50.0 0.0H50.96V10.0H98", False)


def test_the_history_gives_each_bots_point_at_a_moment(history):
    for bot, seconds, rank in (("ana", 0, 3), ("ana", 50, 2), ("ana", 51, 1), ("ben", 51, 2)):
        add(history, str(rank), seconds, rank, bot=bot)

    def ranks_at(seconds):
        moment = (START + timedelta(seconds=seconds)).astimezone(timezone(timedelta(hours=9)))
        return {bot: each.tables["overall"].rank for bot, each in history.at(moment).items()}

    assert [ranks_at(each) for each in (-1, 49, 50, 99)] == [
        {},
        {"ana": 3},
        {"ana": 2},
        {"ana": 1, "ben": 2},
    ]


def test_a_rank_that_held_for_days_is_not_thinned_out(history):
    for seconds, rank in ((0, 9), (1000, 8), (1001, 7), (500_000, 1)):
        add(history, "a", seconds, rank)
    assert history.at(START + timedelta(days=2))["ana"].tables["overall"].rank == 7
