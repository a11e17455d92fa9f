"""The export, the plan's hash and the rankings stay as `outputs.json` pins them.

After a change that is meant to alter them, run these tests with REPIN=1 and review the difference.
"""

import csv
import hashlib
import io
import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from arena.cli.commands import arena as command
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments
from tests.support.command import plan_hash_of

PINS = Path(__file__).with_name("outputs.json")
HOMES = Path(__file__).parents[1] / "store" / "homes"

# Its text is in its version, and so in every pin.
BOT = """\
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print('{"type": "ready"}', flush=True)
    elif message["type"] == "act":
        action = sorted(message["legal"], key=str)[%d %% len(message["legal"])]
        print(json.dumps({"id": message["id"], "action": action}), flush=True)
"""
TWO_ROUNDS_AT_MOST = "import arena.tournament.schedule as s; s.MAX_OPEN_ROUNDS = 2"
# A ladder can have no seed, so the stored homes stand for it.
KINDS = {
    "round robin": ("boards = { coch = 6, coinche = 1, cego = 1 }", ()),
    "timed": ('games = "coch"\nboards = 6', ("--for", "1h")),
    "settle": ('games = "coch"\nboards = 60\nsettle = 1\nmargin = 0.2\nrounds = 4', ()),
}


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


def outputs(arena, name):
    def printed(*words):
        done = CliRunner().invoke(command, ["--home", str(arena.home), *words])
        assert done.exit_code == 0, done.output
        return done.stdout

    # The last digits of a rating depend on the processor.
    rankings = json.loads(
        printed("rankings", name, "--format", "json"), parse_float=lambda x: f"{float(x):z.4f}"
    )
    del rankings["move_times"], rankings["computed_at"]
    sheet = csv.DictReader(io.StringIO(printed("rankings", name, "--format", "csv")))
    return {
        "export": digest(printed("export", name, "--private")),
        "plan": plan_hash_of(arena, name),
        "matches": rankings["matches_played"],
        "order": " ".join(row["bot"] for row in rankings["overall"]),
        "rankings": digest(rankings),
        "sheet": digest(list(sheet)),
    }


def assert_pinned(key, found):
    pins = json.loads(PINS.read_text())
    if os.environ.get("REPIN"):
        PINS.write_text(json.dumps(pins | {key: found}, indent=2, sort_keys=True) + "\n")
        pytest.skip("it has been pinned afresh")
    assert found == pins[key]


@pytest.mark.parametrize("kind", KINDS)
def test_a_seeded_tournament(arena, kind):
    settings, options = KINDS[kind]
    bots = [arena.write(f"takes{place}.py", BOT % place) for place in (0, 1, 2, 5)]
    file = f"seed = 7\nbots = {bots}\n{settings}\n[limits]\nmove_seconds = 60\n"
    arena.patched(TWO_ROUNDS_AT_MOST * bool(options), "run", arena.write("t.toml", file), *options)
    assert_pinned(kind, outputs(arena, "t"))


@pytest.mark.parametrize("stored", sorted(os.listdir(HOMES)))
def test_a_stored_home(arena, stored):
    shutil.copytree(HOMES / stored / "home", arena.home)
    with open_database(Home(arena.home), create=False) as database:
        names = Tournaments(database).names()
    assert_pinned(f"home {stored}", {name: outputs(arena, name) for name in names})
