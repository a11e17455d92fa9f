"""A bot's prints are stored by decision, and `replay` shows them beside each move."""

import random
import re

import pytest

from arena.records.match import Place
from arena.referee.prints import MOST_BYTES, Prints
from tests.support.sources import at_request, bot

CUP = 'games = "{}"\nbots = ["./mine.py", "passive"]\nboards = {}\nseed = 1\n'
TELLS_ITS_HAND = bot(
    start="say('starting')", act="say('holds', *message['hand'])", bye="say('goodbye')"
)


def played(arena, source, game="coch", boards=3):
    arena.write("mine.py", source)
    arena("run", arena.write("cup.toml", CUP.format(game, boards)))
    return [board for board in arena.export()[1] if board["table"] == 0]


def printed_in(told):
    return re.findall(r"mine \((\d)\) printed (.*):\n((?:  \| .*\n)+)", told)


def test_each_print_is_shown_at_the_move_at_which_it_was_written(arena):
    first, middle, last = played(arena, TELLS_ITS_HAND)
    (deal,) = middle["deals"]
    printed = printed_in(arena("replay", middle["id"], "--logs").stdout)
    assert len(printed) > 10
    for seat, when, text in printed:
        move = int(when.removeprefix("at move "))
        later = [card for each, card in deal["moves"][move:] if each == int(seat)]
        assert deal["moves"][move][0] == int(seat)
        assert sorted(text.split()[2:]) == sorted(later)

    assert printed_in(arena("replay", first["id"], "--logs").stdout)[0][1:] == (
        "as it started",
        "  | starting\n",
    )
    ending = printed_in(arena("replay", last["id"], "--logs").stdout)[-1]
    assert ending[1:] == ("after the board", "  | goodbye\n")
    assert "holds" not in arena("replay", middle["id"]).stdout

    seat, when, _ = one = printed[3]
    at_move = ("replay", middle["id"], "--logs", "--move", when.split()[-1])
    assert printed_in(arena(*at_move).stdout)[-1] == one
    own = printed_in(arena("replay", middle["id"], "--logs", "--seat", seat).stdout)
    assert own == [each for each in printed if each[0] == seat]


def test_a_traceback_is_at_the_move_of_its_fault_and_logs_can_show_it_alone(arena):
    source = at_request(12, "say('\\x1b[2J'); 1 / 0").replace(
        "        reply(", "        say('ok'); reply("
    )
    board = next(each for each in played(arena, source) if each["faults"])
    told, fault = arena("replay", board["id"], "--logs").stdout, board["faults"][0]
    (text,) = (t for _, when, t in printed_in(told) if when == f"at move {fault['move']}")
    assert ("ZeroDivisionError" in text, "\x1b" in told) == (True, False)
    alone = arena("logs", "mine", "--faults").stdout
    assert (f"board {board['id']}\n  | \\x1b[2J" in alone, "| ok" in alone) == (True, False)
    assert "| ok" in arena("logs", "mine").stdout


def test_a_board_whose_prints_were_not_kept_says_so(arena):
    first, *_, middle, _, _, last = played(arena, bot(act="say('x' * 12_000)"), boards=12)
    shown = [arena("replay", each["id"], "--logs") for each in (first, middle, last)]
    assert [bool(printed_in(each.stdout)) for each in shown] == [True, False, True]
    assert ["printed too much" in each.stderr for each in shown] == [False, True, True]


def test_a_silent_seat_stores_no_marks(referee):
    assert not any(seat.log_marks for seat in referee.table(bot()).seats)


@pytest.mark.parametrize("seed", range(20))
def test_each_kept_part_has_its_own_place_however_much_is_written(seed):
    rng, place = random.Random(seed), [Place(0, 0, 0)]
    log, is_noise = Prints(lambda: place[0]), seed % 2
    for move in range(rng.choice((3, 30, 300))):
        place[0] = Place(0, 0, move)
        for _ in range(rng.randrange(3)):
            size = rng.choice((1, 100, 30_000))
            letters = [chr(33 + move % 2 * 45 + n) for n in range(45 if is_noise else 1)]
            log.write("".join(rng.choices(letters, k=size)).encode())
    text, marks = log.marked_text()
    ends = [*(mark.start for mark in marks[1:]), len(text)]
    parts = [(mark, text[mark.start : end]) for mark, end in zip(marks, ends, strict=False)]
    kept = sum(len(part) for mark, part in parts if not mark.is_gap)
    gaps = [int(re.sub(r"\D", "", part)) for mark, part in parts if mark.is_gap]
    assert (kept + sum(gaps), len(gaps) <= 1) == (log.written, True)
    assert kept <= 96 * 1024 if is_noise else kept == min(log.written, MOST_BYTES)
    for mark, part in parts:
        assert mark.is_gap or {ord(char) >= 78 for char in part} == {bool(mark.move % 2)}
