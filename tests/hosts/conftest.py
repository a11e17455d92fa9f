from pathlib import Path

import pytest

from tests.support.command import private_mounts


@pytest.fixture
def simulate(arena):
    """Gives the command and its workers the `sitecustomize` in one of the folders here."""

    def use(host):
        arena.environment["PYTHONPATH"] = str(Path(__file__).with_name(host))

    return use


@pytest.fixture
def after_mounting(tmp_path):
    """Makes the prefix that runs a script, and then a command, in a private mount namespace."""
    private = private_mounts(tmp_path)
    return lambda script: [*private, "sh", "-ec", f'{script}\nexec "$@"', "sh"]
