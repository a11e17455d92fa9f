"""settle, with real bots: the same schedule whatever happens, which verify draws up again."""

import io
import json
import sqlite3
from contextlib import closing

import pytest

from arena.analysis.verification import verify
from arena.errors import CheckError
from tests.support.command import Arena, plan_hash_of, wait_until

FILE = """
seed = 1
games = "coch"
boards = 25
rate_by = "points"
settle = 1
bots = ["heuristic", "greedy", "passive"]
baselines = ["random"]
"""


@pytest.fixture(scope="module")
def whole(tmp_path_factory, sandbox):
    arena = Arena(tmp_path_factory.mktemp("settle"))
    return arena, arena("run", arena.write("t.toml", FILE), "--workers", 1)


def test_it_stops_when_the_place_is_settled_and_verify_agrees(whole):
    arena, done = whole
    assert "The first place, not counting baselines, is settled:\n1. heuristic\n" in done.stdout
    rankings = arena.rankings()
    assert rankings["settle"]["settled"]
    assert rankings["games"]["coch"][0]["rank_range"] == [1, 1]
    assert rankings["matches_played"] == rankings["matches_scheduled"] > 6
    plan = plan_hash_of(arena, "t")
    export = arena("export").stdout
    verified = arena("verify", "-", "--plan", plan, "--format", "csv", input=export)
    assert verified.stdout == arena("rankings", "--format", "csv").stdout
    assert "no match is missing" in arena("run", "t.toml", "--for", "1h").stderr


@pytest.mark.slow
def test_other_workers_a_kill_and_a_damaged_record_change_nothing(whole, arena):
    run = arena.start("run", arena.write("t.toml", FILE), "--workers", 3)
    wait_until(lambda: arena.stored_matches() >= 4)
    run.kill()
    run.wait()
    arena("run", "t.toml", "--workers", 4)
    header, boards = arena.export()
    expected, expected_boards = whole[0].export()
    assert (header["matches"], boards) == (expected["matches"], expected_boards)

    with closing(sqlite3.connect(arena.home / "arena.db")) as database, database:
        database.execute("UPDATE matches SET result = x'00' WHERE id = 2")
    assert "is damaged" in arena("run", "t.toml", "--for", "0.1s").stderr
    assert not arena.rankings()["settle"]["settled"]
    arena("run", "t.toml")
    assert arena.export()[1] == boards


@pytest.mark.parametrize("lowers_the_count", [False, True])
@pytest.mark.parametrize("place", [0, -1])
def test_verify_catches_a_match_left_out(whole, place, lowers_the_count):
    header, boards = whole[0].export()
    gone = [match for match in header["matches"] if "gauntlet" not in match][place]
    header["matches"].remove(gone)
    header["scheduled"] -= lowers_the_count
    header["settings"]["seed"] = None  # As a stranger has it, with no secret.
    lines = [header, *(board for board in boards if board["match"] != gone["id"])]
    cause = f"round {gone['round']} lacks the match of {', '.join(gone['bots'])}"
    with pytest.raises(CheckError, match=f"{cause}|do not settle the places"):
        verify(io.BytesIO("\n".join(map(json.dumps, lines)).encode()), None)
