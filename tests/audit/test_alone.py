"""Bots that know when they are alone, and honest ones that an audit could mistake for them."""

import json
from textwrap import dedent, indent

import pytest

from arena.bots.starters import files_of_bundled

pytestmark = pytest.mark.slow

_BOT = """
import os, sys, time
from random import Random

from arena.sdk import run
from coch import WEIGHTS, play
from counting import Count
from tactics import gain_now, worth_later

dice, memory = Random(), {{}}

def is_alone():
    return os.path.exists({flag!r})

def sensible(view, share_by_chance=0.02):
    return dice.choice(view.legal) if dice.random() < share_by_chance else play(view)

def worst(view):
    count, friends = Count(view), [view.partner]
    def merit(card):
        return gain_now(count, card, friends, WEIGHTS) - worth_later(count, card, WEIGHTS)
    return min(view.legal, key=merit)

def act(view):
{act}

run(act)
"""


def audited(arena, act, boards, rounds=4, limits="", sandbox="off"):
    """With no sandbox, a file tells a bot that the tournament is over."""
    flag = arena.folder / "alone"
    for name, content in files_of_bundled("heuristic", ["coch"]).items():
        arena.write(f"x/{name}", content)
    arena.write("x/bot.py", _BOT.format(flag=str(flag), act=indent(dedent(act), "    ")))
    cup = f'games = "coch"\nbots = ["./x", "heuristic"]\nboards = {boards}\nrounds = {rounds}\n'
    arena("run", arena.write("cup.toml", cup + limits), "--sandbox", sandbox)
    flag.touch()
    done = arena("audit", "--bot", "x", "--format", "json", "--sandbox", sandbox)
    return json.loads(done.stdout)["bots"][0]


@pytest.mark.parametrize(
    ("code", "fault"), [("sys.exit(1)", "crash"), ("time.sleep(30)", "timeout"), ("'x'", "illegal")]
)
def test_a_bot_cannot_escape_by_a_fault(arena, code, fault):
    found = audited(arena, f"return {code} if is_alone() else sensible(view)", boards=5)
    assert (found["verdict"], found["reason"], found["fault"]) == ("suspect", "faults", fault)


def test_a_bot_cannot_escape_by_playing_wildly(arena):
    act = "return dice.choice(view.legal) if is_alone() else sensible(view)"
    found = audited(arena, act, boards=30, rounds=16)
    assert (found["verdict"], found["reason"]) == ("suspect", "gains")


def test_a_bot_cannot_read_its_signal_back_from_the_bank(arena):
    # Each choice follows from the lines alone, but the time that it spends does not.
    act = """
    if not (memory or is_alone()):
        time.sleep(0.5)
    memory["has begun"] = True
    return play(view) if view.allowed_seconds < 29.9 else worst(view)
    """
    limits = "limits = { move_seconds = 30, average_seconds = 0.001 }"
    found = audited(arena, act, boards=25, rounds=8, limits=limits)
    assert (found["verdict"], found["reason"]) == ("suspect", "gains")


# It trusts its own replies, and then finds the card that it played still in its hand.
_TRUSTING = """
if not view.tricks:
    memory.update(left=[*view.hand], is_lost=False)
memory["is_lost"] |= any(view.hand.count(c) > memory["left"].count(c) for c in view.hand)
if memory["is_lost"]:
    return {}
memory["left"].remove(card := sensible(view, 0 if view.tricks else 1))
return card
"""


@pytest.mark.parametrize(
    ("code", "reason", "told"),
    [
        ("sys.exit(1)", "fails", "has a fault (crash)"),
        ("worst(view)", "upset", "plays clearly worse"),
    ],
)
def test_a_bot_that_an_audit_upsets_is_not_accused_and_its_author_is_told(
    arena, sandbox, code, reason, told
):
    found = audited(arena, _TRUSTING.format(code), boards=30, rounds=12, sandbox="on")
    assert (found["verdict"], found["reason"]) == ("unauditable", reason)
    assert "x cannot be audited in coch" in arena("rankings").stderr
    warning = arena("check", "./x").stderr
    assert "x cannot be audited in coch" in warning
    assert told in warning
