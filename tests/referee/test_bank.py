"""Under `average_seconds`, a seat's whole cost at a table is bounded."""

import json
import time

import pytest
from msgspec import UNSET
from msgspec.json import encode

from arena.records.settings import Limits
from arena.referee.bank import Bank
from tests.support.load import loaded_host
from tests.support.sources import PLAIN, at_request, bot

EMPTY = "used up the time that average_seconds (0.002 s) gives it"
SAYS_ALLOWED = "say(message['allowed_seconds'])"


def test_a_bank_gains_before_each_decision_and_keeps_what_one_move_cannot_spend():
    bank, told = Bank(Limits(move_seconds=1.0, average_seconds=0.25)), []
    for request, spent in enumerate([0, 0, 1, 0.9994, 0.2, 5, 0], start=1):
        told.append(bank.open_decision(0, request)[0])
        bank.pay_for_decision(spent)
    assert told == [1, 1, 1, 1, 0.25, 0.3, 0.25]
    assert bank.allowances == [(0, 1, 1000), (0, 5, 250), (0, 6, 300), (0, 7, 250)]


def test_without_a_bank_no_line_and_no_report_speaks_of_one(referee):
    table = referee.table(bot(act="say(json.dumps(hello), line)"))
    assert "average_seconds" not in table.log
    assert "allowed_seconds" not in table.log
    assert list(json.loads(encode(table.seats[0])))[-2:] == ["start_seconds", "log_marks"]


def test_a_bot_is_told_the_average_and_what_it_may_spend(referee):
    source = bot(act=f"{SAYS_ALLOWED}; message['id'] == 1 and compute(0.5)", bye="say(hello)")
    table = referee.table(source, average_seconds=0.02)
    *told, hello = table.log.splitlines()
    assert "'average_seconds': 0.02" in hello
    first, second, *_, last = map(float, told)
    assert first == 1
    assert 0.3 < second <= 0.54
    assert second < last
    assert table.seats[1].allowances == [(0, 1, 1000)]


@pytest.mark.parametrize(
    "spend",
    [
        "compute(0.015)",
        "time.sleep(0.015)",
        "for _ in range(30): say(); time.sleep(0.0005)",
    ],
)
def test_a_bot_that_is_slow_on_average_empties_its_bank(referee, spend):
    table = referee.table(bot(act=spend), boards=12, move_seconds=0.1, average_seconds=0.002)
    assert (table.faults[0].kind, table.faults[0].detail) == ("timeout", EMPTY)


def test_a_full_bank_does_not_lift_the_limit_on_one_move(referee):
    table = referee.table(
        at_request(12, "compute(0.5)"), boards=2, move_seconds=0.2, average_seconds=0.2
    )
    assert [fault.detail for fault in table.faults] == ["gave no reply within move_seconds (0.2 s)"]


def test_a_bot_that_was_left_awake_pays_too(referee):
    # No file can ask for so small an average, at which each reply is quick enough for that.
    limits = {"move_seconds": 0.05, "average_seconds": 0.00001}
    table = referee.table(bot(act="compute(0.0004)"), boards=20, **limits)
    assert "average_seconds" in next(fault.detail for fault in table.faults if fault.seat == 0)
    assert table.seats[0].decisions < 0.05 / 0.0004 + 10


@pytest.mark.parametrize(
    "fault",
    [
        "compute(9)",
        "time.sleep(9)",
        "compute(0.25); os._exit(1)",
        "compute(0.25); print('?', flush=True)",
        "compute(0.25); os.close(1); time.sleep(9)",
    ],
)
def test_a_fault_is_paid_for_and_a_new_process_does_not_refill_the_bank(referee, fault):
    source = bot(act=f"{SAYS_ALLOWED}; {fault}")
    table = referee.table(source, boards=4, move_seconds=0.4, average_seconds=0.002)
    first, *later = map(float, table.log.split())
    assert first == 0.4
    assert later
    assert max(later) < 0.16
    assert table.faults[1].detail == EMPTY
    assert 0.4 <= table.seats[0].seconds < 0.6


def test_all_of_a_seats_starts_share_one_allowance(referee):
    source = bot(start="say('started'); compute(0.4)", act="os._exit(1)")
    table = referee.table(source, boards=5, start_seconds=0.75, average_seconds=0.02)
    assert [fault.detail for fault in table.faults] == [
        "exited with status 1",
        "used up start_seconds (0.75 s) (before it was ready)",
        *["used up start_seconds (0.75 s), and was not started again"] * 3,
    ]
    report = table.seats[0]
    assert table.log.split() == ["started"] * 2
    assert (report.failed_starts, report.unstarted_from, len(report.first_faults)) == ([1], 2, 2)
    assert 0.75 <= report.start_seconds < 0.9
    assert table.seats[1].unstarted_from is UNSET


def test_a_failed_start_is_counted_without_a_bank_too(referee):
    assert referee.table(bot(start="compute(0.2); os._exit(1)")).seats[0].start_seconds >= 0.2


def test_the_moment_after_bye_comes_out_of_what_is_left(referee):
    source = bot(start="compute(0.42 - time.process_time())", bye="time.sleep(0.2); say('done')")
    table = referee.table(source, start_seconds=0.5, move_seconds=0.03, average_seconds=0.002)
    assert (table.faults, table.log) == ([], "")


def test_a_bot_that_logs_much_is_not_charged_for_our_reading(referee):
    source = bot(act="os.write(2, bytes(1_000_000))", bye="say(); say(time.process_time())")
    table = referee.table(source, boards=4, average_seconds=0.02)
    assert table.faults == []
    assert table.seats[0].seconds < float(table.log.split()[-1])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "boards"), [(PLAIN, 200), (bot(act="compute(0.002)"), 60)], ids=["quick", "thinks"]
)
def test_a_loaded_host_empties_no_bank(referee, source, boards):
    with loaded_host():
        began = time.monotonic()
        table = referee.table(source, boards=boards, move_seconds=0.05, average_seconds=0.003)
        took = time.monotonic() - began
    assert table.faults == []
    assert took > 2 * sum(seat.seconds for seat in table.seats), "the host was not loaded"


@pytest.mark.slow
def test_a_loaded_host_does_not_make_a_short_sleep_long(referee):
    source = bot(act="time.sleep(0.002)")
    with loaded_host():
        table = referee.table(source, boards=40, move_seconds=0.05, average_seconds=0.005)
    assert table.faults == []
