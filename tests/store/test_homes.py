"""A small home from each release opens whole. Never make one again: add another beside it."""

import csv
import gzip
import io
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from arena.store.database import open_database
from arena.store.home import Home
from arena.store.roster import Roster
from arena.store.rulings import Disqualifications, StoredTerms
from arena.store.schema import SCHEMA_VERSION
from arena.store.tournaments import Tournaments
from arena.store.uploads import Uploads

HOMES = Path(__file__).with_name("homes")


FACTS = ("game", "bot", "owner", "boards", "mean_score")
TABLE = (*FACTS, "rank", "rating", "best_rank", "worst_rank", "won", "faults")


def rows_of(sheet):
    return list(csv.DictReader(io.StringIO(sheet)))


def figures(sheet, kept):
    return [[row[column] for column in kept] for row in rows_of(sheet)]


def close_as_its_release_did(arena, name):
    with closing(sqlite3.connect(arena.home / "arena.db")) as database, database:
        database.execute("UPDATE tournaments SET closed = 1 WHERE name = ?", (name,))


@pytest.mark.parametrize("version", range(1, SCHEMA_VERSION + 1))
def test_a_stored_home_opens_and_its_tournament_goes_on(arena, version):
    stored = HOMES / str(version)
    shutil.copytree(stored / "home", arena.home)
    export = gzip.decompress((stored / "export.jsonl.gz").read_bytes()).decode()
    rankings, then = arena("rankings", "--format", "csv").stdout, stored / "rankings.csv"

    assert arena("export", "--private").stdout == export
    assert sorted(figures(rankings, FACTS)) == sorted(figures(then.read_text(), FACTS))
    assert version < 8 or rows_of(rankings) == rows_of(then.read_text())
    assert arena("verify", "-", "--format", "csv", input=export).stdout == rankings
    assert arena("bots").stdout.count("submitted") == 4
    assert "| started" in arena("logs", "north").stdout
    board = arena("boards", "--fault").stdout.splitlines()[2].split()[0]
    assert "Fault (crash) by west" in arena("replay", board).stdout

    matches = arena.stored_matches()
    assert "no match is missing" in arena("run", stored / "cup.toml").stderr
    cego_again = (stored / "cup.toml").read_text() + 'games = "cego"\nrounds = 2'
    arena("run", arena.write("cup.toml", cego_again))
    assert arena.stored_matches() == matches + 1


@pytest.mark.parametrize("version", range(1, 8))
def test_a_tournament_that_an_earlier_rater_closed_keeps_its_table(arena, version):
    shutil.copytree(HOMES / f"{version}/home", arena.home)
    close_as_its_release_did(arena, "cup")
    table = figures((HOMES / f"{version}/rankings.csv").read_text(), TABLE)

    def shown():
        return figures(arena("rankings", "cup", "--format", "csv").stdout, TABLE)

    assert shown() == table
    assert "Overall" in arena("rankings", "cup", "--wide", "--head-to-head").stdout
    assert "overall: rank" in arena("explain", "north", "east", "cup").stdout
    if version in (1, 7):
        arena("report", "cup", "--out", "site", "--replays", 0)
        arena("disqualify", "west", "--reason", "Copied.")
        assert [row for row in shown() if row[1] == "west"] == []
        arena("disqualify", "west", "--undo")
        assert shown() == table


def test_a_ladder_that_was_closed_with_this_rater_keeps_its_table(arena):
    shutil.copytree(HOMES / "8/home", arena.home)
    closed_with = (HOMES / "8/ladder.csv").read_text()
    assert rows_of(arena("rankings", "ladder", "--format", "csv").stdout) == rows_of(closed_with)


def test_what_the_first_rule_of_settle_finished_stays_finished_and_keeps_its_hash(arena):
    stored = HOMES / "6-settle"
    shutil.copytree(stored / "home", arena.home)
    plan = "9964753d8300a9da4fdf8c43ef31d454a0b6558260ea4f76f4fe098731439597"
    matches, done = arena.stored_matches(), arena("run", stored / "settled.toml")
    assert "no match is missing" in done.stderr
    assert f"Hash of the plan: {plan}" in done.stderr
    assert arena.stored_matches() == matches
    published = gzip.decompress((stored / "settled.jsonl.gz").read_bytes()).decode()
    assert arena("export").stdout.splitlines()[1:] == published.splitlines()[1:]
    verified = arena("verify", "-", "--plan", plan, input=published)
    assert "an earlier release chose its rounds" in verified.stderr


def test_what_the_first_rule_of_settle_began_goes_on_under_its_hash(arena):
    stored = HOMES / "6-settle"
    shutil.copytree(stored / "home", arena.home)
    plan = "798e12005db384c94564a5d2ec84afda7295a2f007626fea9d722b4d19926480"
    begun = arena.export("settling")[0]["matches"]
    assert f"Hash of the plan: {plan}" in arena("run", stored / "settling.toml").stderr
    assert arena.rankings()["settle"]["settled"]
    assert all(match in arena.export()[0]["matches"] for match in begun[:2])
    arena("verify", "-", "--plan", plan, input=arena("export").stdout)

    wider = (stored / "settling.toml").read_text().replace("0.05", "0.2")
    assert (
        "The tournament's plan has changed"
        in arena("run", arena.write("settling.toml", wider)).stderr
    )
    checked = arena("verify", "-", input=arena("export").stdout).stderr
    assert "Each round has the matches that the results before it call for" in checked


def test_a_stored_ladder_keeps_its_results_its_history_and_the_organisers_decisions(arena):
    shutil.copytree(HOMES / "6/home", arena.home)
    then, rankings = HOMES / "6/ladder.csv", arena("rankings", "ladder", "--format", "csv").stdout
    export = arena("export", "ladder").stdout
    assert sorted(figures(rankings, FACTS)) == sorted(figures(then.read_text(), FACTS))
    assert arena("verify", "-", "--format", "csv", input=export).stdout == rankings
    assert "It copied east." in export
    assert "ladder, frozen, published" in arena("tournaments").stdout
    assert "team-m: until 2999-02-01 12:00:00 UTC" in arena("extend").stdout
    with open_database(Home(arena.home), create=False) as database:
        ladder = Tournaments(database).named("ladder")
        assert len({point.version for point in ladder.history.of("middle")}) == 2
        assert ladder.terms().deadline.isoformat() == "2999-01-01T12:00:00+00:00"


def test_stored_verdicts_are_still_shown(arena):
    shutil.copytree(HOMES / "9/home", arena.home)
    said = arena("rankings").stderr
    assert "east and south play alike in coch" in said
    assert "not audited: north." in said
    report = json.loads(arena("audit", "--seconds", 0, "--format", "json").stdout)
    assert report == json.loads((HOMES / "9/audit.json").read_text())


def test_a_stored_variant_stays_disqualified_and_a_stored_upload_stays_queued(arena):
    shutil.copytree(HOMES / "7/home", arena.home)
    with open_database(Home(arena.home), create=False) as database:
        deep, north = StoredTerms(database).frozen()["final"]
        rulings = Disqualifications(database)
        assert (rulings.find(deep).reason, rulings.find(north)) == ("It copied east.", None)
        uploads = Uploads(database).latest_of("team-late", 5)
        assert [upload.state for upload in uploads] == ["waiting", "replaced"]


def test_an_earlier_releases_log_is_whole_though_it_has_no_moves(arena):
    shutil.copytree(HOMES / "9/home", arena.home)
    board = arena("boards", "--bot", "north").stdout.splitlines()[2].split()[0]
    assert (
        "The log of north (1) is from an earlier release" in arena("replay", board, "--logs").stderr
    )


def test_stored_prints_notes_and_trials_are_still_there(arena):
    shutil.copytree(HOMES / "10/home", arena.home)
    with open_database(Home(arena.home), create=False) as database:
        assert list(Roster(database).notes("north").values()) == ["The first legal action."]
        (tried,) = Uploads(database, are_trials=True).latest_of("team-n", 5)
    (result,) = tried.trial.results
    assert result.verdict == "Undecided after 3 boards of Cöch."
    board = result.costliest[0].id.rpartition("-")[0] + "-0"
    assert "printed as it started:\n  | started" in arena("replay", board, "--logs").stdout
