"""Each way in which a bot can fail is one fault, of the right kind, for it alone."""

import tracemalloc

import pytest

from tests.support.sources import PLAIN, at_request, bot

OUT = "sys.stdout.buffer.write({}); sys.stdout.flush(); continue"


@pytest.mark.parametrize(
    ("code", "kind", "detail"),
    [
        ("sys.exit(3)", "crash", "exited with status 3"),
        ("raise KeyError", "crash", "exited with status 1"),
        ("os.kill(os.getpid(), 11)", "crash", "signal 11"),
        ("os.close(1); time.sleep(30)", "crash", "closed its stdout"),
        ("time.sleep(30)", "timeout", "within 0.3 s"),
        ("compute(30)", "timeout", "within 0.3 s"),
        ("os.kill(os.getpid(), 19)", "timeout", "within 0.3 s"),
        ("[(say('.'), time.sleep(0.002)) for _ in range(9000)]", "timeout", "within 0.3 s"),
        ("[(say('.' * 70000), time.sleep(0.004)) for _ in range(400)]", "timeout", "within 0.3 s"),
        ("[os.write(1, b'\\n' * 9) for _ in range(10**7)]", "timeout", "within 0.3 s"),
        ("reply(message, '11F'); continue", "illegal", "'11F'"),
        ("print('thinking...', flush=True)", "malformed", "'thinking...'"),
        ("print('\\x1b[2J', flush=True)", "malformed", "'\\x1b[2J'"),
        (OUT.format("b'\\xff\\xfe\\n'"), "malformed", "'\\xff\\xfe'"),
        (OUT.format("b'[' * 60000 + b'\\n'"), "malformed", "[[[..."),
        ("reply({**message, 'id': 1}); continue", "malformed", 'without "id":2'),
        ("reply(message, 7); continue", "malformed", "as a string"),
    ],
)
def test_a_failure_in_mid_board(referee, code, kind, detail):
    table = referee.table(at_request(2, code), move_seconds=0.3)
    assert table.kinds == [(0, kind)]
    assert detail in table.faults[0].detail
    assert table.faults[0].detail.isprintable()
    assert table.boards[0].scores == (-1, 1, -1, 1)
    assert len(table.boards[0].deals[0].moves) == 40


def test_a_bot_that_never_reads_times_out(referee):
    deaf = 'import time\nprint(\'{"type":"ready"}\', flush=True)\ntime.sleep(30)'
    assert referee.table(deaf, move_seconds=0.2).kinds == [(0, "timeout")]


def test_a_bot_that_lets_its_stdin_fill_does_not_block_the_referee(referee):
    # Guessing the ids, and passing, it can play on without reading until the pipe is full.
    deaf = bot(
        start="""
        print('{"type":"ready"}')
        for number in range(1, 900):
            reply({"id": number}, "pass")
        time.sleep(30)
        """
    )
    table = referee.table(deaf, game="coinche", move_seconds=0.2)
    assert table.kinds == [(0, "timeout")]
    assert table.seats[0].decisions > 50


def test_an_endless_line_is_refused_in_bounded_memory(referee):
    endless = at_request(1, "for _ in range(2000): os.write(1, b'x' * 100_000)")
    tracemalloc.start()
    try:
        table = referee.table(endless)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert table.kinds == [(0, "malformed")]
    assert "longer than 64 KiB" in table.faults[0].detail
    assert len(table.faults[0].detail) < 300
    assert peak < 10 * 2**20


@pytest.mark.parametrize(("size", "kinds"), [(65536, []), (65537, [(0, "malformed")])])
def test_a_reply_may_be_64_kib(referee, size, kinds):
    padded = f"""
        text = json.dumps({{"id": message["id"], "action": message["legal"][0]}})
        print(text[:-1].ljust({size} - 1) + "}}", end="\\r\\n", flush=True)
        continue
    """
    assert referee.table(at_request(1, padded)).kinds == kinds


def test_blank_lines_crlf_and_unknown_keys_are_fine(referee):
    chatty = """
        answer = {"why": [1], "action": message["legal"][0], "id": message["id"]}
        print("\\r\\n \\n" + json.dumps(answer), end="\\r\\n\\r\\n", flush=True)
        continue
    """
    assert referee.table(bot(act=chatty)).boards == referee.table(PLAIN).boards


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("time.sleep(0.6); reply(message, message['legal'][-1]); continue", "timeout"),
        ("reply(message); reply(message, message['legal'][-1]); continue", "malformed"),
    ],
)
def test_a_late_or_second_reply_is_never_played(referee, code, kind):
    table = referee.table(at_request(1, code), boards=2, move_seconds=0.2)
    undisturbed = referee.table(PLAIN, boards=2)
    assert table.kinds == [(0, kind)] * 2
    assert [board.deals for board in table.boards] == [board.deals for board in undisturbed.boards]


def test_a_fault_says_where_the_referee_took_over(referee):
    second_deal = bot(
        start="deals = 0",
        act="""
        deals += sum(event["type"] == "deal" for event in message["events"])
        assert deals < 2
        """,
    )
    (board,) = referee.table(second_deal, game="coinche").boards
    (fault,) = board.faults
    seats = [seat for seat, _ in board.deals[1].moves]
    assert (fault.deal, fault.move) == (1, seats.index(0))


def test_a_fresh_process_plays_the_next_board(referee):
    source = bot(start="say('started')", act="assert message['id'] < 12")
    table = referee.table(source, boards=3)
    assert [len(board.faults) for board in table.boards] == [0, 1, 0]
    assert table.log.count("started") == 2


def test_nothing_is_started_after_three_faults(referee):
    table = referee.table("import sys; print('started', file=sys.stderr)", boards=10)
    assert table.log.count("started") == 3
    assert table.kinds == [(0, "crash")] * 10
    assert {board.scores for board in table.boards} == {(-1, 1, -1, 1)}


def test_two_faulty_teams_both_lose(referee):
    (table,) = referee.tables("pass", ((0, 0, 1, 1),))
    assert table.boards[0].scores == (-1, -1, -1, -1)


def test_in_cego_the_others_keep_what_they_earned(referee):
    (earned,) = referee.table(PLAIN, game="cego").boards
    (forfeited,) = referee.table("pass", game="cego").boards
    assert earned.scores[0] > -240
    assert forfeited.scores == (-240, *earned.scores[1:])


def test_the_others_are_told_the_scores_that_count(referee):
    listener = bot(bye="say(message['events'][-1])")
    table = referee.table("pass", others=listener, game="cego")
    assert f"'scores': {list(table.boards[0].scores)}" in table.seats[1].log


@pytest.mark.parametrize(
    "bye", ["time.sleep(60)", "compute(60)", "os.kill(os.getpid(), 11)", "print('junk')"]
)
def test_nothing_after_bye_changes_a_result(referee, bye):
    start = "import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN); say(os.getpid())"
    table = referee.table(bot(start=start, bye=bye))
    assert table.boards == referee.table(PLAIN).boards
    with pytest.raises(FileNotFoundError):
        open(f"/proc/{table.log.split()[0]}/stat").close()


def test_a_flood_on_stderr_keeps_its_head_and_tail(referee):
    flood = at_request(1, "say('HEAD'); [say('x' * 9999) for _ in range(1000)]; say('TAIL')")
    table = referee.table(flood)
    assert table.faults == []
    assert table.log.startswith("HEAD\n")
    assert table.log.endswith("TAIL\n")
    assert f"[... {10_000_010 - 512 * 1024:,} bytes left out ...]" in table.log


def test_closing_stderr_is_no_fault(referee):
    assert referee.table(bot(start="os.close(2)")).faults == []
