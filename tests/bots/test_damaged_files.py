"""A snapshot or a build whose files were lost or changed."""

import os

import pytest

from tests.support.command import PATIENCE, bots_of, faults_in, wait_until
from tests.support.sources import PLAIN, at_request, bot

CUP = 'games = "coch"\nboards = 1\nbots = ["mine", "passive"]\nlimits.move_seconds = 1000'


def change(file):
    """Keeps its size and its time, as a failing disk would."""
    before = file.stat()
    file.chmod(0o600)
    file.write_bytes(b"!" + file.read_bytes()[1:])
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def submitted(arena, settings="", source=PLAIN):
    arena.write("mine/bot.toml", f'games = "coch"\n{settings}')
    arena.write("mine/bot.py", "import helper")
    arena.write("mine/helper.py", source)
    arena("submit", "mine")
    return arena.write("cup.toml", CUP)


@pytest.mark.parametrize("damage", [change, os.unlink])
@pytest.mark.slow
def test_a_damaged_snapshot_stops_the_run_until_it_is_submitted_again(arena, damage):
    cup = submitted(arena)
    damage(*arena.home.glob("bots/*/helper.py"))
    refusal = arena.refusal("run", cup)
    assert "mine: its snapshot" in refusal
    assert "submit the same files again" in refusal
    assert "is now repaired" in arena("submit", "mine").stderr
    arena("run", cup)
    assert faults_in(arena) == []


@pytest.mark.parametrize("damage", [change, os.unlink])
@pytest.mark.slow
def test_a_damaged_build_is_made_again(arena, damage):
    cup = submitted(arena, 'build = "cp helper.py made.py"\nrun = "python made.py"')
    damage(*arena.home.glob("builds/*/made.py"))
    assert "Building it again" in arena("run", cup).stderr
    assert faults_in(arena) == []


def test_added_files_and_a_damaged_list_change_nothing(arena):
    cup = submitted(arena)
    (helper,) = arena.home.glob("bots/*/helper.py")
    helper.with_name("json.py").write_text("raise SystemExit")
    arena("run", cup)
    assert faults_in(arena) == []
    change(arena.home / f"checksums/bots/{helper.parent.name}.json")
    arena("run", cup, "--restart")
    assert faults_in(arena) == []


def test_with_no_sandbox_a_bot_may_write_in_its_folder(arena):
    arena.write("mine/bot.py", bot(start="open('debug.log', 'a').write('x')"))
    for _ in range(2):
        arena("run", arena.write("cup.toml", CUP), "--restart", "--sandbox", "off")
        assert faults_in(arena) == []


def test_a_file_lost_during_play_stops_the_run(arena):
    arena.write("mine/bot.py", "import helper")
    gate = arena.folder / "gate"
    arena.write(
        "mine/helper.py", at_request(1, f"while not os.path.exists('{gate}'): time.sleep(0.01)")
    )
    run = arena.start("run", arena.write("cup.toml", CUP))
    wait_until(lambda: len(bots_of(run)) == 4)
    os.unlink(*arena.home.glob("builds/*/helper.py"))
    gate.touch()
    assert "a file of mine" in run.communicate(timeout=PATIENCE)[1]
    assert (run.returncode, arena.stored_matches()) == (1, 0)
    arena("run", "cup.toml")
    assert faults_in(arena) == []
