"""The house bot can be reviewed wherever it played, though it is not an entry."""

import json

import pytest

from tests.support.command import Arena


@pytest.fixture(scope="module")
def played(tmp_path_factory, sandbox):
    arena = Arena(tmp_path_factory.mktemp("house"))
    settings = 'seed = 1\nbots = ["random", "passive"]\nboards = { coch = 1, cego = 1 }\n'
    arena("run", arena.write("pairs.toml", settings + 'games = ["coch"]'), "--workers", 1)
    arena("run", arena.write("t.toml", settings + 'games = ["coch", "cego"]'), "--workers", 1)
    return arena


def test_its_logs_are_shown(played):
    assert played("logs", "House").stderr == "house had no fault, and wrote nothing to stderr.\n"


def test_its_boards_are_listed(played):
    rows = played("boards", "--bot", "house", "--limit", 0).stdout.splitlines()[2:]
    expected = {board["id"] for board in played.export()[1] if "house" in board["seats"]}
    assert {row.split()[0] for row in rows} == expected != set()


def test_it_is_audited(played):
    done = played("audit", "--bot", "house", "--tables", 1, "--format", "json")
    (audited,) = json.loads(done.stdout)["bots"]
    assert (audited["bot"], audited["verdict"], audited["tables"]) == ("house", "repeats", 1)
    assert audited["decisions"] > 0


def test_it_is_unknown_where_it_did_not_play(played):
    assert "unknown bot 'house'" in played.refusal("logs", "house", "--tournament", "pairs")
    assert "unknown bot 'house'" in played.refusal("audit", "pairs", "--bot", "house")
