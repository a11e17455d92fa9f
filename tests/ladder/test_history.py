"""A bot's standing over time: what is stored, and how it is plotted."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from arena.records.history import Standing
from arena.records.settings import Limits, Settings, Tournament
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments
from arena.web.pages.history import past_of

START = datetime(2031, 2, 1, tzinfo=UTC)


@pytest.fixture
def history(tmp_path):
    tournament = Tournament("cup", b"secret", Settings(("coch",), 1, {}, None, Limits()), ())
    with open_database(Home(tmp_path / "home"), create=True) as database, database.writing():
        yield Tournaments(database).save(tournament, "", []).history


def add(history, version, seconds, rank, boards=10):
    standing = Standing(rank, 11, 25.0, boards, boards, 0, 0, 0, provisional=False)
    history.add("ana", version, START + timedelta(seconds=seconds), {"overall": standing})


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
    (plot,), versions = past_of(history.of("ana"), submitted, START + timedelta(seconds=100))
    assert plot.path == "M2 100.0H2.0V100.0H26.0V50.0H50.0V10.0H50.96V0.0H98"
    marks = [(mark.number, mark.x, mark.has_label) for mark in plot.marks]
    assert marks == [(1, 2, True), (3, 50, False), (4, 50.96, True)]
    results = [(each.number, each.last and each.last.tables["overall"].rank) for each in versions]
    assert results == [(4, 1), (3, 2), (2, None), (1, 6)]


def test_going_back_to_an_old_version_gives_it_a_new_number(history):
    submitted = []
    for seconds, (version, rank) in enumerate((("a", 5), ("b", 9), ("a", 4))):
        submitted.append((version, (START + timedelta(seconds=seconds)).isoformat()))
        add(history, version, seconds, rank)
    (plot,), versions = past_of(history.of("ana"), submitted, START)
    assert [mark.number for mark in plot.marks] == [1, 2, 3]
    results = [(each.version, each.last.tables["overall"].rank) for each in versions]
    assert results == [("a", 4), ("b", 9), ("a", 5)]
