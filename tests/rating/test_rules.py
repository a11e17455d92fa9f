"""What holds in every table, in every kind of tournament, for any results."""

import random
from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.records.settings import Entry, Limits, Settings, Tournament
from arena.reports.sentences import who_is_level
from arena.tournament.formats import standings_of
from benchmarks.made_up import cego_match, team_match, totals_of

GAMES = ("coch", "cego")
KINDS = {
    "round robin": {},
    "timed": {"timed": True},
    "settle": {"settle": 1, "margin": 0.02},
    "ladder": {"ladder": True},
}


@st.composite
def contests(draw):
    """Bots from equal to far apart, and any part of their matches, of any lengths."""
    chance = random.Random(draw(st.integers(0, 10**6)))
    spread, part = draw(st.sampled_from([0, 0.3, 1, 30])), draw(st.sampled_from([0.1, 0.5, 1]))
    lengths = draw(st.sampled_from([[1], [3], [40], [1, 8, 150]]))
    skills = {f"bot{n}": chance.gauss(0, spread) for n in range(draw(st.integers(4, 8)))}

    def boards(bots):
        return [
            [round(chance.gauss(skills[b])) for b in bots] for _ in range(chance.choice(lengths))
        ]

    results = [
        team_match(pair, [[(one > other) - (one < other)] * 2 for one, other in boards(pair)])
        for pair in combinations(skills, 2)
        if chance.random() < part
    ]
    results += [
        cego_match(four, boards(four))
        for four in combinations(skills, 4)
        if chance.random() < part * 4 / len(skills) ** 2
    ]
    return [*skills], results


def rated(kind, bots, results):
    keys = Settings(GAMES, 1, {}, None, Limits(), baselines=(bots[0],), **KINDS[kind])
    tournament = Tournament("t", b"", keys, tuple(Entry(bot, "", "", GAMES) for bot in bots))
    return standings_of(tournament, totals_of(tournament, results), len(results))


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=40, derandomize=True, deadline=None)
@given(contests())
def test_everything_in_a_table_follows_from_the_rating(kind, contest):
    bots, results = contest
    standings = rated(kind, bots, results)
    for table in (*standings.games.values(), standings.overall):
        rows = table.rows
        assert sorted(each.bot for each in (*rows, *table.unranked)) == bots
        assert [row.rating for row in rows] == sorted((row.rating for row in rows), reverse=True)
        assert [row.group for row in rows] == sorted(row.group for row in rows)
        for place, row in enumerate(rows):
            (low, high), (best, worst) = row.rating_interval, row.rank_range
            assert row.boards > 0
            assert low < row.rating < high
            assert row.sigma < 2 * 25 / 3
            assert 1 <= best <= row.rank <= worst <= len(rows)
            above = [n for n in range(len(rows)) if table.is_clearly_ahead(n, place)]
            below = [n for n in range(len(rows)) if table.is_clearly_ahead(place, n)]
            assert (best, worst) == (1 + len(above), len(rows) - len(below))
            assert row.beats == tuple(rows[n].bot for n in below if rows[n].baseline)
        for (one, upper), (other, lower) in permutations(enumerate(rows), 2):
            is_clear = table.is_clearly_ahead(one, other)
            assert is_clear or upper.rating_interval[0] <= lower.rating_interval[1]
            assert not is_clear or upper.group < lower.group
        close = [n for n in range(len(rows) - 1) if not table.is_clearly_ahead(n, n + 1)]
        assert [pair.bots for pair in table.unsettled] == [
            (rows[n].bot, rows[n + 1].bot) for n in close
        ]
        assert bool([*who_is_level(table)]) == bool(close)
    if settlement := standings.settlement:
        places = {row.bot: place for place, row in enumerate(standings.overall.rows)}
        for held in settlement.places:
            rivals = [bot for bot in bots[1:] if bot != held.bot]
            is_ahead = standings.overall.is_clearly_ahead
            level = [
                b for b in rivals if b not in places or not is_ahead(places[held.bot], places[b])
            ]
            assert sorted([*held.even, *held.open]) == level


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=10, derandomize=True, deadline=None)
@given(contests(), st.randoms())
def test_the_order_of_play_changes_nothing(kind, contest, chance):
    bots, results = contest
    one, other = (
        rated(kind, bots, each) for each in (results, chance.sample(results, len(results)))
    )
    assert (one.games, one.overall) == (other.games, other.overall)
