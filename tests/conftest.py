import compileall
import fcntl
import gc
import os
import shutil
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from arena import __path__ as package_folders
from arena.sandbox import host
from tests.support.command import Arena
from tests.support.matches import Referee

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],  # It reads the wall clock.
)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    """Save the bytecode, or under PYTHONDONTWRITEBYTECODE each process compiles edited files."""
    if not hasattr(session.config, "workerinput"):
        compileall.compile_dir(package_folders[0], quiet=2)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The tests' modules stay to the end, so no garbage collection need look at them."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """CI installs all that the tests need, so a skip there is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI") and not item.get_closest_marker("outside_files"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr[2]}"
    return report


def pytest_runtest_setup(item):
    if item.get_closest_marker("as_root") and os.geteuid():
        pytest.skip("it needs root, to act as another user")
    for marker in item.iter_markers("needs"):
        for program in marker.args:
            if not shutil.which(program):
                pytest.skip(f"{program} is not installed")


@pytest.fixture(autouse=True)
def own_environment():
    """Undo the variables that a pool in this process sets for its workers."""
    with mock.patch.dict(os.environ):
        yield


@pytest.fixture(scope="session")
def sandbox():
    if obstacle := host.obstacle():
        pytest.skip(obstacle)


@pytest.fixture
def arena(request, tmp_path, sandbox):
    """The command, in an empty folder."""
    command = Arena(tmp_path, may_fork=not request.node.get_closest_marker("new_python"))
    yield command
    command.stop_all()


@pytest.fixture(scope="session")
def prebuilt(request, tmp_path_factory, sandbox):
    """Gives the command in a copy of the folder that `build(arena)` made, once for all workers."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if hasattr(request.config, "workerinput") else own

    def copy(build):
        original = shared / build.__name__
        with open(original.with_suffix(".lock"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (done := original.with_suffix(".done")).exists():
                shutil.rmtree(original, ignore_errors=True)
                build(Arena(original))
                done.touch()
        arena = Arena(tmp_path_factory.mktemp(f"{build.__name__}-"))
        shutil.copytree(original, arena.folder, symlinks=True, dirs_exist_ok=True)
        return arena

    return copy


@pytest.fixture
def referee(tmp_path, sandbox):
    return Referee(tmp_path)
