"""Cego bots that crash do not spoil the others' figures."""

from collections import Counter

import pytest

from tests.support.sources import PLAIN, bot

COPIES = [f"copy{number}" for number in range(7)]


@pytest.mark.slow
def test_copies_agree_however_often_they_met_a_crasher(arena):
    files = [arena.write(f"{name}.py", PLAIN) for name in COPIES]
    files.append(arena.write("always.py", "raise SystemExit"))
    files.append(arena.write("sometimes.py", bot(act="assert hello['seat'] % 2")))
    arena("run", arena.write("t.toml", f'seed = 1\ngames = "cego"\nboards = 5\nbots = {files}'))
    boards = arena.export()[1]
    met = Counter(name for board in boards for name in board["seats"] for _ in board["faults"])
    assert len({met[name] for name in COPIES}) > 2

    for by in ("rating", "score"):
        rows = {row["bot"]: row for row in arena.rankings("--by", by)["games"]["cego"]}
        copies = [rows[name] for name in COPIES]
        assert [row["rank_range"] for row in copies] == [[1, 7]] * 7
    # The referee plays a forfeited seat as the copies play, so the cards give each of them 0.
    for row in copies:
        low, high = row["interval"]
        assert -1 < low <= 0 <= high < 1
    for name in ("always", "sometimes"):
        own = [b["scores"][b["seats"].index(name)] for b in boards if name in b["seats"]]
        assert rows[name]["mean_score"] == pytest.approx(sum(own) / len(own), abs=1)
