"""The SDK in real processes."""

CHATTY = """
print("before the import")
import os, random, numpy
from arena.sdk import run
print("after the import")

def act(view):
    if not view.tricks:
        print(view.seed, random.random(), numpy.random.random())
    os.write(1, b"from below\\n")
    return random.choice(view.legal)

run(act)
"""


def test_prints_go_to_the_log_and_each_board_seeds_the_bot(referee):
    first, second = referee.tables(CHATTY, ((0, 1, 1, 1),) * 2, boards=3)
    assert first.faults == []
    assert first.log.startswith("before the import\nafter the import\n")
    assert "from below" in first.log
    assert len({line for line in first.log.splitlines() if line[0].isdigit()}) == 3
    assert (first.log, first.boards) == (second.log, second.boards)
