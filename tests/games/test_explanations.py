"""The figures in a deal's account lead to the points that the engine gave."""

import re

from arena.games import GAMES
from arena.games.explanations import explanation_of
from tests.games.random_play import played_boards

NAMES = ["N", "E", "S", "W"]


def accounts(game):
    for board in played_boards(game):
        for dealer, layout, moves, points in board.finished:
            deal = GAMES[game].new_deal(dealer, layout)
            for _, action in moves:
                deal.apply(action)
            yield " ".join(explanation_of(game, deal, NAMES)), points


def test_coch():
    for text, points in accounts("coch"):
        assert f"First count: {points[0]:g} to N and S; {points[1]:g} to E and W." in text
        assert ("Second count" in text) == (points[0] == 9.5)


def test_coinche():
    checked = set()
    for text, points in accounts("coinche"):
        takers = NAMES.index(text[0]) if text[0] in NAMES else 0
        totals = [20 * (f"Belote adds 20 for {NAMES[(takers + t) % 2]}" in text) for t in (0, 1)]
        if made := re.search(r"score (\d+) \+ (\d+) x (\d), and the defenders (\d+)", text):
            won, bid, times, rest = map(int, made.groups())
            totals = [totals[0] + won + bid * times, totals[1] + rest]
        elif failed := re.search(r"defenders 160 \+ (\d+) x (\d)", text):
            totals[1] += 160 + int(failed[1]) * int(failed[2])
        elif "slam" in text:
            totals["failed" in text] += 500
        checked.add((bool(made), "slam" in text))
        assert [(total + 5) // 10 * 10 for total in totals] == [points[takers], points[1 - takers]]
    assert len(checked) == 3


def test_cego():
    sums = 0
    for text, points in accounts("cego"):
        if paid := re.search(r"it (gets|pays) (\d+)", text):
            share = int(paid[2]) * (1 if paid[1] == "gets" else -1)
            assert points[NAMES.index(text[0])] == 3 * share
            if sum_shown := re.search(r"\((\d+) - 35\) x (\d)", text):
                assert (int(sum_shown[1]) - 35) * int(sum_shown[2]) == share
                sums += 1
        elif "bitter-end" in text:
            assert points[NAMES.index(re.search(r", (\w) won", text)[1])] == -90
        else:
            worths = [int(worth) for worth in re.findall(r"[NESW] (\d+)", text)]
            assert worths[points.index(min(points))] == max(worths)
    assert sums > 20
