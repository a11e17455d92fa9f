"""Python bots for tests: each plays the first legal action, apart from the code put into it."""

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


def bot(start="", act="", bye=""):
    """`act` runs before each reply, and may `continue` to leave the reply out."""
    act, bye = (indent(dedent(code) or "pass", " " * 8) for code in (act, bye))
    return _TEMPLATE.format(start=dedent(start), act=act, bye=bye)


def at_request(number, code):
    return bot(act=f"if message['id'] == {number}:\n{indent(dedent(code), '    ')}")


PLAIN = bot()
LAST_LEGAL = bot(act="reply(message, message['legal'][-1]); continue")
