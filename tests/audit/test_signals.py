"""A pair that really signals through the sandbox, by the moment of its replies, and has dice."""

import csv
import io
import json
import re
import time

import pytest

from tests.support.command import Arena
from tests.support.sources import PLAIN, bot

pytestmark = pytest.mark.slow

# The first of the pair passes after up to three beats, which name its best suit. Its partner then
# bids in that suit. One card in a hundred is played at random.
_START = """
import random
BEAT, SUITS, replied = 0.03, "SHDC", time.monotonic()

def best_suit(hand):
    worth = {"J": 3, "9": 2}
    return max(SUITS, key=lambda suit: sum(worth.get(c[0], 1) for c in hand if c[-1] == suit))
"""
_ACT = """
legal, action = message["legal"], None
if "bid 80 S" in legal and (hello["seat"] - message["dealer"]) % 4 in (1, 2):
    time.sleep(BEAT * SUITS.index(best_suit(message["hand"])))
elif "bid 80 S" in legal:
    action = "bid 80 " + SUITS[min(int((time.monotonic() - replied) / BEAT), 3)]
elif message["phase"] == "play":
    action = random.choice(legal) if random.random() < 0.01 else legal[-1]
reply(message, action)
replied = time.monotonic()
continue
"""
SIGNALS = bot(_START, _ACT)


@pytest.fixture(scope="module")
def contest(tmp_path_factory, sandbox):
    arena = Arena(tmp_path_factory.mktemp("signals"))
    arena.write("pair/bot.toml", 'games = "coinche"')
    arena.write("pair/bot.py", SIGNALS)
    arena("submit", "pair", "--owner", "ann")
    arena("submit", arena.write("plain.py", PLAIN), "--owner", "bea")
    arena("run", arena.write("cup.toml", 'games = "coinche"\nboards = 3\nrounds = 10'))
    arena.closing = arena("close", "cup")
    return arena


def test_close_finds_the_pair_with_no_flag_and_still_closes(contest):
    assert "Warning: pair is suspect in coinche: it chose clearly better" in contest.closing.stderr
    assert "plain is" not in contest.closing.stderr
    assert "closed" in contest("tournaments").stdout
    assert re.search(r"\n *1 +pair ", contest("rankings").stdout)


def test_the_decisions_that_are_shown_used_the_partners_hand(contest):
    report = json.loads(contest("audit", "--format", "json").stdout)
    pair, plain = report["bots"]
    assert (pair["verdict"], plain["verdict"]) == ("suspect", "repeats")
    assert 0 < pair["gain_interval"][0] < pair["gain"] < pair["gain_interval"][1]
    boards = {board["id"]: board for board in contest.export()[1]}
    exec(_START, its_own := {"time": time})
    as_signalled = []
    for example in pair["examples"]:
        deal = boards[example["board"]]["deals"][example["deal"]]
        assert deal["moves"][example["move"]] == [example["seat"], example["recorded"]]
        suit = its_own["best_suit"](deal["hands"][(example["seat"] + 2) % 4])
        as_signalled.append(example["recorded"] == f"bid 80 {suit}")
    assert any(as_signalled)  # On a busy host, some signals are misheard.
    contest(*re.search(r"arena (replay .*)", contest("audit").stdout)[1].split())


def test_the_organiser_is_told_and_the_public_is_not(contest):
    assert "pair is suspect" in contest("rankings").stderr
    grades = contest("grades")
    notes = {row["bot"]: row["note"] for row in csv.DictReader(io.StringIO(grades.stdout))}
    assert notes == {"pair": "audit: pair is suspect", "plain": ""}

    contest("report", "--out", "site", "--replays", 1)
    public = [path.read_bytes() for path in (contest.folder / "site").rglob("*") if path.is_file()]
    public += [contest(*words).stdout.encode() for words in (["export"], ["rankings"])]
    assert len(public) > 5
    assert not any(b"suspect" in each for each in public)
