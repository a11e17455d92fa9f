"""A Python bot of several files, whose modules are compiled before play."""

from tests.support.command import faults_in
from tests.support.sources import bot

CUP = 'games = "coch"\nboards = 1\nbots = ["mine", "passive"]'


def test_a_bot_finds_its_bytecode_whatever_else_is_in_its_folder(arena):
    arena.write("mine/bot.py", "import helper")
    arena.write("mine/helper.py", bot(start="assert os.path.exists(__spec__.cached)"))
    arena.write("mine/compileall.py", "raise SystemExit(1)")
    arena.write("mine/a_draft.py", "def unfinished(")
    arena("run", arena.write("cup.toml", CUP))
    assert faults_in(arena) == []
    assert not [*arena.home.glob("bots/**/*.pyc")]


def test_damaged_bytecode_is_made_again(arena):
    arena.write("mine/bot.py", "import helper")
    arena.write("mine/helper.py", bot())
    arena("run", arena.write("cup.toml", CUP))
    (bytecode,) = arena.home.glob("builds/*/__pycache__/helper.*.pyc")
    bytecode.chmod(0o600)
    bytecode.write_bytes(bytecode.read_bytes()[:40])
    assert "Building it again" in arena("run", "cup.toml", "--restart").stderr
    assert faults_in(arena) == []
