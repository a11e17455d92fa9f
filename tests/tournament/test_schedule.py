from collections import Counter
from itertools import combinations, pairwise, permutations

import pytest

from arena.engine.keyed_random import KeyedRandom
from arena.errors import InputError
from arena.games import DEFAULT_GAMES, GAMES
from arena.records.settings import Entry, Limits, Pins, Settings, Tournament
from arena.tournament.schedule import Rounds, covering_groups, match_random
from arena.tournament.seatings import is_fair, seatings_of


def tournament(bots, games=("cego",), rounds=1, secret=b"secret"):
    entries = tuple(Entry(f"bot{number:02}", "", "v1", DEFAULT_GAMES) for number in range(bots))
    pins = Pins({"house": Entry("house", "", "house-version", ("cego",))})
    return Tournament("t", secret, Settings(games, rounds, {}, None, Limits()), entries, pins)


def schedule(*arguments, known=(), **options):
    return Rounds(tournament(*arguments, **options), known).schedule()


def test_in_a_team_game_each_pair_meets_once_a_round_with_the_teams_swapped():
    fixtures = schedule(5, games=("coinche",), rounds=2)
    assert Counter(fixture.bots for fixture in fixtures) == dict.fromkeys(
        combinations([f"bot{number:02}" for number in range(5)], 2), 2
    )
    assert len({fixture.id for fixture in fixtures}) == 20
    keyed = match_random(tournament(5), fixtures[0])
    assert seatings_of(GAMES["coinche"].sides, keyed) == ((0, 1, 0, 1), (1, 0, 1, 0))


@pytest.mark.parametrize("bots", [4, 5, 6, 7, 11, 16, 33, 60])
def test_in_cego_every_pair_meets_and_all_play_about_equally(bots):
    fixtures = schedule(bots)
    assert all(len(set(fixture.bots)) == 4 for fixture in fixtures)
    pairs = {pair for fixture in fixtures for pair in combinations(fixture.bots, 2)}
    assert len(pairs) == bots * (bots - 1) // 2
    shares = Counter(bot for fixture in fixtures for bot in fixture.bots).values()
    assert max(shares) - min(shares) <= max(1, bots // 12)
    assert len(fixtures) < 400


def test_spare_seats_go_to_the_house():
    assert [fixture.bots for fixture in schedule(2)] == [("bot00", "bot01", "house", "house")]


def test_a_late_entry_keeps_every_foursome():
    before = schedule(10)
    after = schedule(11, known=before)
    assert set(before) < set(after)
    assert all("bot10" in fixture.bots for fixture in set(after) - set(before))
    assert schedule(11, known=[*after, *before]) == after


def test_cego_seatings_are_a_latin_square_drawn_by_the_secret():
    (fixture,) = schedule(4)
    squares = {
        seatings_of(
            GAMES["cego"].sides, match_random(tournament(4, secret=bytes([number])), fixture)
        )
        for number in range(20)
    }
    assert len(squares) > 5
    for square in squares:
        assert all(sorted(column) == [0, 1, 2, 3] for column in zip(*square, strict=True))
        assert len({pair for row in square for pair in pairwise(row)}) == 12


def test_too_many_matches_are_refused_at_once():
    with pytest.raises(InputError, match="the limit is 2,000,000"):
        schedule(100, games=("coch",), rounds=1000)


def test_planning_again_after_late_entries_changes_nothing():
    for secret in range(60):
        played, planned = [], []
        for bots in (6, 7, 8, 8):
            before = planned
            planned = Rounds(tournament(bots, secret=bytes([secret])), played, planned).schedule()
            played += planned
        assert planned == before


@pytest.mark.parametrize(
    "sides",
    [
        ((0,), (1, 2)),
        ((0, 2), (1,), (3,)),
        ((0, 3), (1, 4), (2, 5)),
        *(tuple((seat,) for seat in range(seats)) for seats in (3, 5, 6)),
    ],
)
def test_each_bot_takes_each_side_equally_often_and_verify_knows_the_seatings(sides):
    seatings = seatings_of(sides, KeyedRandom(b"key"))
    for side in sides:
        assert all(len({seating[seat] for seat in side}) == 1 for seating in seatings)
        counts = Counter(seating[side[0]] for seating in seatings)
        assert counts == dict.fromkeys(range(len(sides)), len(seatings) // len(sides))
    assert len(set(seatings)) == len(seatings)
    bots = "abcdef"[: len(sides)]
    assert is_fair(sides, bots, seatings)
    assert not is_fair(sides, bots, [seatings[0], seatings[0]])
    assert not is_fair(sides, bots, [(0,) * len(seatings[0])])


@pytest.mark.parametrize(("seats", "tables"), [(3, 6), (4, 4), (5, 10), (6, 6)])
def test_each_bot_sits_after_each_other_equally_often(seats, tables):
    seatings = seatings_of(tuple((seat,) for seat in range(seats)), KeyedRandom(b"key"))
    neighbours = Counter(pair for seating in seatings for pair in pairwise(seating))
    assert len(seatings) == tables
    assert neighbours == dict.fromkeys(permutations(range(seats), 2), tables // seats)


@pytest.mark.parametrize("bots", [4, 7, 12, 60])
def test_in_threes_every_pair_meets_in_few_matches(bots):
    groups = covering_groups([f"{number:02}" for number in range(bots)], 3, [])
    pairs = {pair for group in groups for pair in combinations(group, 2)}
    assert len(pairs) == bots * (bots - 1) // 2
    assert len(groups) <= len(pairs) / 2
