"""`debug` brings a bot to one decision, in the sandbox."""

import re
import signal

import pytest

from tests.support.command import on_a_terminal
from tests.support.sources import LAST_LEGAL, bot

COUNTS = """\
from arena.sdk import run

asked = 0


def think(view):
    return sum(range(100_000))


def act(view):
    global asked
    asked += 1
    print("decision", asked)
    breakpoint()
    think(view)
    return view.legal[0]


run(act)
"""


def play_one_table(arena):
    arena.write("mine.py", COUNTS)
    cup = 'games = "coch"\nbots = ["./mine.py", "passive"]\nboards = 3\nseed = 1'
    arena("run", arena.write("cup.toml", cup))


@pytest.fixture
def arena(prebuilt):
    arena = prebuilt(play_one_table)
    arena.board = next(b for b in arena.export()[1] if (b["table"], b["board"]) == (0, 2))
    told = arena("replay", arena.board["id"], "--logs").stdout
    arena.decisions = re.findall(r"\((\d)\) printed at move (\d+):\n  \| decision (\d+)", told)
    arena.seat, move, arena.count = arena.decisions[4]
    arena.place = ("--deal", 0, "--move", move)
    arena.recorded = arena.board["deals"][0]["moves"][int(move)][1]
    yield arena
    arena.stop_all()


def debug(arena, bot, *options, **how):
    return arena("debug", arena.board["id"], bot, *(options or arena.place), **{"input": "", **how})


def test_a_breakpoint_does_nothing_at_a_table(arena):
    assert arena.board["faults"] == []


def test_it_stops_once_with_the_state_that_the_bot_had(arena):
    told = debug(arena, "mine.py", input="p asked * 1000\nnext\ncontinue\n").stdout
    assert re.findall(r"\| decision (\d+)", told) == [arena.count]
    assert (f"{arena.count}000\n" in told, told.count("(Pdb)")) == (True, 3)
    assert re.search(r"> (\./)?mine.py\(\d+\)act\(\)", told)
    assert told.endswith(f"It now chooses {arena.recorded}, as before.\n")


def test_it_works_at_a_terminal_and_for_a_bot_that_reads_stdin_itself(arena):
    arena.write("raw.py", bot(act="breakpoint()"))
    command = ("debug", arena.board["id"], "raw.py", *arena.place)
    status, told = on_a_terminal(arena, *command, typed="p message['id'] * 1000\nc\n")
    assert (status, f"{arena.count}000\n" in told, "as before" in told) == (0, True, True)


def test_the_bot_is_confined_and_has_no_clock(arena, tmp_path):
    (canary := tmp_path / "canary").write_text("private words")
    arena.write(
        "slow.py", bot(act=f"if message['id'] == {arena.count}: compute(1.2); breakpoint()")
    )
    told = debug(arena, "slow.py", input=f"p open({str(canary)!r}).read()\nc\n").stdout
    assert ("PermissionError" in told, "private words" in told) == (True, False)
    assert "as before" in told


def test_a_changed_bot_shows_its_choice_beside_the_recorded_one(arena):
    done = debug(arena, arena.write("changed.py", LAST_LEGAL))
    assert re.search(rf"It now chooses \w+, instead of {arena.recorded}\.", done.stdout)
    assert "It chose differently at" in done.stderr


def test_without_a_move_it_goes_through_the_seats_decisions(arena):
    told = debug(arena, "mine.py", "--deal", 0, input="c\n" * 10).stdout
    own = [move for seat, move, _ in arena.decisions if seat == "0"]
    assert re.findall(r"^Deal 0, move (\d+)", told, re.M) == own
    assert told.count("as before") == told.count("(Pdb)") == len(own)
    assert "as before" not in debug(arena, "mine.py", "--deal", 0, input="quit\n").stdout


def test_an_exception_opens_the_debugger_there_and_is_reported_on_the_way(arena):
    arena.write("late.py", bot(act=f"if message['id'] == {arena.count}: zero = 0; 1 / zero"))
    done = debug(arena, "late.py", input="p zero + 4711\nc\n", status=1)
    assert ("4711" in done.stdout, "exited with status 1" in done.stderr) == (True, True)
    early = debug(arena, arena.write("early.py", bot(act="1 / 0")), status=1).stderr
    assert re.search(rf"on the way, on board {arena.board['id'][:-1]}0, .*\| ZeroDiv", early, re.S)


def test_ctrl_c_opens_the_debugger_in_a_long_move(arena):
    spin = f"if message['id'] == {arena.count}: say('spinning'); compute(200)"
    command = ("debug", arena.board["id"], arena.write("long.py", bot(act=spin)), *arena.place)
    process = arena.start(*command, stdin=-1)
    while "spinning" not in (line := process.stdout.readline()):
        assert line
    process.send_signal(signal.SIGINT)
    told, _ = process.communicate("where\nquit\n")
    assert (process.returncode, "(Pdb)" in told, "long.py(" in told) == (0, True, True)


def test_a_profile_covers_that_decision_alone(arena):
    told = debug(arena, "mine.py", *arena.place, "--profile").stdout
    assert "(Pdb)" not in told
    assert re.search(r" 1  think \((\./)?mine.py:6\)", told)


@pytest.mark.needs("cc")
def test_a_bot_in_another_language_is_asked_but_not_profiled(arena):
    arena("new", "in-c", "--language", "c")
    assert "It now chooses" in debug(arena, "./in-c").stdout
    told = debug(arena, "./in-c", *arena.place, "--profile", status=2).stderr
    assert "only for a bot in Python" in told


def test_a_place_that_is_no_decision_is_refused_with_those_that_are(arena):
    last = debug(arena, "mine.py", "--move", 39, status=2).stderr
    assert re.search(r"was forced.*asked at these moves of deal 0: \d+, ", last)
    other = debug(arena, "mine.py", *arena.place, "--seat", 1, status=2).stderr
    assert f"that move is seat {arena.seat}'s" in other
    assert "did not play this board" in debug(arena, "greedy", "--deal", 0, status=2).stderr


def test_an_opponents_move_takes_its_seat_only_when_asked_to(arena):
    moves = arena.board["deals"][0]["moves"]
    move, seat = next((n, seat) for n, (seat, _) in enumerate(moves) if seat % 2)
    told = debug(arena, "mine.py", "--move", move, status=2).stderr
    assert re.search(rf"made by passive \({seat}\)\. Seat 0 was asked.*--seat {seat}", told, re.S)


def test_the_seat_that_faulted_is_the_default(arena):
    arena.write("odd.py", bot(act="assert hello['seat'] != 2"))
    arena("compare", "odd.py", "passive", "--game", "coch", "--boards", 1, "--seed", 1)
    listed = arena("boards", "--bot", "odd", "--fault").stdout
    board, seat = re.search(r"^([0-9a-f]{16}-\d-0) .*passive +(\d) ", listed, re.M).groups()
    done = arena("debug", board, "odd.py", input="c\n", status=1)
    assert (seat, "place of odd (2)" in done.stderr) == ("2", True)
    assert "AssertionError" in done.stdout


def test_set_trace_is_a_breakpoint_and_interact_is_refused(arena):
    arena.write("old/code.py", "ANSWER = 4711")
    arena.write("old/bot.py", bot(act="import code, pdb; pdb.set_trace(); after = 1"))
    told = debug(arena, "./old", input="interact\np code.ANSWER\nc\n").stdout
    assert re.search(r"interact needs the bot's stdin.*4711.*as before", told, re.S)
