"""Bots for tests: each plays the first legal action, apart from the code put into it."""

from textwrap import dedent, indent

_TEMPLATE = """\
import json, os, sys, time

def say(*words):
    print(*words, file=sys.stderr, flush=True)

def reply(message, action=None):
    print(json.dumps({{"id": message["id"], "action": action or message["legal"][0]}}), flush=True)

def compute(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass

{start}
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        hello = message
        print('{{"type":"ready"}}', flush=True)
    elif message["type"] == "act":
{act}
        reply(message)
    else:
{bye}
"""
_CPP_TEMPLATE = r"""
#include <future>
#include <iostream>
#include <thread>
using namespace std::chrono_literals;
std::string after(const std::string &line, const std::string &key) {
    auto start = line.find(key) + key.size();
    return line.substr(start, line.find(',', start) - start);
}
%s
int main() {
    start();
    std::thread([] { std::cout << R"({"type":"ready"})" << std::endl; }).join();
    for (std::string line; std::getline(std::cin, line);)
        if (line.starts_with(R"({"type":"act")"))
            std::cout << R"({"id":)" << after(line, R"("id":)") << R"(,"action":)"
                      << after(line, R"("legal":[)") << "}" << std::endl;
}
"""


def bot(start="", act="", bye=""):
    """`act` runs before each reply, and may `continue` to leave the reply out."""
    act, bye = (indent(dedent(code) or "pass", " " * 8) for code in (act, bye))
    return _TEMPLATE.format(start=dedent(start), act=act, bye=bye)


def cpp_bot(code="void start() {}"):
    """`code` defines `start`, which runs before the bot is ready."""
    return _CPP_TEMPLATE % code


def at_request(number, code):
    return bot(act=f"if message['id'] == {number}:\n{indent(dedent(code), '    ')}")


PLAIN = bot()
LAST_LEGAL = bot(act="reply(message, message['legal'][-1]); continue")
