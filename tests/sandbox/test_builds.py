"""A build is untrusted too."""

import socket

import pytest

from arena.errors import CheckError
from tests.support.command import descendants, is_alive, matching, wait_until
from tests.support.sources import PLAIN

SECRET = "the_canary_sings"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        pytest.param("bot.c", '#include "{}"', marks=pytest.mark.needs("cc")),
        pytest.param(
            "bot.c", 'asm(".incbin \\"{}\\""); int main() {{}}', marks=pytest.mark.needs("cc")
        ),
        pytest.param(
            "bot.rs",
            'fn main() {{ compile_error!(include_str!("{}")); }}',
            marks=pytest.mark.needs("rustc"),
        ),
        ("bot.toml", 'build = "cat {}"\nrun = "python"'),
        ("bot.toml", 'build = "ln -s {} link && cat link"\nrun = "python"'),
    ],
)
def test_including_a_canary_fails_and_does_not_show_it(referee, name, source):
    canary = referee.home.path / "canary"
    canary.write_text(SECRET)
    with pytest.raises(CheckError, match="the build exited") as failure:
        referee.program({name: source.format(canary)})
    assert SECRET not in str(failure.value)
    assert list(referee.home.builds.iterdir()) == []


def test_a_build_writes_only_its_own_folder_and_has_no_network(referee, build):
    assert build('mkdir made && echo x > made/file && echo y > "$TMPDIR/f"').failure is None
    assert build(f"echo x > {referee.home.path}/new").failure
    assert not (referee.home.path / "new").exists()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = f"import socket; socket.create_connection({listener.getsockname()})"
        assert "PermissionError" in build(("python", "-c", code)).output


def test_a_build_cannot_change_a_mode_outside(referee, build):
    canary = referee.home.path / "canary"
    canary.touch(0o600)
    build(f"chmod 666 {canary}")
    assert canary.stat().st_mode & 0o777 == 0o600


def test_a_bot_is_built_once(referee):
    files = {"bot.py": PLAIN, "bot.toml": 'build = "date +%N > stamp"'}
    stamps = set()
    for _ in range(2):
        with open(referee.program(files).folder + "/stamp") as stamp:
            stamps.add(stamp.read())
    assert len(stamps) == 1
    assert list(referee.home.snapshots.glob("*/stamp")) == []


@pytest.mark.needs("make")
def test_an_old_binary_among_the_files_is_made_again(referee):
    files = {"bot.toml": 'build = "make"\nrun = "./z"', "a": "new", "z": "old"}
    folder = referee.program({**files, "Makefile": "z: a\n\tcp a z\n"}).folder
    with open(f"{folder}/z") as built:
        assert built.read() == "new"


@pytest.mark.parametrize(
    ("command", "limits", "failure"),
    [
        ("sleep 30", {"seconds": 0.3}, "took more than 0.3 s"),
        ("for n in 1 2 3; do head -c 1000000 /dev/urandom > $n; done", {"disk_mb": 2}, "2 MB"),
        ("mkdir -p $(seq -s / 100)", {}, "64 levels"),
        ("touch $(seq 50)", {"files": 20}, "20 files"),
        ("for n in $(seq 20); do sleep 30 & done; wait", {"threads": 10}, "10 processes"),
        ("python -c \"import time; x = b'x' * 2**27; time.sleep(30)\"", {"memory_mb": 64}, "64 MB"),
    ],
)
def test_a_build_has_limits(build, command, limits, failure):
    assert failure in build(command, **limits).failure


def test_a_build_leaves_no_process_behind(build):
    daemon = """
import os, time
hear, tell = os.pipe()
if not os.fork():
    for escape in (os.setsid, os.setpgrp):
        try:
            escape()
        except OSError:
            pass
    print(os.getpid(), flush=True)
    os.write(tell, b".")
    time.sleep(600)
os.read(hear, 1)
"""
    pid = int(build(("python", "-c", daemon)).output)
    wait_until(lambda: not is_alive(pid))


def test_a_build_dies_with_a_killed_submit(arena):
    arena.write("slow/bot.py", PLAIN)
    arena.write("slow/bot.toml", 'build = "sleep 600 & sleep 600 & touch begun; wait"')
    submit = arena.start("submit", "slow")
    wait_until(lambda: matching(arena.home, "scratch/*/*/begun"))
    family = descendants(submit.pid)
    assert len(family) >= 4
    submit.kill()
    wait_until(lambda: not any(map(is_alive, family)))
