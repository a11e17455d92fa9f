"""A machine with another Python, Dask or Trick Arena is named, and gets no task."""

import re
import shutil
import subprocess
import sys
from importlib.metadata import distribution, version
from pathlib import Path

import pytest

import arena as package
from arena.execution.cluster.versions import release
from tests.execution.dask_cluster import LocalCluster
from tests.support.command import PATIENCE, children, wait_until
from tests.support.sources import bot

pytestmark = pytest.mark.slow

SOURCE = Path(package.__file__).parent
CURE = "Install the same on every machine, and restart Dask where you did.\n"


def another_python(folder):
    """Only what Dask reports changes, and any function that is sent there fails."""
    (folder / "sitecustomize.py").write_text(
        "from distributed import versions, worker\n"
        "real = versions.get_package_info\n"
        "versions.get_package_info = lambda names: real(names) | {'python': '3.9.1.final.0'}\n"
        "worker.run = None\n"
    )
    return re.escape("Python 3.9, and this run has Python {}.{}".format(*sys.version_info))


def another_distributed(folder):
    record = folder / "distributed-2020.1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: distributed\nVersion: 2020.1\n")
    commands = distribution("distributed").read_text("entry_points.txt")
    (record / "entry_points.txt").write_text(commands)
    return re.escape(f"distributed 2020.1, and this run has distributed {version('distributed')}")


def another_source(folder):
    shutil.copytree(SOURCE, folder / "arena")
    with (folder / "arena/referee/board.py").open("a") as file:
        file.write("# One more line.\n")
    ours = re.escape(f"Trick Arena {release()}")
    return rf"Trick Arena {version('trick-arena')} \(source \w+\), and this run has {ours}"


def no_arena(folder):
    (folder / "arena.py").write_text("raise ModuleNotFoundError('arena')")
    return re.escape(f"no Trick Arena, and this run has Trick Arena {release()}")


def assert_refused(stderr, machine, difference):
    assert re.fullmatch(rf"Error: {re.escape(machine)} has {difference}\. {CURE}", stderr), stderr


@pytest.fixture
def other(tmp_path_factory):
    return tmp_path_factory.mktemp("other")


@pytest.fixture
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cluster")


@pytest.mark.parametrize("install", [another_distributed, no_arena])
def test_a_scheduler_that_differs(arena, folder, other, install):
    difference = install(other)
    with LocalCluster(folder, other) as cluster:
        run = arena.start("run", "demo", "--scheduler", cluster.address)
        assert_refused(run.stderr.readline(), f"the scheduler {cluster.address}", difference)
        assert run.communicate(timeout=PATIENCE) == ("", "")
        assert run.returncode == 1


@pytest.mark.parametrize("install", [another_python, another_source])
def test_a_worker_that_differs(arena, folder, other, install):
    difference = install(other)
    with LocalCluster(folder) as cluster:
        cluster.worker("odd", other)
        machine = f"the worker {cluster.joined('odd')}"
        done = arena("run", "demo", "--scheduler", cluster.address, status=1)
    assert_refused(done.stderr, machine, difference)
    assert arena.stored_matches() == 0


def test_a_worker_that_joins_while_matches_wait(arena, folder, other):
    difference = no_arena(other)
    arena.write("stuck.py", bot(act="time.sleep(900)"))
    settings = 'seed = 33\ngames = "coch"\nrounds = 4\nlimits.move_seconds = 1000\n'
    arena.write("t.toml", settings + 'bots = ["stuck.py", "passive"]')
    with LocalCluster(folder) as cluster:
        good = cluster.worker("good")
        run = arena.start("run", "t.toml", "--scheduler", cluster.address)
        wait_until(lambda: len(children(good.pid)) == 4)
        cluster.worker("odd", other)
        stderr = run.communicate(timeout=60)[1]
        rest = stderr.partition("It should take")[2].partition("\n")[2]
        assert_refused(rest, f"the worker {cluster.joined('odd')}", difference)
    assert run.returncode == 1


def test_the_source_has_one_digest_in_a_clone_and_as_a_wheel_lays_it_out(other):
    shutil.copytree(SOURCE, other / "arena")
    shutil.copytree(Path(__file__).parents[2] / "agents", other / "arena/bundled/agents")
    script = "import arena.execution.cluster.worker as w; print(w.__file__, w.release())"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=other, text=True)
    assert printed == f"{other}/arena/execution/cluster/worker.py {release()}\n"
