"""Bots that play alike, and thrown boards."""

import json

import numpy as np
import pytest

from arena.analysis.audit.thrown import thrown_in
from arena.records.settings import Entry, Limits, Settings, Tournament
from benchmarks.made_up import team_match, totals_of
from tests.support.sources import bot

_ORIGINAL = (
    "card = sorted(message['legal'])[len(message['hand']) % 2]\nreply(message, card)\ncontinue"
)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["coch", "cego"])
def test_a_renamed_copy_is_named_but_neither_two_starters_nor_one_owners_two_bots(
    arena, sandbox, game
):
    def submit(name, owner, act):
        arena("submit", arena.write(f"{name}.py", bot(act=act)), "--owner", owner)

    submit("original", "ann", _ORIGINAL)
    submit("copy", "bea", _ORIGINAL.replace("card", "pick"))
    for name in "mine", "again":
        submit(name, "cal", _ORIGINAL.replace("% 2", "% 2 - 2") + f"  # {name}")
    for owner in "dee", "eve":
        arena("new", owner)
        arena("submit", owner, "--owner", owner)
    arena("run", arena.write("cup.toml", f'games = "{game}"\nboards = 40'))

    report = json.loads(arena("audit", "--bot", "copy", "--format", "json").stdout)
    (found,) = report["alike"]
    assert (found["game"], found["bots"]) == (game, ["copy", "original"])
    assert found["same"] == found["compared"] >= 100
    assert arena("rankings").stderr.count("play alike") == 1
    assert arena("grades").stdout.count(f"audit: copy and original play alike in {game}") == 2

    arena("disqualify", "copy", "--reason", "Copied.")
    assert "play alike" not in arena("rankings").stderr


def thrown(chance, bots, boards, thrown_share=0.0):
    """In a round robin of graded bots, the best loses this share of boards on purpose to one."""
    names = [f"b{number:02}" for number in range(bots)]
    skills, matches = np.linspace(1.5, -1.5, bots), []
    for one in range(bots):
        for other in range(one + 1, bots):
            leads = np.sign(skills[one] - skills[other] + 2 * chance.normal(size=boards))
            if (one, other) == (0, 2):
                leads[chance.random(boards) < thrown_share] = -1
            matches.append(team_match((names[one], names[other]), [(x, x) for x in leads.tolist()]))
    entries = tuple(Entry(name, "", "", ("coch",)) for name in names)
    tournament = Tournament("t", b"", Settings(("coch",), 1, {}, None, Limits()), entries)
    return [*thrown_in("coch", totals_of(tournament, matches).games["coch"], names)]


@pytest.mark.parametrize("bots", [5, 12])
def test_a_bot_that_throws_boards_to_one_other_is_named(bots):
    (found,) = thrown(np.random.default_rng(1), bots, 200, thrown_share=0.7)
    assert (found.bots, found.boards) == (("b00", "b02"), 200)
    assert found.share < 0.3 < 0.5 < found.predicted


@pytest.mark.parametrize(("bots", "boards"), [(2, 50), (3, 400), (12, 10), (12, 100)])
def test_luck_is_not_taken_for_thrown_boards(bots, boards):
    chance = np.random.default_rng(2)
    assert not any(thrown(chance, bots, boards) for _ in range(10))
