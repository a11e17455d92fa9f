"""A small home from each release opens whole. Never make one again: add another beside it."""

import csv
import gzip
import io
import shutil
from pathlib import Path

import pytest

from arena.store.database import open_database
from arena.store.disqualifications import Disqualifications
from arena.store.home import Home
from arena.store.schema import SCHEMA_VERSION
from arena.store.terms import StoredTerms
from arena.store.tournaments import Tournaments
from arena.store.uploads import Uploads

HOMES = Path(__file__).with_name("homes")


def figures(sheet):
    kept = ("game", "rank", "bot", "owner", "rating", "boards", "mean_score", "faults")
    return [[row[column] for column in kept] for row in csv.DictReader(io.StringIO(sheet))]


@pytest.mark.parametrize("version", range(1, SCHEMA_VERSION + 1))
def test_a_stored_home_opens_and_its_tournament_goes_on(arena, version):
    stored = HOMES / str(version)
    shutil.copytree(stored / "home", arena.home)
    export = gzip.decompress((stored / "export.jsonl.gz").read_bytes()).decode()
    rankings = figures((stored / "rankings.csv").read_text())

    assert arena("export", "--private").stdout == export
    assert figures(arena("rankings", "--format", "csv").stdout) == rankings
    assert figures(arena("verify", "-", "--format", "csv", input=export).stdout) == rankings
    assert arena("bots").stdout.count("submitted") == 4
    assert "| started" in arena("logs", "north").stdout
    board = arena("boards", "--fault").stdout.splitlines()[2].split()[0]
    assert "Fault (crash) by west" in arena("replay", board).stdout

    matches = arena.stored_matches()
    assert "no match is missing" in arena("run", stored / "cup.toml").stderr
    cego_again = (stored / "cup.toml").read_text() + 'games = "cego"\nrounds = 2'
    arena("run", arena.write("cup.toml", cego_again))
    assert arena.stored_matches() == matches + 1


def test_a_stored_ladder_keeps_its_table_its_history_and_the_organisers_decisions(arena):
    shutil.copytree(HOMES / "6/home", arena.home)
    rankings = figures((HOMES / "6/ladder.csv").read_text())
    export = arena("export", "ladder").stdout
    assert figures(arena("rankings", "ladder", "--format", "csv").stdout) == rankings
    assert figures(arena("verify", "-", "--format", "csv", input=export).stdout) == rankings
    assert "It copied east." in export
    assert "ladder, frozen, published" in arena("tournaments").stdout
    assert "team-m: until 2999-02-01 12:00:00 UTC" in arena("extend").stdout
    with open_database(Home(arena.home), create=False) as database:
        ladder = Tournaments(database).named("ladder")
        assert len({point.version for point in ladder.history.of("middle")}) == 2
        assert ladder.terms().deadline.isoformat() == "2999-01-01T12:00:00+00:00"


def test_a_stored_variant_stays_disqualified_and_a_stored_upload_stays_queued(arena):
    shutil.copytree(HOMES / "7/home", arena.home)
    with open_database(Home(arena.home), create=False) as database:
        deep, north = StoredTerms(database).frozen()["final"]
        rulings = Disqualifications(database)
        assert (rulings.find(deep).reason, rulings.find(north)) == ("It copied east.", None)
        uploads = Uploads(database).latest_of("team-late", 5)
        assert [upload.state for upload in uploads] == ["waiting", "replaced"]
