"""Time new standings in large tournaments, whose made-up matches are stored as a run stores them.

Each figure is the median of three new processes, and includes loading numpy, reading the totals,
rating all four tables and storing the result.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from statistics import median

import click
from msgspec.structs import replace
from tabulate import tabulate

from arena.games import DEFAULT_GAMES
from arena.records.match import MatchRecord, Summary
from arena.records.settings import Entry, Fixture, Limits, Settings, Tournament
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments
from arena.tournament.keeper import StandingsKeeper
from arena.tournament.schedule import covering_groups

BOARDS = 4
# Bots and rounds. A round of 190 bots has about 39,000 matches.
SIZES = ((190, 1), (190, 10), (1000, 1))


def fabricate(home: Home, bots: int, rounds: int) -> int:
    """Store a round robin of all three games, and return how many matches it has."""
    from benchmarks.made_up import cego_match, team_match  # The timed process loads numpy itself.

    chance, skills = random.Random(0), {f"bot{n:04}": 2 * n / bots for n in range(bots)}
    entries = tuple(Entry(bot, "", "", DEFAULT_GAMES) for bot in skills)
    settings = Settings(DEFAULT_GAMES, rounds, dict.fromkeys(DEFAULT_GAMES, BOARDS), None, Limits())
    schedule = [*_fixtures([*skills], rounds, chance)]
    with open_database(home, create=True) as database, database.writing():
        results = Tournaments(database).save(Tournament("t", b"", settings, entries), "", schedule)
        for fixture in schedule:
            boards = [[chance.gauss(skills[bot]) for bot in fixture.bots] for _ in range(BOARDS)]
            if len(fixture.bots) == 2:
                tables = [[1 if a > b + cards else -1 for cards in (-1, 1)] for a, b in boards]
                result = team_match(fixture.bots, tables)
            else:
                result = cego_match(
                    fixture.bots, [[round(10 * x) for x in each] for each in boards]
                )
            summaries = dict.fromkeys(fixture.bots, Summary(100, 0.1, 0.01))
            results.add(MatchRecord(replace(result, fixture=fixture), (), b"", summaries))
        results.repair_totals()
    return len(schedule)


def _fixtures(bots: list[str], rounds: int, chance: random.Random) -> Iterator[Fixture]:
    for number in range(rounds):
        for game in DEFAULT_GAMES:
            shuffled = chance.sample(bots, len(bots))
            for group in (
                covering_groups(shuffled, 4, []) if game == "cego" else combinations(bots, 2)
            ):
                yield Fixture(chance.randbytes(8).hex(), game, number, group, group)


def _rate(home: Home) -> None:
    started = time.perf_counter()
    with open_database(home, create=False) as database:
        standings = StandingsKeeper(home).renew(Tournaments(database).named("t"), database)
    assert standings.matches_played == standings.matches_scheduled
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    click.echo(f"{time.perf_counter() - started} {int(peak) / 1024}")


@click.command(help=__doc__)
@click.option("--size", "sizes", type=(int, int), multiple=True, default=SIZES, help="BOTS ROUNDS")
@click.option("--rate", type=click.Path(path_type=Path), hidden=True)
def main(sizes: list[tuple[int, int]], rate: Path | None) -> None:
    if rate:
        _rate(Home(rate))
        return
    rows = []
    for bots, rounds in sizes:
        with tempfile.TemporaryDirectory() as folder:
            matches = fabricate(Home(Path(folder)), bots, rounds)
            command = [sys.executable, "-m", "benchmarks.standings", "--rate", folder]
            environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # As `arena` sets it.
            runs = [subprocess.check_output(command, env=environment).split() for _ in range(3)]
        seconds, megabytes = (median(map(float, each)) for each in zip(*runs, strict=True))
        rows.append([bots, f"{matches:,}", f"{seconds:.2f}", f"{megabytes:.0f}"])
    click.echo(tabulate(rows, ["bots", "matches", "seconds", "peak MB"], disable_numparse=True))


if __name__ == "__main__":
    main()
