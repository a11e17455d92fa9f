"""The schedule and the table of `settle`, on made-up results whose truth is known."""

import random
from collections import Counter
from itertools import combinations

import pytest
from msgspec.structs import replace

from arena.records.settings import Entry, Limits, Settings, Tournament
from arena.tournament.formats import standings_of
from arena.tournament.formats.settle import Settle
from benchmarks.made_up import cego_match, team_match, totals_of

BOARDS = 30


def settled(bots, play, game="coch", rounds=1000, margin=0.02, **keys):
    settings = Settings((game,), rounds, {game: BOARDS}, None, Limits(), margin=margin, **keys)
    entries = tuple(Entry(bot, "", "", (game,)) for bot in sorted(bots))
    tournament, results = Tournament("t", b"secret", settings, entries), []

    def result_of(fixture):
        results.append(play(fixture, random.Random(fixture.id)))
        return results[-1]

    steps = Settle(tournament)
    steps.advance(result_of)
    return steps, standings_of(tournament, totals_of(tournament, results), len(results))


def by_edges(edge):
    """`edge` gives one bot's mean score against another."""

    def play(fixture, chance):
        wins = (1 + edge(*fixture.bots)) / 2
        boards = [(1, 1) if chance.random() < wins else (-1, -1) for _ in range(BOARDS)]
        return team_match(fixture.bots, boards, number=fixture.round)

    return play


def by_strength(strengths):
    return by_edges(lambda one, other: strengths[one] - strengths[other])


def test_the_play_goes_to_the_contenders_and_the_ranges_agree_with_the_claim():
    strengths = {"a": 0.5, "b": 0.42, "c": 0.34, **{f"d{n}": -0.03 * n for n in range(9)}}
    steps, table = settled(strengths, by_strength(strengths), settle=2)
    rows = table.games["coch"].rows
    assert table.settled_bots == ("a", "b")
    assert [row.rank_range for row in rows[:2]] == [(1, 1), (2, 2)]
    assert min(row.rank_range[0] for row in rows[2:]) == 3
    assert rows[1].boards > 3 * rows[-1].boards
    assert len(steps.schedule) < (steps.round + 1) * 66 / 2
    assert [row.rating for row in rows] == sorted((row.rating for row in rows), reverse=True)
    assert [(r.bot, r.rank_range) for r in table.overall.rows] == [
        (r.bot, r.rank_range) for r in rows
    ]
    # Those that dropped out have mostly met the best three, and are not marked down for it.
    for row in rows:
        others = [strength for bot, strength in strengths.items() if bot != row.bot]
        assert row.mean_score == pytest.approx(strengths[row.bot] - sum(others) / 11, abs=0.12)


def test_the_place_is_that_of_an_even_round_robin_though_another_wins_their_meetings():
    def edge(one, other):
        special = {("bully", "rival"): -0.5}
        strengths = {"bully": 0.7, "rival": 0.5}
        return special.get((one, other), strengths.get(one, 0) - strengths.get(other, 0))

    bots = ["bully", "rival", *(f"weak{number}" for number in range(10))]
    _, table = settled(bots, by_edges(edge), settle=1)
    assert table.settled_bots == ("bully",)
    assert [row.bot for row in table.games_by_score["coch"].rows[:2]] == ["bully", "rival"]


def test_bots_that_beat_one_another_in_a_ring_are_shown_to_be_even():
    ring = {("a", "b"): 0.6, ("b", "c"): 0.6, ("a", "c"): -0.6}
    _, table = settled("abc", by_edges(lambda *pair: ring[pair]), settle=1, margin=0.08)
    (place,) = table.settlement.places
    assert table.settlement.settled
    assert sorted([place.bot, *place.even]) == ["a", "b", "c"]
    assert [(row.rank_range[0], row.group) for row in table.games["coch"].rows][:2] == [(1, 1)] * 2


def test_the_limit_on_rounds_ends_it_unsettled():
    steps, table = settled("abc", by_edges(lambda *pair: 0), settle=1, rounds=3)
    assert (steps.is_over, len(steps.schedule), table.settled_bots) == (True, 9, ())
    assert len(table.settlement.places[0].open) == 2


def test_a_baseline_takes_no_place():
    strengths = {"a": 0.2, "b": -0.2, "best": 0.6, "twin": 0.2}
    _, table = settled(strengths, by_strength(strengths), settle=1, baselines=("best", "twin"))
    assert table.settled_bots == ("a",)
    assert table.settlement.places[0].even == []
    assert table.games["coch"].rows[0].bot == "best"


def test_among_four_sides_each_contender_meets_the_whole_field_in_every_round():
    strengths = {"a": 1.4, "b": 1.1, **{f"c{number}": 0 for number in range(9)}}

    def play(fixture, chance):
        boards = [tuple(chance.gauss(strengths[b]) for b in fixture.bots) for _ in range(BOARDS)]
        match = cego_match(fixture.bots, boards)
        return replace(match, fixture=fixture)

    steps, table = settled(strengths, play, game="cego", settle=1)
    assert table.settled_bots == ("a",)
    last = [fixture for fixture in steps.schedule if fixture.round == steps.round]
    assert len(last) < Counter(fixture.round for fixture in steps.schedule)[0]
    met = {pair for fixture in last for pair in combinations(fixture.bots, 2)}
    assert {("a", other) for other in strengths if other != "a"} <= met


def test_tablemates_that_stay_for_a_long_match_settle_no_place_among_equal_bots():
    bots = [f"b{number}" for number in range(9)]

    def play(fixture, chance):
        # How the four get on holds for the whole match, and averages out over many matches.
        form = [chance.gauss(0, 3) for _ in fixture.bots]
        boards = [tuple(chance.gauss(each) for each in form) for _ in range(10 * BOARDS)]
        return replace(cego_match(fixture.bots, boards), fixture=fixture)

    steps, table = settled(bots, play, game="cego", rounds=6, settle=1)
    assert (steps.round, table.settled_bots) == (5, ())
    assert len(steps.contenders) > 4
