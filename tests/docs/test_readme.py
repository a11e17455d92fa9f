"""Runs the README's commands, and checks what it shows."""

import re
import subprocess

import pytest

from tests.support.manual import ROOT, blocks

README = "README.md"


def commands(heading):
    return [
        line.partition("#")[0].split() for line in blocks(README, "sh", heading)[0].splitlines()
    ]


@pytest.mark.new_python
def test_the_readme_bot_in_an_empty_folder(arena):
    arena.write("mybot.py", blocks(README, "python")[0])
    activation, *lines = commands("Your first bot")
    assert activation == [".", ".venv/bin/activate"]
    submitted, done, read = (arena(*words) for _, *words in lines)
    assert "mybot: submitted" in submitted.stdout
    printed = done.stdout
    assert printed == read.stdout
    assert printed.splitlines()[1].split()[:4] == ["rank", "bot", "rating", "range"]
    assert max(map(len, printed.splitlines())) <= 80
    assert "Hash" not in done.stderr + printed

    rankings = arena.rankings()
    assert rankings["tournament"] == "open"
    boards = {game: {row["boards"] for row in rows} for game, rows in rankings["games"].items()}
    assert boards == {"coch": {200}, "coinche": {20}, "cego": {20}}
    assert {row["bot"]: row["faults"] for row in rankings["overall"]} == dict.fromkeys(
        ("mybot", "random", "heuristic"), 0
    )
    assert "match" in (arena.home / "arena.log").read_text()
    assert list((arena.home / "scratch").iterdir()) == []
    assert arena.home.stat().st_mode & 0o777 == 0o700


def without_times(table):
    return re.sub(r" +[\d.]+ / [\d.]+", "", table)


@pytest.mark.slow
def test_the_demo_puts_heuristic_first_as_the_readme_shows(arena):
    demo, test = commands("Trick Arena")
    assert " ".join(test) in (ROOT / ".ci/run").read_text().splitlines()
    # A real `make` could install into the environment that these tests are running in.
    recipe = subprocess.check_output([*demo, "--dry-run", "--silent"], cwd=ROOT, text=True)
    program, *words = recipe.splitlines()[-1].split()
    assert program == ".venv/bin/arena"
    done = arena(*words)
    printed = done.stdout
    assert "Hash" not in done.stderr + printed
    for rows in arena.rankings()["games"].values():
        first, (random,) = rows[0], [row for row in rows if row["bot"] == "random"]
        assert first["bot"] == "heuristic"
        assert first["mu"] - 3 * first["sigma"] > random["mu"] + 3 * random["sigma"]
        assert [row["faults"] for row in rows] == [0] * 4
    excerpt = without_times(blocks("docs/ratings.md", "text")[0])
    assert set(excerpt.splitlines()) <= set(without_times(printed).splitlines())
    assert without_times(blocks(README, "text")[0].strip()) in without_times(printed)
