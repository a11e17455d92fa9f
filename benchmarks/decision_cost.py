"""Show how many microseconds of a decision go where, in a match of trivial Python bots."""

import os
import signal
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from types import FrameType

import click
from tabulate import tabulate

from arena.engine.keyed_random import KeyedRandom
from arena.execution.runtime import Runtime, open_runtime
from arena.games import GAMES
from arena.records.games import GameInfo
from arena.records.match import MatchSpec
from arena.records.settings import Fixture, Limits
from arena.referee.match import play_match
from arena.store.home import Home
from arena.tournament.seatings import seatings_of
from benchmarks.floor import floor_rate
from benchmarks.speed import BOARDS
from benchmarks.whole_run import TRIVIAL

_SAMPLE_SECONDS = 0.001
_PART_OF_PACKAGE = {
    "engine": "rules",
    "games": "rules",
    "protocol": "messages",
    "sandbox": "pipes and limits",
}
_REST = "the rest"
_PARTS = (*dict.fromkeys(_PART_OF_PACKAGE.values()), _REST)


@contextmanager
def _sampling() -> Iterator[Counter[str]]:
    """Count, as this process uses CPU time, which part of the referee it is in."""
    samples: Counter[str] = Counter()

    def sample(number: int, frame: FrameType | None) -> None:
        while frame and not frame.f_globals.get("__name__", "").startswith("arena."):
            frame = frame.f_back
        if frame:
            samples[_PART_OF_PACKAGE.get(frame.f_globals["__name__"].split(".")[1], _REST)] += 1

    signal.signal(signal.SIGPROF, sample)
    signal.setitimer(signal.ITIMER_PROF, _SAMPLE_SECONDS, _SAMPLE_SECONDS)
    try:
        yield samples
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _profile(game: str, runtime: Runtime) -> list[float]:
    """Return the seconds per decision of the floor, the bots, and each part of the referee."""
    store, sides, keyed = runtime.bot_store, GAMES[game].sides, KeyedRandom(b"profile")
    version = store.take(TRIVIAL["Python"]).version
    program, bots = store.program(version, 512), tuple(f"bot{n}" for n in range(len(sides)))
    spec = MatchSpec(
        fixture=Fixture("profile", game, 0, bots, (version,) * len(bots)),
        game=GameInfo.of(GAMES[game]),
        programs=(program,) * len(bots),
        seatings=seatings_of(sides, keyed),
        boards=BOARDS[game],
        key=keyed.key,
        limits=Limits(),
        sandbox_config=store.sandbox_config,
    )
    before = os.times()
    with _sampling() as samples:
        record = play_match(spec)
    used = [now - then for now, then in zip(os.times(), before, strict=True)]
    decisions = sum(summary.decisions for summary in record.summaries.values())
    referee, children = sum(used[:2]) / decisions, sum(used[2:4]) / decisions
    parts = (referee * samples[part] / samples.total() for part in _PARTS)
    return [1 / floor_rate(game, program), children, *parts]


@click.command(help=__doc__)
@click.option("--repeats", default=3)
def main(repeats: int) -> None:
    rows = []
    with (
        tempfile.TemporaryDirectory() as folder,
        open_runtime(Home(Path(folder, "home"))) as runtime,
    ):
        for game in BOARDS:
            runs = [_profile(game, runtime) for _ in range(repeats)]
            rows.append([game, *(1e6 * median(each) for each in zip(*runs, strict=True))])
    click.echo(tabulate(rows, ["game", "the floor", "the bots", *_PARTS], floatfmt=".0f"))


if __name__ == "__main__":
    main()
