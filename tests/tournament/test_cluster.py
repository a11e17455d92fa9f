"""A real Dask cluster on loopback, whose workers each have a folder of their own."""

import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.cli.test_refusals import hide_landlock
from tests.support.command import PATIENCE, Arena, children, wait_until
from tests.support.sources import LAST_LEGAL

DASK = str(Path(sys.executable).with_name("dask"))
ON_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
TOURNAMENT = (
    'seed = 2\ngames = "coch"\nboards = 20\nrounds = 4\nbots = ["random", "passive", "made"]'
)


class LocalCluster:
    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def worker(self, name, **options):
        arguments = ("--nthreads", "1", "--no-nanny", "--local-directory", self.folder / name)
        return self._start("worker", self.address, *arguments, **options)

    def _start(self, *arguments, **options):
        command = [DASK, *arguments, *ON_LOOPBACK]
        process = subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL, **options)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process


@pytest.fixture
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield LocalCluster(tmp_path_factory.mktemp("cluster"), stack)


def prepared(arena):
    arena.write("made/source.txt", LAST_LEGAL)
    arena.write("made/bot.toml", 'build = "cp source.txt bot.py"\nrun = "python bot.py"')
    return arena.write("t.toml", TOURNAMENT)


def test_with_a_worker_killed_midway_it_exports_the_same_bytes_as_the_pool(arena, cluster):
    doomed, _ = cluster.worker("one"), cluster.worker("two")
    pool = Arena(arena.folder / "pool")
    pool("run", prepared(pool))

    run = arena.start("run", prepared(arena), "--scheduler", cluster.address)
    wait_until(lambda: arena.stored_matches() >= 3 and len(children(doomed.pid)) == 4)
    doomed.kill()
    assert arena.stored_matches() < 12
    stderr = run.communicate(timeout=PATIENCE)[1]
    assert run.returncode == 0, stderr
    assert arena("export").stdout == pool("export").stdout
    assert arena.stored_matches() == 12

    assert list((arena.home / "builds").iterdir()) == []
    assert len(list(cluster.folder.glob("two/**/builds/*/bot.py"))) == 1
    log = (arena.home / "arena.log").read_text()
    assert len({line.rpartition("(on ")[2] for line in log.splitlines()}) == 2

    arena.write("made/bot.toml", 'build = "false"\nrun = "python bot.py"')
    assert "made: the build exited" in arena.refusal(
        "run", "t.toml", "--scheduler", cluster.address
    )


def test_a_worker_that_cannot_confine_refuses(arena, cluster):
    cluster.worker("bare", preexec_fn=hide_landlock)
    stderr = arena("run", prepared(arena), "--scheduler", cluster.address, status=1).stderr
    assert "refuses to play: this kernel has no Landlock" in stderr
    assert arena.stored_matches() == 0


def test_an_address_that_is_none(arena):
    assert "no Dask scheduler answers" in arena.refusal("run", "demo", "--scheduler", "x://")
