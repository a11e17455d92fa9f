"""Time whole runs of the command, beside the floor and a peer. Each figure is a median."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from statistics import median

import click
from tabulate import tabulate

from arena.bundled import bundled_bots
from arena.execution.runtime import Runtime, open_runtime
from arena.games import GAMES
from arena.protocol.requests import RequestBuilder
from arena.protocol.wire import line_of
from arena.sandbox.log import CappedLog
from arena.sandbox.process import Process
from arena.sandbox.program import MEGABYTE
from arena.store.home import Home
from benchmarks.floor import floor_rate
from benchmarks.whole_run import ARENA, TRIVIAL, Measured, whole_run

BOARDS = {"coch": 4000, "coinche": 200, "cego": 250}
SHORT_MATCHES = 30
Rows = Iterator[list[str]]


class Benchmark:
    def __init__(
        self, folder: Path, runtime: Runtime, repeats: int, peer: str, languages: Sequence[str]
    ) -> None:
        self.folder = folder
        self.runtime = runtime
        self.repeats = range(repeats)
        self.peer = peer
        self.trivial = {language: TRIVIAL[language] for language in languages}

    def run(self, language: str, game: str, boards: int) -> Measured:
        # In Cego four are needed to keep the house out of it.
        bots = len(GAMES[game].sides)
        settings = f'games = "{game}"\nboards = {boards}'
        measured = whole_run(self.folder, TRIVIAL[language], bots, settings, workers=1)
        assert not measured.faults
        return measured

    def floor(self) -> Rows:
        peer = self._peer_rate()
        for language, source in self.trivial.items():
            program = self.runtime.bot_store.program(
                self.runtime.bot_store.take(source).version, 512
            )
            for game, boards in BOARDS.items():
                # In turn, so that a change in the machine's pace meets both alike.
                pairs = [
                    (self.run(language, game, boards).rate, floor_rate(game, program))
                    for _ in self.repeats
                ]
                ours, floor = map(median, zip(*pairs, strict=True))
                share = median(rate / most for rate, most in pairs)
                times = f"{ours / peer:.0f}" if peer else ""
                yield [language, game, f"{ours:,.0f}", f"{floor:,.0f}", f"{share:.0%}", times]
        yield ["kaggle-environments", "hearts", f"{peer:,.0f}" if peer else "not installed"]

    def tables(self) -> Rows:
        """Yield what each further table of one board of Cöch adds to a run."""
        sources = {f"{language}, trivial": source for language, source in self.trivial.items()}
        if "Python" in self.trivial:
            sources["Python, the SDK's random"] = bundled_bots()["random"] / "bot.py"
            sources["Python, heuristic"] = bundled_bots()["heuristic"]

        def seconds(source: Path, rounds: int) -> float:
            settings = f'games = "coch"\nboards = 1\nrounds = {rounds}'
            measured = whole_run(self.folder, source, 2, settings, workers=1)
            assert not measured.faults
            return measured.seconds

        for title, source in sources.items():
            seconds(source, 1)  # This builds the bot.
            pairs = [(seconds(source, 1), seconds(source, 1 + SHORT_MATCHES)) for _ in self.repeats]
            per_table = median(many - one for one, many in pairs) / (2 * SHORT_MATCHES)
            yield [title, f"{1000 * per_table:.0f}", f"{median(one for one, _ in pairs):.2f}"]

    def scaling(self) -> Rows:
        def ratios(title: str, one: Callable[[], Measured], other: Callable[[], Measured]) -> Rows:
            pairs = [(one(), other()) for _ in self.repeats]
            for field, unit in (("seconds", "s"), ("parent_mb", "MB")):
                before, after = (median(getattr(p[side], field) for p in pairs) for side in (0, 1))
                yield [
                    title,
                    f"{before:.1f} {unit}",
                    f"{after:.1f} {unit}",
                    f"{after / before:.2f}",
                ]

        yield from ratios(
            "800 boards, then 8,000",
            lambda: self.run("C", "coch", 800),
            lambda: self.run("C", "coch", 8000),
        )
        starts = [(self._start("passive"), self._start("random")) for _ in range(40)]
        bare, sdk = (1000 * median(each) for each in zip(*starts, strict=True))
        yield [
            "start: bare json, then the SDK",
            f"{bare:.1f} ms",
            f"{sdk:.1f} ms",
            f"{sdk / bare:.2f}",
        ]

    def sixty(self) -> Rows:
        folder = self.folder / "sixty"
        folder.mkdir()
        before = os.times()
        run = whole_run(folder, TRIVIAL["C"], 60, "", workers=2)
        cpu = sum(os.times()[2:4]) - sum(before[2:4])  # Of the parent, the workers and the bots.
        started = time.perf_counter()
        command = [ARENA, "--home", str(folder / "home"), "rankings"]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        rankings = time.perf_counter() - started
        disk = sum(file.stat().st_size for file in folder.glob("home/**/*")) / MEGABYTE
        figures = (run.seconds, cpu, run.decisions, run.faults, disk, run.parent_mb)
        yield [*(f"{figure:,.0f}" for figure in figures), f"{rankings:.2f}"]

    def _start(self, bot: str) -> float:
        """Return the seconds from the fork to `ready`, in the sandbox."""
        bot_store = self.runtime.bot_store
        program = bot_store.program(bot_store.take(bundled_bots()[bot]).version, 512)
        started = time.perf_counter()
        with closing(Process(program, bot_store.sandbox_config, 512, CappedLog())) as process:
            process.exchange(line_of(RequestBuilder(0).hello(GAMES["coinche"], 1, 512)), 10)
            return time.perf_counter() - started

    def _peer_rate(self) -> float | None:
        def python(*arguments: str) -> subprocess.CompletedProcess[str]:
            return subprocess.run([self.peer, *arguments], capture_output=True, text=True)

        look = "import importlib.util as u; exit(not u.find_spec('kaggle_environments'))"
        if python("-c", look).returncode:
            return None
        runs = [python(str(Path(__file__).with_name("kaggle_hearts.py"))) for _ in self.repeats]
        if runs[0].returncode:
            sys.exit(runs[0].stderr)
        return median(float(run.stdout.split()[-1]) for run in runs)


HEADERS = {
    "floor": ["bots", "game", "decisions/s", "floor", "share of the floor", "times the peer"],
    "tables": ["bots", "ms per table", "s for a run of one match"],
    "scaling": ["measure", "first", "second", "ratio"],
    "sixty": ["60 C bots: s", "CPU s", "decisions", "faults", "disk MB", "parent MB", "rankings s"],
}


@click.command(help=__doc__)
@click.option(
    "--part",
    "parts",
    multiple=True,
    default=["floor", "tables", "scaling"],
    type=click.Choice([*HEADERS]),
)
@click.option(
    "--bots",
    "languages",
    multiple=True,
    default=[*TRIVIAL],
    type=click.Choice([*TRIVIAL]),
    help="Measure only these rows of the parts floor and tables.",
)
@click.option("--repeats", default=3)
@click.option("--peer", default=sys.executable, help="A Python that has kaggle-environments.")
def main(parts: list[str], languages: list[str], repeats: int, peer: str) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        open_runtime(Home(Path(folder, "home"))) as runtime,
    ):
        benchmark = Benchmark(Path(folder), runtime, repeats, peer, languages)
        for part in parts:
            rows = list(getattr(benchmark, part)())
            click.echo(tabulate(rows, HEADERS[part], disable_numparse=True) + "\n")


if __name__ == "__main__":
    main()
