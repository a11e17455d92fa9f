"""A bot loads only what it uses, since it pays for its imports at every table."""

import json
import subprocess
import sys

import pytest

import arena.sdk
from arena.games import DEFAULT_GAMES, GAMES
from arena.protocol.requests import RequestBuilder
from tests.games.random_play import new_board

BOT = """
import sys
from arena.sdk import run

def act(view):
    view.unseen, view.contract, view.winning
    return " ".join(sys.modules)

run(act)
"""


@pytest.mark.parametrize("name", DEFAULT_GAMES)
def test_a_bot_that_does_not_sample_loads_its_own_game_and_no_more(name):
    board = new_board(name, 0)
    builder = RequestBuilder(board.deal.turn)
    builder.follow(board)
    lines = "\n".join(map(json.dumps, [builder.hello(GAMES[name], 1.0, 512), builder.act()]))
    replies = subprocess.check_output([sys.executable, "-c", BOT], input=lines, text=True)
    modules = set(json.loads(replies.splitlines()[-1])["action"].split())
    assert {game for game in DEFAULT_GAMES if f"arena.games.{game}" in modules} == {name}
    unused = {
        "engine.sampling",
        "engine.board",
        "games.registry",
        "sdk.sample",
        "sdk.testing",
        f"games.{name}.deal",
    }
    assert not modules & {f"arena.{module}" for module in unused}


def test_every_public_name_is_there():
    assert [getattr(arena.sdk, name).__name__ for name in arena.sdk.__all__] == arena.sdk.__all__
    assert not hasattr(arena.sdk, "nonsense")


def test_the_games_are_a_mapping():
    assert [game.name for game in GAMES.values()] == list(GAMES)
    assert list(GAMES)[:3] == ["coch", "coinche", "cego"]
    assert (GAMES.get("registry"), "board" in GAMES) == (None, False)


def test_a_bot_that_imports_sample_loads_the_sampler_before_it_is_ready():
    source = "from arena.sdk import Sample, run; run(repr); import sys; print(*sys.modules)"
    hello = json.dumps(RequestBuilder(0).hello(GAMES["cego"], 1.0, 512))
    done = subprocess.run(
        [sys.executable, "-c", source], input=hello, text=True, capture_output=True
    )
    assert "arena.games.cego.sampling" in done.stderr.split()
