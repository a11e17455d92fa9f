"""A bot is charged its own time, and nobody else's."""

import pytest

from tests.support.load import loaded_host
from tests.support.sources import at_request, bot


@pytest.mark.parametrize("start", ["time.sleep(3)", "compute(1)"])
def test_starting_has_its_own_allowance(referee, start):
    assert referee.table(bot(start=start), move_seconds=0.1).faults == []


def test_the_allowance_for_starting_is_enforced(referee):
    table = referee.table(bot(start="time.sleep(30)"), start_seconds=0.5)
    assert table.kinds == [(0, "timeout")]
    assert (table.faults[0].deal, table.faults[0].move) == (0, 0)


@pytest.mark.slow
def test_a_loaded_host_causes_no_fault(referee):
    with loaded_host():
        table = referee.table(bot(act="compute(0.015)"), boards=28, move_seconds=0.03)
    assert table.seats[0].decisions >= 200
    assert table.faults == []


def test_every_thread_is_charged(referee):
    # Hashing lets go of the interpreter's lock, so these run side by side.
    threads = """
        import hashlib, threading
        def work():
            while time.thread_time() < 0.1:
                hashlib.sha256(bytes(100_000)).digest()
        crew = [threading.Thread(target=work) for _ in range(6)]
        [thread.start() for thread in crew]
        [thread.join() for thread in crew]
    """
    assert referee.table(at_request(1, threads), move_seconds=0.4).kinds == [(0, "timeout")]


@pytest.mark.needs("cc")
def test_a_thread_that_spins_out_of_turn_gets_no_time(referee):
    spinner = r"""
        #include <pthread.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        #include <time.h>
        #include <sched.h>
        static void *spin(void *unused) { while (clock() < 20 * CLOCKS_PER_SEC) sched_yield(); }
        int main(void) {
            static char line[65536], action[32];
            pthread_t thread;
            pthread_create(&thread, 0, spin, 0);
            while (fgets(line, sizeof line, stdin)) {
                char *legal = strstr(line, "\"legal\":[\"");
                if (strstr(line, "\"hello\"")) puts("{\"type\":\"ready\"}");
                else if (legal && sscanf(legal + 10, "%31[^\"]", action))
                    printf("{\"id\":%d,\"action\":\"%s\"}\n", atoi(strstr(line, "\"id\":") + 5), action);
                fflush(stdout);
                fprintf(stderr, "%f\n", (double) clock() / CLOCKS_PER_SEC);
            }
        }
    """  # noqa: E501
    table = referee.table(spinner, name="bot.c", others=bot(act="compute(0.1)"), move_seconds=0.2)
    assert table.faults == []
    spent_by_others = sum(seat.seconds for seat in table.seats[1:])
    assert float(table.log.split()[-1]) < spent_by_others / 5


def test_a_quick_bot_that_was_left_awake_is_paused_once_it_computes_out_of_turn(referee):
    turncoat = bot(
        start="import threading; sys.setswitchinterval(0.0001)",
        act="""
        if message["id"] == 60:
            say(time.process_time())
            threading.Thread(target=compute, args=(20,), daemon=True).start()
        """,
        bye="say(time.process_time())",
    )
    others = bot(act="if message['id'] > 62: compute(0.05)")
    table = referee.table(turncoat, others=others, boards=9, move_seconds=0.1)
    assert table.faults == []
    before, after = map(float, table.log.split())
    assert after - before < sum(seat.seconds for seat in table.seats[1:]) / 5


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("compute(1)", "timeout"),
        ("time.sleep(1)", "timeout"),
        ("os._exit(0)", "crash"),
        ("reply(message)", "malformed"),
        ("print('x' * 70000, flush=True)", "malformed"),
        (
            'os.write(1, b\'\\n {"id":60,\'); time.sleep(0.02); os.write(1, b\'"action":""}\\n\')',
            "illegal",
        ),
    ],
)
def test_a_bot_that_was_left_awake_is_held_to_the_same_rules(referee, code, kind):
    assert referee.table(at_request(60, code), boards=9, move_seconds=0.2).kinds == [(0, kind)]
