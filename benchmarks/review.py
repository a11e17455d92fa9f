"""Set what `review` finds of a planted fault beside what `compare` measures."""

import argparse
import json
import subprocess
import tempfile
import time
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.planted import FAULTS, write_planted
from benchmarks.whole_run import ARENA

DEALS_PER_BOARD = 4
BOARDS = {"heuristic": {"coinche": 400, "cego": 1500}, "search": {"coinche": 60, "cego": 200}}
"""The boards that each reference plays against the planted bot."""


def arena(folder: Path, *words: object) -> Any:
    command = [ARENA, "--home", "home", *map(str, words), "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=folder))


def measure(folder: Path, game: str, fault: str, reference: str) -> str:
    write_planted(folder / fault, fault)
    (folder / "rules.toml").write_text(f"[rules.{game}]\ndeals = {DEALS_PER_BOARD}\n")
    terms = ("--game", game, "--by", "points", "--tournament", "rules.toml", "--seed", 1)
    boards = BOARDS[reference][game]
    compared = arena(folder, "compare", reference, fault, *terms, "--boards", boards)
    low, high = (bound / DEALS_PER_BOARD for bound in compared["interval"])
    started = time.monotonic()
    reviewed = arena(folder, "review", fault, "--game", game, "--reference", reference)
    cells = [reference, game, fault, f"{(low + high) / 2:.1f} ({low:.1f} to {high:.1f})"]
    for loss in (reviewed["total"], reviewed["phases"]["auction"], reviewed["phases"]["play"]):
        cells.append("{:.1f} ({:.1f} to {:.1f})".format(loss["lost"], *loss["interval"]))
    return f"| {' | '.join(cells)} | {reviewed['deals']} | {time.monotonic() - started:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", choices=BOARDS, help="Default: each in turn.")
    chosen = parser.parse_args().reference
    print("| reference | game | fault | compare | review | auction | play | deals | seconds |")
    for reference in [chosen] if chosen else BOARDS:
        for game, fault in product(BOARDS[reference], FAULTS):
            with tempfile.TemporaryDirectory() as scratch:
                print(measure(Path(scratch), game, fault, reference), flush=True)


if __name__ == "__main__":
    main()
