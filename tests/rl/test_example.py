import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_a_briefly_trained_policy_enters_as_a_bot_and_beats_random(arena):
    train = [sys.executable, ROOT / "examples/learning/train.py", "learner", "--boards", "300"]
    subprocess.run(train, cwd=arena.folder, check=True)
    assert "learner: passed, checked in coch (" in arena("check", "./learner").stdout

    arena.write("trial.toml", 'games = ["coch"]\nbots = ["./learner", "random"]\nseed = 1')
    arena("run", "trial.toml", "--workers", 1)
    rows = {row["bot"]: row for row in arena.rankings()["games"]["coch"]}
    assert rows["learner"]["faults"] == 0
    assert rows["learner"]["mean_score"] > 0.1


def test_the_manuals_loop_plays_a_board_to_its_end():
    loop = re.search(r"```python\n(.*?)```", (ROOT / "docs/learning.md").read_text(), re.S)[1]
    names = {}
    exec(loop, names)
    assert names["is_over"]
    assert names["env"].agents == []
