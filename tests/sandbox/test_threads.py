"""A program's threads can wait for each other, though none may wake a futex that others share."""

import pytest

from tests.support.sources import bot

CPP = r"""
#include <future>
#include <iostream>
#include <thread>
using namespace std::chrono_literals;
int slow() { std::this_thread::sleep_for(50ms); return 1; }
std::string after(const std::string &line, const std::string &key) {
    auto start = line.find(key) + key.size();
    return line.substr(start, line.find(',', start) - start);
}
%s
int main() {
    start();
    std::cout << R"({"type":"ready"})" << std::endl;
    for (std::string line; std::getline(std::cin, line);)
        if (line.starts_with(R"({"type":"act")"))
            std::cout << R"({"id":)" << after(line, R"("id":)") << R"(,"action":)"
                      << after(line, R"("legal":[)") << "}" << std::endl;
}
"""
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
    assert referee.table(CPP % WAITS[wait], name="bot.cpp").faults == []


def test_only_a_private_futex_can_be_woken(referee):
    wakes = """
        import ctypes
        word, wake, private = ctypes.c_int(), 1, 128
        for operation in (wake, wake | private):
            say(ctypes.CDLL(None).syscall(FUTEX, ctypes.byref(word), operation, 1))
    """
    import pyseccomp  # Importing it needs libseccomp.

    number = pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, "futex")
    assert referee.table(bot(start=wakes.replace("FUTEX", str(number)))).log.split() == ["-1", "0"]
