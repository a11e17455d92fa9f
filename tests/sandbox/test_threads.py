"""A program's threads can wait for each other, though none may wake a futex that others share."""

import pytest

from tests.support.sources import cpp_bot

SLOW = "int slow() { std::this_thread::sleep_for(50ms); return 1; }"
WAITS = {
    # LLVM does this too, so a Rust build depends on it.
    "a static that another thread initialises": """
        std::thread second;
        void once() { static int value = (second = std::thread(once), slow()); }
        void start() { once(); second.join(); }
    """,
    "a future": """
        void start() {
            std::promise<int> promise;
            std::jthread worker([&] { promise.set_value(slow()); });
            promise.get_future().get();
        }
    """,
    "a time that runs out": """
        void start() {
            std::promise<int> promise;
            if (promise.get_future().wait_for(20ms) != std::future_status::timeout) std::abort();
        }
    """,
}


@pytest.mark.needs("c++")
@pytest.mark.parametrize("wait", WAITS)
def test_a_thread_waits_for(referee, wait):
    assert referee.table(cpp_bot(SLOW + WAITS[wait]), name="bot.cpp").faults == []
