import shutil

import pytest

from tests.upkeep.term import CUP, FORMULA, ZOE, chatty, write_bot


def play_term(arena):
    """zoe has played in two versions and ben in one, and one bot failed its check."""
    arena.write("cup.toml", CUP)
    arena("submit", write_bot(arena, "ben", chatty("ben-log")), "--owner", FORMULA)
    for mark in ("zoe-first", "zoe-second"):
        arena("submit", write_bot(arena, "zoe", chatty(mark)), "--owner", ZOE)
        arena("run", "cup.toml", "--workers", 1)
    arena("submit", write_bot(arena, "broken", "import helper; 1 / 0"), status=1)


@pytest.fixture(scope="session")
def played_term(prebuilt):
    return prebuilt(play_term)


@pytest.fixture
def term(played_term, arena):
    """The command, in a copy of the played term's folder."""
    shutil.copytree(played_term.folder, arena.folder, dirs_exist_ok=True)
    return arena
