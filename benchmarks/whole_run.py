"""`arena run` timed from outside, with the sandbox, store and ratings all on."""

import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.bundled import bundled_bots
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments

ARENA = str(Path(sys.executable).with_name("arena"))
TRIVIAL = {
    "Python": bundled_bots()["passive"] / "bot.py",
    "C": Path(__file__).with_name("trivial") / "first_legal.c",
}


class Measured(NamedTuple):
    seconds: float
    decisions: int
    """The decisions that bots were really asked for."""
    faults: int
    parent_mb: float

    @property
    def rate(self) -> float:
        return self.decisions / self.seconds


def whole_run(folder: Path, source: Path, bots: int, settings: str, workers: int) -> Measured:
    """Time one run. The first in a folder also builds the bot."""
    names = [f"bot{number}{source.suffix}" for number in range(bots)]
    for name in names:
        if source.is_dir():
            shutil.copytree(source, folder / name, dirs_exist_ok=True)
        else:
            shutil.copy(source, folder / name)
    (folder / "bench.toml").write_text(f"bots = {names}\n{settings}")
    home = Home(folder / "home")
    command = [ARENA, "--home", str(home.path), "run", str(folder / "bench.toml"), "--restart"]
    started, peak_kb = time.perf_counter(), 0
    with subprocess.Popen(
        [*command, "--workers", str(workers)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as run:
        while run.poll() is None:
            # The kernel's own account would include the workers.
            with suppress(OSError):
                found = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{run.pid}/status").read_text())
                peak_kb = max([peak_kb, *map(int, found)])
            time.sleep(0.02)
        seconds = time.perf_counter() - started
        if run.returncode:
            sys.exit(run.communicate()[1].decode())
    with open_database(home, create=False) as database:
        results = Tournaments(database).named(None)
        decisions = faults = 0
        for match in results.counting():
            for number, table in enumerate(match.tables):
                decisions += sum(s.decisions for s in results.seats(match.fixture.id, number))
                faults += sum(table.faults)
    return Measured(seconds, decisions, faults, peak_kb / 1024)
