"""Time `arena import` on a class of 60, of which a third need numpy.

It fetches numpy from the registry that pip is set to, into a new home.
"""

import argparse
import csv
import io
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from pathlib import Path

from arena.sandbox.program import MEGABYTE
from benchmarks.whole_run import ARENA

_BOT = """\
import json, sys
import choice

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print('{"type":"ready"}', flush=True)
    elif message["type"] == "act":
        print(json.dumps({"id": message["id"], "action": choice.of(message["legal"])}), flush=True)
"""
_PLAIN = "def of(legal):\n    return legal[{number} % len(legal)]\n"
_WITH_NUMPY = """\
import numpy

def of(legal):
    return legal[int(numpy.sin(numpy.arange(len(legal)) + {number}).argmax())]
"""
_IN_EVERY_NUMPY = "_multiarray_umath*.so"


def write_class(folder: Path, students: int) -> None:
    """Write a roster, and a download as Canvas names it, in which no two bots are the same."""
    rows = ["name,id,team"]
    with zipfile.ZipFile(folder / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(students):
            rows.append(f'"Last{number}, First",{1000 + number},team-{number}')
            has_numpy = number % 3 == 0
            files = {
                "bot-1.py": _BOT,
                "choice.py": (_WITH_NUMPY if has_numpy else _PLAIN).format(number=number),
                "report.pdf": "A report.",
                **({"requirements.txt": "numpy\n"} if has_numpy else {}),
            }
            for upload, (name, text) in enumerate(files.items(), start=10 * number):
                archive.writestr(f"last{number}first_{1000 + number}_{upload}_{name}", text)
    (folder / "class.csv").write_text("\n".join(rows))


def timed_import(folder: Path, workers: int) -> str:
    """Import the class into the folder's home, and say how long it took and what came of it."""
    command = [ARENA, "--home", "home", "import", "download.zip", "--roster", "class.csv"]
    command += ["--workers", str(workers), "--format", "csv"]
    started, before = time.perf_counter(), _cpu_seconds()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    outcomes = Counter(row["outcome"] for row in csv.DictReader(io.StringIO(done.stdout)))
    counts = ", ".join(f"{count} {name}" for name, count in outcomes.items())
    return f"{seconds:.1f} s, with {_cpu_seconds() - before:.1f} s of CPU: {counts}"


def _cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_class(folder, options.students)
        print("The first import took", timed_import(folder, options.workers), flush=True)
        print("The same again took", timed_import(folder, options.workers))
        # Hard links to one file are one copy.
        copies = {path.stat().st_ino for path in (folder / "home").rglob(_IN_EVERY_NUMPY)}
        files = {each.st_ino: each for each in map(Path.lstat, (folder / "home").rglob("*"))}
        megabytes = sum(each.st_size for each in files.values()) / MEGABYTE
        print(f"Copies of numpy: {len(copies)}. The home takes {megabytes:.0f} MB.")


if __name__ == "__main__":
    main()
