"""Reads the manual's code blocks, and runs its commands as a reader would."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def blocks(page, language, heading=None):
    """The page's blocks in this language, or only those between a heading and the next."""
    found, current = [], None
    pattern = r"^```(\w*)\n(.*?)^```|^#+ ([^\n]*)"
    for kind, text, title in re.findall(pattern, (ROOT / page).read_text(), re.S | re.M):
        current = title or current
        if kind == language and heading in (None, current):
            found.append(text)
    return found


def shell(arena, script, status=0, **options):
    path = f"{Path(sys.executable).parent}:{arena.environment['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=arena.folder,
        env={**arena.environment, "PATH": path},
        capture_output=True,
        text=True,
        **{"input": "", **options},
    )
    assert done.returncode == status, script + done.stdout + done.stderr
    return done.stdout
