"""audit, and what check says of a bot that repeats."""

import json
import re
import shutil

import pytest
from click.testing import CliRunner

from arena.cli.commands import arena as command
from arena.errors import CheckError
from arena.store.home import Home
from tests.support.command import PATIENCE, Arena, bots_of, wait_until
from tests.support.sources import at_request, bot

pytestmark = pytest.mark.slow

# In the first trick, the first of the pair dawdles if it holds a joker. The other acts on that.
SIGNALS = bot(
    act="""
    if message["id"] == 1 and len(message["trick"]) < 2:
        time.sleep(1.5 * any(card.endswith("J") for card in message["hand"]))
    elif message["id"] == 1 and time.monotonic() - began > 1.5:
        say("my partner holds a joker")
        reply(message, message["legal"][-1])
        continue
    """,
    start="began = time.monotonic()",
)
CHOOSES = "reply(message, random.choice(message['legal'])); continue"
BOTS = {
    "signals": SIGNALS,
    "dice": bot(start="import random", act=CHOOSES),
    "clock": bot(start="import random; random.seed(int(time.time()))", act=CHOOSES),
    "crashes": at_request(12, "sys.exit(1)"),
}


def tournament(*bots):
    return f'seed = 1\ngames = "coch"\nboards = 3\nlimits.move_seconds = 30\nbots = {list(bots)}'


@pytest.fixture(scope="module")
def played(tmp_path_factory, sandbox):
    arena = Arena(tmp_path_factory.mktemp("audited"))
    for name, source in BOTS.items():
        arena.write(f"{name}.py", source)
    arena("run", arena.write("honest.toml", tournament("dice.py", "clock.py", "crashes.py")))
    arena("run", arena.write("cup.toml", tournament("signals.py", "random") + "\nrounds = 4"))
    return arena


def audited(arena, *arguments):
    report = json.loads(arena("audit", *arguments, "--format", "json").stdout)
    return {each["bot"]: each for each in report["bots"]}


def test_a_pair_that_signals_is_suspect_at_the_move_that_used_the_signal(played):
    assert "my partner holds a joker" in played("logs", "signals").stdout
    bots = audited(played)
    assert {bot: each["verdict"] for bot, each in bots.items()} == {
        "random": "repeats",
        "signals": "suspect",
    }
    found = bots["signals"]
    (board,) = [board for board in played.export()[1] if board["id"] == found["board"]]
    deal = board["deals"][found["deal"]]
    assert deal["moves"][found["move"]] == [found["seat"], found["recorded"]]
    assert board["seats"][found["seat"]] == "signals"
    assert any(card.endswith("J") for card in deal["hands"][(found["seat"] + 2) % 4])
    assert found["chosen"] != found["recorded"]

    told = played("audit", "CUP", "--bot", "Signals").stdout
    assert f"signals: on board {found['board']}, deal 0, move {found['move']}, it played" in told
    assert not re.search("^random", told, re.MULTILINE)
    played(*re.search(r"arena (replay .*)", told)[1].split())


def test_own_randomness_varies_and_a_recorded_fault_is_not_suspect(played):
    bots = audited(played, "honest")
    verdicts = {bot: each["verdict"] for bot, each in bots.items()}
    assert verdicts == {"clock": "varies", "crashes": "repeats", "dice": "varies"}
    assert bots["crashes"]["tables"] == 4
    assert bots["crashes"]["decisions"] > 8 * 11  # So also those of the process after the crash.
    again = audited(played, "honest", "--bot", "crashes", "--tables", 1, "--restart")
    assert again["crashes"]["tables"] == 1


def test_bundled_bots_repeat_in_every_game(arena):
    arena("run", arena.write("t.toml", 'boards = 1\nbots = ["heuristic", "random"]'))
    bots = audited(arena, "--tables", 1)
    assert [(each["verdict"], each["tables"]) for each in bots.values()] == [("repeats", 3)] * 2


def test_an_audit_and_other_bots_are_never_alive_together(played, arena):
    shutil.copytree(played.home, arena.home)
    arena.write("stuck.py", bot(act="time.sleep(900)"))
    slow = tournament("stuck.py", "passive").replace("= 30", "= 1000")
    run = arena.start("run", arena.write("slow.toml", slow))
    wait_until(lambda: bots_of(run))
    assert "an audit needs each bot to be alone" in arena.refusal("audit", "cup")
    run.kill()
    run.wait()

    with Home(arena.home).running_bots(alone=True):
        check = arena.start("check", "passive")
        assert "an audit is running" in check.stderr.readline()
    assert check.wait(PATIENCE) == 0


def fail_to_build(*_):
    raise CheckError("its build failed.")


def test_a_bot_that_no_longer_builds_is_named_and_refused(played, arena, monkeypatch):
    shutil.copytree(played.home, arena.home)
    monkeypatch.setattr("arena.analysis.audit.auditor.program_of", fail_to_build)
    words = ["--home", str(arena.home), "audit", "--bot", "signals", "--restart"]
    result = CliRunner().invoke(command, words)
    assert (result.exit_code, result.stderr) == (2, "Error: signals: its build failed.\n")


def test_mistakes_are_refused(played, arena):
    assert "no tournament yet" in arena.refusal("audit")
    assert not arena.home.exists()
    assert "Did you mean 'signals'?" in played.refusal("audit", "--bot", "signal")


@pytest.mark.parametrize("name", ["dice", "clock"])
def test_check_says_that_a_bot_varies(arena, name):
    arena.write("x/bot.toml", 'games = "coch"')
    arena.write("x/bot.py", BOTS[name])
    done = arena("check", "x")
    assert done.stdout.splitlines()[0].endswith("and is not repeatable")
    assert "x does not repeat in coch" in done.stderr


def test_check_says_that_a_bot_repeats(arena):
    done = arena("check", "random")
    assert done.stdout.splitlines()[0].endswith("and is repeatable")
    assert "does not repeat" not in done.stderr
