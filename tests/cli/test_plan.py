"""The hash of the plan, and verify --plan."""

import copy
import hashlib
import json
import re

import pytest

from tests.support.command import Arena
from tests.support.sources import PLAIN

CUP = 'games = ["coch", "cego"]\nboards = 1\nrounds = 2\nbots = ["random", "greedy", "passive"]'


def printed_hash(done):
    (found,) = re.findall(r"^Hash of the plan: ([0-9a-f]{64})$", done.stderr, re.MULTILINE)
    return found


@pytest.fixture(scope="module")
def contest(tmp_path_factory, sandbox):
    arena = Arena(tmp_path_factory.mktemp("planned"))
    plan = printed_hash(arena("run", arena.write("cup.toml", CUP)))
    return arena, plan, arena("close", "cup").stdout.strip(), arena.export()


def without(is_cut):
    def cut(header, boards):
        header["matches"] = [match for match in header["matches"] if not is_cut(match)]
        header["scheduled"] = len(header["matches"])
        kept = {match["id"] for match in header["matches"]}
        boards[:] = [board for board in boards if board["match"] in kept]

    return cut


def cut_a_round(header, boards):
    without(lambda match: match["round"] == 1)(header, boards)
    header["settings"]["rounds"] = 1


def cut_a_game(header, boards):
    without(lambda match: match["game"] == "cego")(header, boards)
    header["settings"]["games"] = ["coch"]


def cut_a_bot(header, boards):
    without(lambda match: match["game"] == "cego" or "greedy" in match["bots"])(header, boards)
    header["settings"]["games"] = ["coch"]
    header["bots"] = [bot for bot in header["bots"] if bot["name"] != "greedy"]


def leave_unfinished(header, boards):
    without(lambda match: match["round"] == 1)(header, boards)
    header["scheduled"] *= 2


def change_an_owner(header, boards):
    header["bots"][0]["owner"] = "another"


def change_a_limit(header, boards):
    header["settings"]["limits"]["move_seconds"] = 60


@pytest.mark.parametrize(
    "change",
    [cut_a_round, cut_a_game, cut_a_bot, leave_unfinished, change_an_owner, change_a_limit],
)
def test_what_the_secret_alone_lets_pass_fails_against_the_plan(contest, change):
    arena, plan, secret, export = contest
    header, boards = copy.deepcopy(export)
    change(header, boards)
    text = "".join(json.dumps(line) + "\n" for line in (header, *boards))
    arena("verify", "-", "--secret", secret, input=text)
    complaint = arena("verify", "-", "--secret", secret, "--plan", plan, input=text, status=1)
    assert ("unfinished" if change is leave_unfinished else "not the plan") in complaint.stderr


def test_the_whole_export_is_the_plan_and_the_hash_is_as_documented(contest):
    arena, plan, _, (header, _) = contest
    done = arena("verify", "-", "--plan", f" {plan.upper()}\n", input=arena("export").stdout)
    assert "It is the plan with that hash, finished" in done.stderr
    assert "64 hex digits" in arena.refusal("verify", "cup.toml", "--plan", plan[:10])
    slip = ("verify", "-", "--plan", header["secret_hash"])
    assert "that of its secret" in arena(*slip, input=arena("export").stdout, status=1).stderr

    keys = ("id", "game", "round", "bots", "versions")
    hashed = {key: header[key] for key in ("bots", "secret_hash", "settings")}
    hashed["matches"] = [[match[key] for key in keys] for match in header["matches"]]
    text = json.dumps(hashed, sort_keys=True, separators=(",", ":"))
    assert hashlib.sha256(text.encode()).hexdigest() == plan


@pytest.mark.slow
def test_a_plan_that_grows_or_changes_is_announced_with_its_new_hash(arena):
    hashes = []

    def run(bots='"random", "x.py"', rounds=1):
        arena.write("t.toml", f'games = "coch"\nboards = 1\nbots = [{bots}]\nrounds = {rounds}')
        done = arena("run", "t.toml")
        hashes.append(printed_hash(done))
        return "".join(re.findall(r"The tournament's plan has (.*)\. Publish", done.stderr))

    arena.write("x.py", PLAIN)
    assert (run(), run()) == ("", "")
    assert run(rounds=2) == "grown since the last run (2 rounds, from 1)"
    assert run('"random", "x.py", "greedy"', 2) == "grown since the last run (added: greedy)"
    arena.write("x.py", PLAIN + "# mended")
    assert run(rounds=2) == "changed since the last run (left out: greedy; a new version of: x)"
    assert hashes[0] == hashes[1]
    assert len(set(hashes)) == 4
    arena.write("x.py", PLAIN)
    assert "a new version of: x" in arena("run", "t.toml", "--dry-run").stdout
    export = arena("export").stdout
    arena("verify", "-", "--plan", hashes[-1], input=export)
    arena("verify", "-", "--plan", hashes[-2], input=export, status=1)
