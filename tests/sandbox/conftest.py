import pytest

from arena.bots.programs import build_program
from arena.sandbox.job import JobLimits, run_job


@pytest.fixture
def build(referee):
    folder = referee.folder / "built"
    folder.mkdir()

    def run(command, **limits):
        program = build_program(command, folder, confined=True)
        return run_job(program, referee.bot_store.sandbox_config, JobLimits(**limits))

    return run


@pytest.fixture(params=["warm", "cold"])
def each_start(request, monkeypatch):
    """A Python script from the warm interpreter, and as every other program starts."""
    if request.param == "cold":
        monkeypatch.setattr("arena.sandbox.confine.script_of", lambda *arguments: None)
