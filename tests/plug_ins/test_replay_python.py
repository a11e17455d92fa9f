"""A plug-in's stored moves become Python that builds the views."""

import pytest

COMPARE = """
from click.testing import CliRunner
from arena.cli.authors.replay import replay
from arena.sdk import read_views
from arena.store.home import Home
from pathlib import Path

def printed(*words):
    words = [{board!r}, *map(str, words)]
    done = CliRunner().invoke(replay, words, obj=Home(Path(".arena").resolve()))
    assert done.exit_code == 0, done.exception
    return done.stdout

def facts(view):
    return {{key: value for key, value in vars(view).items() if key[0] != "_"}}, view.face_up

for seat in (0, 1):
    for view in read_views(printed("--seat", seat, "--lines").splitlines()):
        place = "--deal", view.deal_number, "--move", len(view.moves)
        assert f"({{seat}}) is to move" in printed(*place, "--seat", seat)
        exec(printed(*place, "--python"), names := {{}})
        assert facts(names["view"]) == facts(view)
        print("same view in deal", view.deal_number)
"""


@pytest.mark.slow
@pytest.mark.parametrize("game", ["schnapsen", "ladder"])
def test_the_python_builds_the_view_of_the_lines_that_were_sent(played_cup, game):
    boards = (each for each in played_cup.export()[1] if each["game"] == game)
    first_of_table = (each for each in boards if each["id"].endswith("-0") and not each["faults"])
    board = max(first_of_table, key=lambda each: len(each["deals"]))
    printed = played_cup.patched(COMPARE.format(board=board["id"]), "games").stdout
    assert "same view in deal 1" in printed
