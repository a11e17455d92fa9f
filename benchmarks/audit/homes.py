"""A home with the benchmark's bots, and the commands that are given in it."""

import json
import subprocess
from pathlib import Path
from typing import Any

from arena.bots.starters import files_of_bundled
from benchmarks.whole_run import ARENA

_BOT = """\
from arena.sdk import run
from rules import act as rules
from styles import *

run({act})
"""


def write_bot(folder: Path, act: str) -> None:
    """Write a bot, given its function in the terms of styles.py."""
    rules = files_of_bundled("heuristic", ())
    files = files_of_bundled("search", ()) | rules
    files["rules.py"] = rules["bot.py"]
    files["styles.py"] = Path(__file__).with_name("styles.py").read_bytes()
    files["bot.py"] = _BOT.format(act=act).encode()
    files["bot.toml"] = b'run = "python bot.py"\n'
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)


def arena(folder: Path, *words: str) -> str:
    command = [ARENA, "--home", str(folder / "home"), *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def audited(folder: Path, *words: str) -> list[dict[str, Any]]:
    return list(json.loads(arena(folder, "audit", *words, "--format", "json"))["bots"])
