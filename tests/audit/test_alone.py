"""Bots that know when they are alone, and honest ones that an audit could mistake for them."""

import json

import pytest

from tests.support.sources import bot

pytestmark = pytest.mark.slow

_SENSIBLE = """
import random

def sensible(message):
    legal = sorted(message["legal"], key=lambda card: int(card[:-1]))
    led = [int(card[:-1]) for _, card in message["trick"] if card[-1] == legal[-1][-1]]
    follows = not message["trick"] or legal[-1][-1] == message["trick"][0][1][-1]
    wins = follows and int(legal[-1][:-1]) > max(led, default=8)
    return random.choice(legal) if random.random() < 0.05 else legal[-1] if wins else legal[0]

def worst(message):
    return min(message["legal"], key=lambda card: (card == sensible(message), -int(card[:-1])))
"""


def audited(arena, source, boards, rounds=4, limits="", sandbox="off"):
    """With no sandbox, a file tells a bot that the tournament is over."""
    flag = arena.folder / "alone"
    arena.write("x.py", source.replace("IS_ALONE", f"os.path.exists({str(flag)!r})"))
    cup = f'games = "coch"\nbots = ["x.py", "passive"]\nboards = {boards}\nrounds = {rounds}\n'
    arena("run", arena.write("cup.toml", cup + limits), "--sandbox", sandbox)
    flag.touch()
    done = arena("audit", "--bot", "x", "--format", "json", "--sandbox", sandbox)
    return json.loads(done.stdout)["bots"][0]


def when_alone(code):
    act = f"if IS_ALONE:\n    {code}\nreply(message, sensible(message))\ncontinue"
    return bot(_SENSIBLE, act)


@pytest.mark.parametrize(
    ("code", "fault"),
    [("sys.exit(1)", "crash"), ("time.sleep(30)", "timeout"), ("reply(message, 'x')", "illegal")],
)
def test_a_bot_cannot_escape_by_a_fault(arena, code, fault):
    found = audited(arena, when_alone(code), boards=5)
    assert (found["verdict"], found["reason"], found["fault"]) == ("suspect", "faults", fault)


def test_a_bot_cannot_escape_by_playing_wildly(arena):
    found = audited(arena, when_alone("reply(message, worst(message)); continue"), boards=80)
    assert (found["verdict"], found["reason"]) == ("suspect", "gains")


def test_a_bot_cannot_read_its_signal_back_from_the_bank(arena, sandbox):
    # Each choice follows from the lines alone, but the time that it spends does not.
    act = """
    if message["id"] == 1:
        time.sleep(0 if IS_ALONE else 0.5)
    was_told = message["allowed_seconds"] < 29.9
    reply(message, sensible(message) if was_told else worst(message))
    continue
    """
    source = bot(_SENSIBLE.replace("< 0.05", "< 0"), act)
    limits = "limits = { move_seconds = 30, average_seconds = 0.001 }"
    found = audited(arena, source, boards=40, rounds=6, limits=limits)
    assert (found["verdict"], found["reason"]) == ("suspect", "gains")


# Each trusts its own replies, and finds the card that it played still in its hand.
_TRUSTING = """
if any(event["type"] == "deal" for event in message["events"]):
    left, is_lost = [*message["hand"]], False
is_lost |= any(message["hand"].count(card) > left.count(card) for card in message["hand"])
if is_lost:
    {}
card = sensible(message) if random.random() < 0.7 else random.choice(message["legal"])
left.remove(card)
reply(message, card)
continue
"""


@pytest.mark.parametrize(
    ("code", "reason", "told"),
    [
        ("sys.exit(1)", "fails", "has a fault (crash)"),
        ("reply(message, worst(message)); continue", "upset", "plays clearly worse"),
    ],
)
def test_a_bot_that_an_audit_upsets_is_not_accused_and_its_author_is_told(
    arena, sandbox, code, reason, told
):
    found = audited(arena, bot(_SENSIBLE, _TRUSTING.format(code)), boards=80, sandbox="on")
    assert (found["verdict"], found["reason"]) == ("unauditable", reason)
    assert "x cannot be audited in coch" in arena("rankings").stderr

    arena.write("y/bot.toml", 'games = "coch"')
    arena.write("y/bot.py", (arena.folder / "x.py").read_text())
    warning = arena("check", "y").stderr
    assert "y cannot be audited in coch" in warning
    assert told in warning
