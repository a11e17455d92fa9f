import re
import shlex
import subprocess

import pytest

from arena.checks.bot_check import check_bot
from arena.errors import CheckError
from arena.games import DEFAULT_GAMES, GAMES
from arena.records.settings import Limits
from arena.sandbox import host
from tests.support.sources import PLAIN, bot

THREADS = "from multiprocessing.pool import ThreadPool"
SDK = "from arena.sdk import run\nrun(lambda view: {})"


def check(referee, source, games=DEFAULT_GAMES, name="bot.py"):
    program = referee.program(source, name)
    limits = Limits(move_seconds=0.3, start_seconds=1)
    return check_bot(
        program,
        [GAMES[game] for game in games],
        limits,
        referee.bot_store.sandbox_config,
        referee.folder / "sent",
    )


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (PLAIN.replace(", flush=True", ""), "did not flush its reply"),
        (PLAIN.replace(", flush=True", ", end='', flush=True"), "no newline"),
        (bot(act="print('my hand', flush=True)"), "a debug print on stdout"),
        (PLAIN.replace("json.dumps", "str"), "Use json.dumps"),
        (bot(act="reply(message)"), "belongs to an earlier request"),
        (bot(start="import no_such_module"), "a missing import"),
        (bot(start="say('cannot read /proc/cpuinfo'); from . import cards"), "run as a script"),
        (bot(start="from json import no_such_name"), "Check the version of its package"),
        (bot(start="import subprocess; subprocess.run('true')"), "starts another process"),
        (bot(start="import multiprocessing; multiprocessing.Pool(2)"), "starts another process"),
        (bot(start="import multiprocessing as m; m.Value('i')"), "with ordinary variables"),
        (bot(start=f"{THREADS}; ThreadPool(1).map(int, 'x')"), "an error in its own code"),
        (bot(start="import socket; socket.socket()"), "uses the network"),
        (bot(act="open('debug.log', 'w')"), "writes outside its scratch folder"),
        (bot(start="open('weights.bin')"), "a missing file"),
        (bot(act="compute(9)"), "computes for too long"),
        (bot(act="reply(message, 'AH!')"), "not in the request's `legal` list"),
        (bot(act="1 / 0"), "an error in its own code"),
        ("def act(view): pass", "end the file with run(act)"),
        (SDK.format("None"), "without `return`"),
    ],
    ids=lambda value: value[:30] if "\n" not in value else "",
)
def test_a_failure_is_explained(referee, source, cause):
    with pytest.raises(CheckError) as failure:
        check(referee, source)
    assert cause in re.search("Likely cause: .*", str(failure.value))[0]


@pytest.mark.parametrize(
    ("game", "phase"), [(game, phase) for game in DEFAULT_GAMES for phase in GAMES[game].phases]
)
def test_a_fault_in_any_phase_is_found(referee, game, phase):
    source = bot(act=f"assert (hello['game'], message['phase']) != {game, phase}")
    with pytest.raises(CheckError, match=f'failed its check in {game}(?s:.*)"phase":"{phase}"'):
        check(referee, source, [game])


@pytest.mark.slow
@pytest.mark.parametrize("where", ["start", "first move"])
def test_a_slow_start_leaves_the_check_its_time(referee, monkeypatch, where):
    def passed(delay, act=""):
        start = delay if where == "start" else ""
        first = "" if start else f"if message['id'] == 1: {delay}\n"
        program = referee.program(bot(start, first + act))
        config, limits = referee.bot_store.sandbox_config, Limits(move_seconds=5)
        return check_bot(program, [GAMES["coch"]], limits, config, referee.folder / "sent")[0]

    monkeypatch.setattr("arena.checks.bot_check._ENOUGH_SECONDS", 0.4)
    monkeypatch.setattr("arena.checks.bot_check._CONTROLS", ((1, 1, 1.0),))
    assert passed("compute(0.5)").decisions == passed("pass").decisions > 40
    by_chance = "import random; reply(message, random.choice(message['legal'])); continue"
    assert not passed("compute(0.5)", f"if message['id'] > 1: {by_chance}").repeats


def test_a_fault_in_one_seat_is_found(referee):
    with pytest.raises(CheckError):
        check(referee, bot(act="assert hello['seat'] != 3"), ["coch"])


def test_a_phase_that_the_bot_avoids_is_reported(referee):
    source = SDK.format("'beggar' if 'beggar' in view.legal else view.legal[0]")
    assert [each.unreached for each in check(referee, source, ["cego"])] == [("exchange",)]


def test_the_report_has_all_that_is_needed_and_its_commands_reproduce_the_failure(arena):
    arena.write("my bot.py", bot(act="if message['id'] == 3: say('lost'); reply(message, 'oops')"))
    report = arena("submit", "my bot.py", status=1).stderr
    assert re.search(r'Sent: +{"type":"act","id":3,', report)
    assert re.search(r'Reply: +{"id": 3, "action": "oops"}', report)
    assert "End of stderr:\n    lost\n" in report

    again = shlex.split(re.search("To reproduce: arena (.*)", report)[1])
    assert arena(*again, status=1).stderr.splitlines()[1:] == report.splitlines()[1:]
    by_hand = re.search(r"\(cd .*", report)[0]
    assert "oops" in subprocess.run(by_hand, shell=True, capture_output=True, text=True).stdout


def test_the_check_uses_the_contests_limits(arena):
    arena.write("slow/bot.toml", 'games = "coch"')
    arena.write("slow/bot.py", bot(act="if message['id'] == 1: compute(0.1)"))
    arena.write(
        "t.toml",
        'games = "coch"\nboards = 1\nbots = ["random", "passive"]\nlimits.move_seconds = 0.05',
    )
    arena("check", "slow")
    assert "within 0.05 s" in arena("check", "slow", "--tournament", "t.toml", status=1).stderr
    arena("run", "t.toml")
    for command in ("check", "submit"):
        first, second, *_ = arena(command, "slow", status=1).stderr.splitlines()
        assert first.startswith("Using the rules and limits of the tournament 't', which ran last")
        assert second.startswith("  0.05 s per move")
    arena("check", "slow", "--tournament", "open")


@pytest.mark.needs("cc")
def test_a_compilers_errors_are_shown(arena):
    report = arena("check", arena.write("a.c", "int main() { return oops; }"), status=1).stderr
    assert "a.c:1:" in report
    assert "oops" in report


@pytest.mark.slow
@pytest.mark.needs("cc", "c++", "node", "npm", "javac", "cargo", "go", "make", "cmake")
def test_the_doctor_proves_each_guard_and_toolchain(arena):
    findings = [line for line in arena("doctor").stdout.splitlines() if line.startswith("  ")]
    assert len(findings) == 35
    # Those two guards need a mount namespace, which not every host allows.
    is_open = 0 if host.can_mount_read_only(str(arena.folder)) else 2
    missing = [line for line in findings if line.split()[0] != "ok"]
    assert len(missing) <= is_open
    assert all("mount namespace" in line for line in missing)
