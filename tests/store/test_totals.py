"""The stored totals are always those of the matches that count, and standings read nothing else."""

import random
from itertools import combinations

import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from arena.rating.totals import Tally
from arena.records.match import MatchRecord, Summary
from arena.records.settings import Entry, Fixture, Limits, Settings, Tournament
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.roster import Roster
from arena.store.rulings import Disqualifications
from arena.store.stored_totals import StoredTotals
from arena.store.tournaments import Tournaments
from arena.tournament.keeper import computed_standings
from benchmarks.made_up import cego_match

BOTS = tuple("abcdef")
ENTRIES = tuple(Entry(bot, "", "", ("cego",)) for bot in BOTS)
CUP = Tournament("cup", b"", Settings(("cego",), 1, {}, None, Limits()), ENTRIES)
FIXTURES = [
    Fixture(f"{n:016}", "cego", 0, four, four) for n, four in enumerate(combinations(BOTS, 4))
]


def record_of(fixture, chance):
    boards = [[chance.randrange(-2, 3) for _ in fixture.bots] for _ in range(4)]
    times = {bot: Summary(8, chance.randrange(9) / 8, chance.random()) for bot in fixture.bots}
    return MatchRecord(replace(cego_match(fixture.bots, boards), fixture=fixture), (), b"", times)


def plain(totals):
    games = {game: dict(bots) for game, bots in totals.games.items()}
    return to_builtins((totals.counts, games))


@pytest.fixture
def database(tmp_path):
    with open_database(Home(tmp_path), create=True) as database:
        yield database


@pytest.mark.parametrize("seed", range(5))
def test_they_follow_every_change_to_the_matches_and_the_schedule(database, seed):
    chance, results = random.Random(seed), Tournaments(database).save(CUP, "", [])
    results.repair_totals()
    for _ in range(60):
        fixture, schedule = chance.choice(FIXTURES), results.schedule()
        if (step := chance.random()) < 0.6:
            if fixture.id in results.played_ids():
                results.set_aside(fixture.id, ())
            results.add(record_of(fixture, chance))
        elif step < 0.85 and fixture not in schedule:
            results.extend_schedule([fixture], len(schedule))
        else:
            results.replace_schedule(chance.sample(FIXTURES, chance.randrange(len(FIXTURES))))
        tally = Tally(CUP)
        for result in results.counting():
            tally.add(result, results.summaries.in_match(result.fixture.id))
        assert plain(StoredTotals(database, 1).read([])) == plain(tally.totals)


def test_standings_read_no_match_and_leave_out_void_ones(database):
    chance, results = random.Random(0), Tournaments(database).save(CUP, "", FIXTURES)
    results.repair_totals()
    for fixture in FIXTURES:
        results.add(record_of(fixture, chance))
    statements = []
    database.execute("SELECT 1").connection.set_trace_callback(statements.append)
    assert computed_standings(results).matches_played == 15
    assert statements
    assert not [each for each in statements if "matches" in each or "summaries" in each]

    Roster(database).add(ENTRIES[0], "a.py", lambda: None)
    Disqualifications(database).add(ENTRIES[0], "Copied.")
    standings = computed_standings(results)
    counts = (standings.matches_played, standings.matches_scheduled, standings.matches_void)
    assert counts == (5, 5, 10)
    assert {row.bot: row.boards for row in standings.overall.rows} == dict.fromkeys("bcdef", 16)
