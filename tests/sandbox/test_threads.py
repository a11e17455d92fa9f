"""A program's threads can wait for each other, though none may wake a futex that others share."""

import pytest

from tests.support.sources import bot, cpp_bot

# One program, since compiling is what takes the time. Its log shows how far it came.
WAITS = """
int slow() { std::this_thread::sleep_for(50ms); return 1; }

// LLVM does this too, so a Rust build depends on it.
std::thread second;
void once() { static int value = (second = std::thread(once), slow()); }
void for_a_static() { once(); second.join(); }

void for_a_future() {
    std::promise<int> promise;
    std::jthread worker([&] { promise.set_value(slow()); });
    promise.get_future().get();
}

void for_a_time() {
    std::promise<int> promise;
    if (promise.get_future().wait_for(20ms) != std::future_status::timeout) std::abort();
}

void start() {
    for_a_static(); std::cerr << "static ";
    for_a_future(); std::cerr << "future ";
    for_a_time(); std::cerr << "time ";
}
"""


@pytest.mark.needs("c++")
def test_a_thread_waits_for_anothers_static_a_future_and_a_time_that_runs_out(referee):
    table = referee.table(cpp_bot(WAITS), name="bot.cpp")
    assert (table.log.split(), table.faults) == (["static", "future", "time"], [])


MULTIPROCESSING = """
    import multiprocessing as m, threading
    from multiprocessing.pool import ThreadPool
    lock, again, queue, total = m.Lock(), m.RLock(), m.Queue(1), []

    def work(number):
        with lock, again, again:
            before = sum(total)
            time.sleep(0.001)
            total[:] = [before + number]
        queue.put(number)

    with ThreadPool(4) as pool:
        done = pool.map_async(work, range(10))
        say(sum(queue.get() for _ in range(10)), done.get() and total[0])
        event = m.Event()
        threading.Timer(0.01, event.set).start()
        say(event.wait(), lock.acquire(), lock.acquire(False), lock.acquire(timeout=0.01))
    say(lock._semlock.handle)  # A semaphore that others could open would have one.
"""


def test_pythons_thread_pool_and_its_locks_work_with_nothing_shared(referee, each_start):
    table = referee.table(bot(MULTIPROCESSING))
    assert (table.log, table.faults) == ("45 45\nTrue True False False\n0\n", [])
