import compileall
import os
import shutil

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


@pytest.fixture
def referee(tmp_path, sandbox):
    return Referee(tmp_path)
