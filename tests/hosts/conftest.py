import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def simulate(arena):
    """Gives the command and its workers the `sitecustomize` in one of the folders here."""

    def use(host):
        arena.environment["PYTHONPATH"] = str(Path(__file__).with_name(host))

    return use


@pytest.fixture
def after_mounting(tmp_path):
    """Makes the prefix that runs a script, and then a command, in a private mount namespace."""
    private = ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else [])]
    if subprocess.run([*private, "mount", "-t", "tmpfs", "none", tmp_path]).returncode:
        pytest.skip("this host allows no private mount")
    return lambda script: [*private, "sh", "-ec", f'{script}\nexec "$@"', "sh"]
