import shutil

import pytest

from tests.support.plug_ins import (
    SCHNAPSEN_BOT,
    install,
    install_schnapsen,
    ladder_source,
    packages_of,
)
from tests.support.sources import at_request

CUP = """
games = ["schnapsen", "ladder"]
bots = ["sampler", "random", "passive", "./crasher"]
boards = { schnapsen = 4, ladder = 2 }
seed = 3
[rules.schnapsen]
target = 2
"""


def play_plug_ins_cup(arena):
    install_schnapsen(packages_of(arena))
    install(packages_of(arena), "ladder", ladder_source())
    arena.write("crasher/bot.toml", 'games = ["Schnapsen", "ladder"]')
    arena.write("crasher/bot.py", at_request(12, "sys.exit(1)"))
    arena("submit", SCHNAPSEN_BOT, "--name", "sampler")
    arena("run", arena.write("cup.toml", CUP))
    arena("report", "--out", "site", "--replays", 2)


@pytest.fixture(scope="session")
def played_cup(prebuilt):
    """The command, with Schnapsen and Ladder installed and played. Only for reading."""
    arena = prebuilt(play_plug_ins_cup)
    packages_of(arena)
    return arena


@pytest.fixture
def cup(played_cup, arena):
    """A copy of that, which a test may change."""
    shutil.copytree(played_cup.folder, arena.folder, dirs_exist_ok=True)
    packages_of(arena)
    return arena
