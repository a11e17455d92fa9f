"""Run the command against the clock with bots that think, and time a large dry run."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from statistics import fmean, median
from typing import Any

import click
from tabulate import tabulate

from arena.bundled import bundled_bots, bundled_tournaments
from arena.games import DEFAULT_GAMES
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments
from benchmarks.whole_run import ARENA, TRIVIAL

RATES = [number / 11 for number in range(12)]
CLASS = 60
CARELESS_BOT = """\
import random
import time

import careful

from arena.sdk import run


def act(view):
    end = time.process_time() + {seconds}
    action = random.choice(view.legal) if random.random() < {rate} else careful.act(view)
    while time.process_time() < end:
        pass
    return action


run(act)
"""
SLOW_BOT = """\
import time

from arena.sdk import run

run(lambda view: time.sleep(0.5) or view.legal[0])
"""

Rows = Iterator[list[str]]


def against_the_clock(folder: Path) -> Rows:
    for rate_by in ("score", "points"):
        _write_careless_bots(folder, 0.002, f'games = "coch"\nrate_by = "{rate_by}"', RATES)
        seconds, _ = _run(folder, "--restart", "--workers", "2", "--for", "90s")
        rows = _rankings(folder)["games"]["coch"]
        boards = [row["boards"] for row in rows]
        wrong = sum(upper > lower for upper, lower in combinations((r["bot"] for r in rows), 2))
        played = f"{min(boards)} to {max(boards)}"
        yield [rate_by, f"{seconds:.1f}", played, str(wrong), _thinking(folder, seconds)]


def sixty(folder: Path) -> Rows:
    _write_careless_bots(folder, 0.002, "", [number / (CLASS - 1) for number in range(CLASS)])
    seconds, _ = _run(folder, "--workers", "2", "--for", "10m")
    yield [f"{seconds:.1f}", str(_rankings(folder)["matches_played"]), _thinking(folder, seconds)]


def slow_bot(folder: Path) -> Rows:
    """Compare the boards of four bots that answer at once, with and without a slow one."""
    quick = [f"quick{number}.py" for number in range(4)]
    for name in quick:
        (folder / name).write_text(f"# {name}\n{TRIVIAL['Python'].read_text()}")
    (folder / "slow.py").write_text(SLOW_BOT)
    for games in (DEFAULT_GAMES[:1], DEFAULT_GAMES):
        boards = []
        for bots in (quick, [*quick, "slow.py"]):
            (folder / "bench.toml").write_text(f"games = {[*games]}\nbots = {bots}")
            shutil.rmtree(folder / "home", ignore_errors=True)
            _run(folder, "--workers", "2", "--for", "90s")
            boards.append({row["bot"]: row["boards"] for row in _rankings(folder)["overall"]})
        slow = boards[1].pop("slow", 0)
        without, beside = (min(each.values()) for each in boards)
        yield [", ".join(games), *map(str, (without, beside)), f"{beside / without:.0%}", str(slow)]


def two_workers(folder: Path) -> Rows:
    """Time the demo with three rounds, on one worker and on two in turn."""
    (folder / "bench.toml").write_text(f"rounds = 3\n{bundled_tournaments()['demo'].read_text()}")
    _run(folder)  # This builds the bots.
    pairs = [[_run(folder, "--restart", "--workers", n)[0] for n in "12"] for _ in range(5)]
    one, two = map(median, zip(*pairs, strict=True))
    yield [f"{one:.1f}", f"{two:.1f}", f"{median(one / two for one, two in pairs):.2f}"]


def final(folder: Path) -> Rows:
    """Play a class's final, in which a bot's true rank follows from how careless it is."""
    # The two baselines are the ends of the scale.
    rates = [number / (CLASS + 1) for number in range(1, CLASS + 1)]
    settings = 'rate_by = "points"\nbaselines = ["random", "heuristic"]'
    order = ["heuristic", *_write_careless_bots(folder, 0.002, settings, rates), "random"]
    _run(folder, "--workers", "2", "--for", "10m")
    rankings = _rankings(folder)
    for table, rows in {**rankings["games"], "overall": rankings["overall"]}.items():
        ranks = [order.index(row["bot"]) + 1 for row in rows]
        ranges = [range(row["rank_range"][0], row["rank_range"][1] + 1) for row in rows]
        yield [
            table,
            f"{fmean(upper < lower for upper, lower in combinations(ranks, 2)):.0%}",
            f"{fmean(map(len, ranges)):.1f}",
            f"{fmean(map(range.__contains__, ranges, ranks)):.0%}",
            str(rows[-1]["group"]),
            str(sum("random" in row["beats"] for row in rows)),
        ]


def analysis(folder: Path) -> Rows:
    """Measure all that the parent does while bots settle: it also starts, stores and ranks."""
    _write_careless_bots(folder, 0.001, 'games = "coch"\nrate_by = "points"\nsettle = 3', RATES)
    seconds, parent = _run(folder, "--restart", "--workers", "2", "--for", "2m")
    matches = _rankings(folder)["matches_played"]
    yield [f"{seconds:.1f}", str(matches), f"{parent:.2f}", f"{parent / seconds:.1%}"]


def dry_run(folder: Path) -> Rows:
    names = [f"bot{number}.py" for number in range(1000)]
    for name in names:
        (folder / name).write_text(f"# {name}\n{TRIVIAL['Python'].read_text()}")
    (folder / "bench.toml").write_text(f"bots = {names}")
    for which in ("first, which also stores each bot's files", "second"):
        yield [which, f"{_run(folder, '--dry-run')[0]:.1f}"]


def _write_careless_bots(
    folder: Path, seconds: float, settings: str, rates: list[float]
) -> list[str]:
    """Write copies of `heuristic` that play these shares of their moves at random."""
    names = [f"careless{number:02}" for number in range(len(rates))]
    for name, rate in zip(names, rates, strict=True):
        shutil.copytree(bundled_bots()["heuristic"], folder / name, dirs_exist_ok=True)
        (folder / name / "bot.py").rename(folder / name / "careful.py")
        (folder / name / "bot.py").write_text(CARELESS_BOT.format(seconds=seconds, rate=rate))
    (folder / "bench.toml").write_text(f"bots = {names}\n{settings}")
    return names


def _run(folder: Path, *options: str) -> tuple[float, float]:
    """Return a run's seconds on the clock, and the CPU seconds of its parent process."""
    command = [ARENA, "--home", str(folder / "home"), "run", str(folder / "bench.toml"), *options]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        os.waitid(os.P_PID, run.pid, os.WEXITED | os.WNOWAIT)  # This leaves it readable in /proc.
        seconds = time.perf_counter() - started
        ticks = Path(f"/proc/{run.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    if run.returncode:
        sys.exit(run.returncode)
    return seconds, sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def _thinking(folder: Path, seconds: float) -> str:
    """Return the share of two workers' time that went to thinking, in the matches that count."""
    with open_database(Home(folder / "home"), create=False) as database:
        games = Tournaments(database).named(None).totals().games.values()
    return f"{sum(bot.own.seconds for game in games for bot in game.values()) / 2 / seconds:.0%}"


def _rankings(folder: Path) -> dict[str, Any]:
    command = [ARENA, "--home", str(folder / "home"), "rankings", "--format", "json"]
    return dict(json.loads(subprocess.check_output(command)))


PARTS = {
    "clock": (against_the_clock, ["by", "seconds", "boards", "wrong pairs of 66", "thinking"]),
    "sixty": (sixty, ["seconds", "matches", "thinking"]),
    "slow": (slow_bot, ["games", "boards without it", "beside it", "share", "its own"]),
    "workers": (two_workers, ["seconds on one worker", "on two", "times as fast"]),
    "final": (final, ["table", "right pairs", "range", "holds the rank", "groups", "beat random"]),
    "analysis": (analysis, ["seconds", "matches", "the parent's CPU seconds", "share"]),
    "dry-run": (dry_run, ["dry run of 1,000 bots", "seconds"]),
}


@click.command(help=__doc__)
@click.option("--part", "parts", multiple=True, default=list(PARTS), type=click.Choice([*PARTS]))
def main(parts: list[str]) -> None:
    for measure, headers in map(PARTS.__getitem__, parts):
        with tempfile.TemporaryDirectory() as folder:
            click.echo(tabulate(measure(Path(folder)), headers, disable_numparse=True) + "\n")


if __name__ == "__main__":
    main()
