"""Measure the environments' steps per second beside those of an earlier commit.

Both versions play the same boards with the same actions, taking turns on one core, and are timed in
CPU time. The earlier one comes from this clone's git history.
"""

import io
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
from tabulate import tabulate

from arena.games import DEFAULT_GAMES, GAMES

ROOT = Path(__file__).parents[1]
EARLIER = "1e2db09"
POLICIES = {"sample": "`action_space.sample(mask)`", "cautious": "indexing the mask, mostly low"}


def unpack(commit: str, folder: Path) -> None:
    """Put that commit's package into the folder."""
    done = subprocess.run(["git", "archive", commit, "arena"], cwd=ROOT, capture_output=True)
    if done.returncode:
        raise click.ClickException(f"this needs a clone with the commit {commit} in its history.")
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                (folder / member.name).write_bytes(content.read())


def timed(tree: Path, game: str, policy: str, steps: int) -> tuple[float, str]:
    """Return the steps per second of the package in this folder, and a hash of all that it gave."""
    loop = [sys.executable, "-P", str(ROOT / "benchmarks/learning_loop.py")]
    environment = {**os.environ, "PYTHONPATH": str(tree), "OPENBLAS_NUM_THREADS": "1"}
    printed = subprocess.check_output([*loop, game, policy, str(steps)], env=environment)
    speed, digest, package = json.loads(printed)
    if not Path(package).is_relative_to(tree):
        raise click.ClickException(f"{package} was imported in place of the package in {tree}.")
    return speed, digest


def measure(earlier: Path, game: str, policy: str, steps: int, runs: int) -> list[str]:
    pairs = [[timed(tree, game, policy, steps) for tree in (earlier, ROOT)] for _ in range(runs)]
    if len({digest for pair in pairs for _, digest in pair}) > 1:
        raise click.ClickException(f"the two versions give other numbers in {game}.")
    ratios = [now / before for (before, _), (now, _) in pairs]
    return [
        GAMES[game].title,
        POLICIES[policy],
        *(f"{median(speed for speed, _ in side):,.0f}" for side in zip(*pairs, strict=True)),
        f"{median(ratios):.1f}",
        f"{min(ratios):.1f} to {max(ratios):.1f}",
    ]


@click.command(help=__doc__)
@click.option("--against", default=EARLIER, show_default=True, metavar="COMMIT")
@click.option("--steps", default=10_000, type=click.IntRange(1), help="Per run.")
@click.option("--runs", default=5, type=click.IntRange(1), help="Per version, game and policy.")
def main(against: str, steps: int, runs: int) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with TemporaryDirectory() as folder:
        unpack(against, Path(folder))
        rows = [
            measure(Path(folder), game, policy, steps, runs)
            for policy in POLICIES
            for game in DEFAULT_GAMES
        ]
    headers = ["game", "actions", f"steps/s at {against}", "steps/s now", "ratio", "range"]
    click.echo(tabulate(rows, headers, disable_numparse=True))


if __name__ == "__main__":
    main()
