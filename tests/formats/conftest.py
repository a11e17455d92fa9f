import pytest

from arena.execution.runtime import open_runtime
from arena.sandbox.program import Sandbox
from arena.store.home import Home
from tests.formats.cup import Cup


@pytest.fixture
def cup(tmp_path):
    with open_runtime(Home(tmp_path / "home"), Sandbox.NO_PROGRAMS) as runtime:
        yield Cup(tmp_path, runtime)
