"""A bot that uses numba, whose cache is filled once and copied for each of its processes."""

import shutil

import pytest

from tests.support.command import faults_in
from tests.support.sources import bot

# The registry comes first, since the command copies the environment.
pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("registry")]

# It keeps its cache as numba does: below NUMBA_CACHE_DIR, by the source's folder and the signature.
NUMBA = """
import functools, hashlib, os, pathlib, sys

def njit(function=None, cache=False):
    if function is None:
        return lambda function: njit(function, cache)
    source = os.path.dirname(os.path.abspath(function.__code__.co_filename))
    folder = pathlib.Path(os.environ["NUMBA_CACHE_DIR"], hashlib.sha1(source.encode()).hexdigest())
    folder.mkdir(parents=True, exist_ok=True)

    @functools.cache
    def call(signature):
        if not (file := folder / f"{signature}.nbc").exists():
            print("compiling", file=sys.stderr)
            function(signature)
            if cache:
                file.touch()
    return call
"""
START = "from numba import njit\n@njit{}\ndef best(signature): {}\n"
CUP = 'games = ["coch", "cego"]\nboards = 1\nbots = ["ace", "passive"]\nlimits.move_seconds = 0.3'


@pytest.fixture
def submit(registry, arena):
    registry.wheel("numba", "1.0", {"numba.py": NUMBA})
    arena.write("ace/requirements.txt", "numba")
    arena.write("ace/bot.toml", 'games = ["coch", "cego"]')
    arena.write("cup.toml", CUP)

    def run(source, **options):
        arena.write("ace/bot.py", source)
        done = arena("submit", "ace", "--tournament", "cup.toml", **options)
        return done.stdout + done.stderr

    return run


def test_the_hint_leads_to_a_bot_that_compiles_at_no_table(arena, submit):
    act = "best(hello['game'] + message['phase']); say('played')"
    refusal = submit(bot(START.format("", "compute(0.5)"), act), status=1)
    assert "Likely cause: numba compiles a function again at every table" in refusal
    assert "numba compiles" not in submit(bot(START.format("(cache=True)", "compute(0.5)"), act))
    shutil.rmtree(arena.home / "builds")
    arena("run", "cup.toml")
    logs = arena("logs", "ace").stdout
    assert (faults_in(arena), "played" in logs, "compiling" in logs) == ([], True, False)


def test_no_process_leaves_anything_in_the_cache_for_another(arena, submit):
    start = START.format("(cache=True)", "pass") + "best('all')"
    act = """
        if message["id"] == 1 and hello["move_seconds"] == 0.3:
            best("a message")
    """
    submit(bot(start, act))
    arena("run", "cup.toml")
    assert [file.name for file in arena.home.glob("builds/*/*/*.nbc")] == ["all.nbc"]
    # It has two seats at two tables of Cöch, and one at four of Cego.
    assert arena("logs", "ace").stdout.count("compiling") == 8


def test_a_cache_that_is_past_the_limit_is_not_kept(arena, submit):
    submit(bot(START.format("(cache=True)", "pass") + "[best(n) for n in range(500)]"))
    assert [*arena.home.glob("builds/*/*/*.nbc")] == []
