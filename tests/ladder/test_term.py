"""The benchmark of a term, in small: it exits with 1 if anything is lost."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import PATIENCE


@pytest.mark.slow
@pytest.mark.needs("curl", "cc")
def test_a_short_term_loses_nothing(sandbox):
    options = "--owners 4 --uploads 8 --gap 0.5 --kills 2 --move-ms 0 --final 30s"
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.term", *options.split()],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=2 * PATIENCE,
    )
    assert done.returncode == 0, done.stderr
    assert "10 uploads" in done.stdout
