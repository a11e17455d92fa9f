"""A program's threads can wait for each other, though none may wake a futex that others share."""

import pytest

from tests.support.sources import cpp_bot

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
