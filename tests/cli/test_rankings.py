"""What the rankings say about luck, in each format."""

import csv
import io
import math
from pathlib import Path

import pytest

from arena.bundled import bundled_bots


def test_identical_bots_are_not_separated_in_any_game(arena):
    source = Path(bundled_bots()["random"], "bot.py").read_text()
    # The third draws its own luck, so it is equal to the others without always tying them.
    salted = source.replace("random.choice", "random.Random(repr(view)).choice")
    names = [
        arena.write(f"{n}.py", text)
        for n, text in zip("abc", (source, source, salted), strict=True)
    ]
    boards = "boards = { coch = 40, coinche = 3, cego = 8 }"
    run = arena("run", arena.write("t.toml", f"seed = 1\n{boards}\nbots = {names}"))
    assert run.stdout.count("Not yet separated: ") == 4
    rankings = arena.rankings("--head-to-head")
    for rows in (*rankings["games"].values(), rankings["overall"]):
        assert [row["rank_range"] for row in rows] == [[1, 3]] * 3
    assert [len(pairs) for pairs in rankings["not_separated"].values()] == [2] * 4
    assert rankings["head_to_head"]["coch"]["a"]["b"] == {"won": 0, "drawn": 40, "lost": 0}


def test_every_format_carries_the_same_figures(arena):
    arena.write("t.toml", 'games = "coch"\nboards = 200\nbots = ["heuristic", "passive"]')
    run = arena("run", "t.toml")
    rankings = arena.rankings("--head-to-head", "--by", "score")
    header, boards = arena.export()
    assert rankings["secret_hash"] == header["secret_hash"]
    assert header["secret_hash"] in run.stderr.split("Played")[0]

    first = rankings["games"]["coch"][0]
    own = [board["scores"][board["seats"].index("heuristic")] for board in boards]
    assert (first["bot"], first["mean_score"]) == ("heuristic", sum(own) / len(own))
    share = (first["won"] + first["drawn"] / 2) / 200
    low, high = first["interval"]
    for style in ("table", "markdown"):
        text = arena("rankings", "--head-to-head", "--wide", "--format", style).stdout
        assert f"{low:+.2f} to {high:+.2f}" in text
        assert (
            f"{first['rating']:.2f} ± {first['rating_interval'][1] - first['rating']:.2f}" in text
        )
        assert f" {100 * share:.0f}" in text.split("Head to head")[1]
        assert header["secret_hash"] in text
    sheet = arena("rankings", "--head-to-head", "--format", "csv").stdout
    cells = next(csv.DictReader(io.StringIO(sheet)))
    expected = {"best_rank": "1", "worst_rank": "1", "vs passive": f"{share:.4f}"}
    expected |= {"interval_low": f"{low:.4f}", "secret_hash": header["secret_hash"]}
    expected |= {"rating_interval_low": f"{first['rating_interval'][0]:.4f}"}
    assert expected.items() <= cells.items()


def test_two_boards_take_students_quantile_for_one_degree_of_freedom(arena):
    arena.write("t.toml", 'seed = 1\ngames = "cego"\nboards = 2\nbots = ["greedy", "random"]')
    arena("run", "t.toml")
    scores = {bot: [0, 0] for bot in ("greedy", "random")}
    for board in arena.export()[1]:
        for bot, own in scores.items():
            own[board["board"]] += board["scores"][board["seats"].index(bot)] / 4
    for row in arena.rankings()["games"]["cego"]:
        first, second = scores[row["bot"]]
        assert first != second
        leads = [(one - other) / 2 for one, other in zip(*scores.values(), strict=True)]
        typical = max(math.hypot(first, second), math.hypot(*leads)) / math.sqrt(2)
        reach = math.hypot(12.7062047 * (first - second) / 2, 3 * typical / 2)
        assert row["interval"][1] - row["mean_score"] == pytest.approx(reach)
