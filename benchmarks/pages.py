"""Time each page that `arena serve` gives of a large tournament, at rest and in a run.

The home is fabricated. Four bundled bots really play one round, and each match on the large
schedule is stored as a copy of one of those matches. The run beside the server is real.
"""

import random
import re
import signal
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from urllib.request import Request, urlopen

import click
from msgspec.structs import astuple, replace
from tabulate import tabulate

from arena.bundled import bundled_bots
from arena.execution.executor import LocalExecutor
from arena.execution.runtime import Runtime, open_runtime
from arena.games import DEFAULT_GAMES
from arena.records.match import MatchRecord, TableRecord, pack_boards
from arena.records.settings import Entry
from arena.store.home import Home
from arena.store.owners import Invitations
from arena.store.results import Results
from arena.store.roster import Roster
from arena.tournament.file import read_tournament
from arena.tournament.plan import Plan
from arena.tournament.run import Run, begin_run
from benchmarks.whole_run import ARENA

MODELS = ("greedy", "heuristic", "passive", "random")
FULL_LOG = "a line that a talkative bot wrote to stderr, with <markup> in it\n" * 1000


def begun(file: Path, runtime: Runtime) -> AbstractContextManager[tuple[Plan, Run]]:
    return begin_run(read_tournament(file), runtime, LocalExecutor(runtime, 2), print)


def played_models(folder: Path, runtime: Runtime) -> list[MatchRecord]:
    (folder / "models.toml").write_text(f"bots = {list(MODELS)}")
    with begun(folder / "models.toml", runtime) as (_, run):
        return [stored_record(run.state.results, each.fixture.id) for each in [*run.play()] if each]


def stored_record(results: Results, match: str) -> MatchRecord:
    """Return a match's record, with the longest log that is kept in every seat."""
    result = results.match(match)
    assert result is not None
    tables = tuple(
        TableRecord(
            pack_boards(results.boards(match, table)),
            tuple(replace(seat, log=FULL_LOG) for seat in results.seats(match, table)),
        )
        for table in range(len(result.tables))
    )
    summaries = {
        bot: replace(summary, has_log=True)
        for bot in result.fixture.bots
        for its_match, _, summary in results.summaries.of(bot)
        if its_match == match
    }
    return MatchRecord(result, tables, results.match_random(match).key, summaries)


def fabricate(folder: Path, home: Home, bots: int) -> str:
    """Fill a home with a large tournament, and return the token of the first bot's owner."""
    with open_runtime(home) as runtime:
        models = played_models(folder, runtime)
        version = runtime.bot_store.take(bundled_bots()["random"]).version
        for number in range(bots):
            entry = Entry(f"bot-{number:02}", f"team-{number:02}", version, DEFAULT_GAMES)
            Roster(runtime.database).add(entry, entry.name, lambda: None)
        (folder / "large.toml").write_text("rounds = 1")
        with begun(folder / "large.toml", runtime) as (plan, run):
            boards = 0
            with runtime.database.writing():
                for fixture in plan.missing:
                    alike = [each for each in models if each.result.fixture.game == fixture.game]
                    result, tables, keyed, summaries = astuple(random.choice(alike))
                    renamed = dict(zip(fixture.bots, summaries.values(), strict=True))
                    copy = MatchRecord(replace(result, fixture=fixture), tables, keyed, renamed)
                    run.state.results.add(copy)
                    boards += sum(len(table.scores) for table in result.tables)
            run.standings()
            click.echo(f"{bots} bots, {len(plan.schedule):,} matches, {boards:,} boards at tables")
        return Invitations(runtime.database).issue("team-00")


@contextmanager
def started(home: Home, *words: str) -> Iterator["subprocess.Popen[str]"]:
    command = [ARENA, "--home", str(home.path), *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)


def fetch(address: str, token: str = "") -> str:
    headers = {"Accept": "text/html", "Authorization": f"Bearer {token}"}
    with urlopen(Request(address, headers=headers)) as response:
        return str(response.read().decode())


def pages_of(root: str) -> list[str]:
    pages = ["index.html", "rankings.json", "bots/bot-00.html", "rules/cego.html"]
    pages += ["boards.html", "boards.html?bot=bot-00&game=cego", "boards.html?fault=any"]
    for game in DEFAULT_GAMES:
        replays = re.findall(r"boards/[\w-]+\.html", fetch(f"{root}boards.html?game={game}"))
        pages += [f"head-to-head/{game}.html", replays[-1]]
    return [*pages, "start.html", "upload", "logs/bot-00"]


def milliseconds(address: str, token: str, requests: int) -> list[str]:
    times = []
    for _ in range(requests):
        start = time.perf_counter()
        fetch(address, token)
        times.append(1000 * (time.perf_counter() - start))
    return [f"{statistics.median(times):.0f}", f"{max(times):.0f}"]


@click.command(help=__doc__)
@click.option("--bots", default=60, type=click.IntRange(4, 100))
@click.option("--requests", default=10, type=click.IntRange(1), help="For each page.")
def main(bots: int, requests: int) -> None:
    random.seed(0)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        home = Home(folder / "home")
        token = fabricate(folder, home, bots)
        with started(home, "serve", "large", "--port", "0") as server:
            assert server.stdout is not None
            root = server.stdout.readline().strip()
            rows = [[page, *milliseconds(root + page, token, requests)] for page in pages_of(root)]
            (folder / "large.toml").write_text("rounds = 2")
            with started(home, "run", str(folder / "large.toml")) as run:
                while "Running:" not in fetch(root):
                    time.sleep(1)
                for row in rows:
                    row += milliseconds(root + row[0], token, requests)
                if run.poll() is not None:
                    raise click.ClickException("the run ended too soon. Use more --bots.")
    headers = ["page", "median ms", "slowest ms", "in a run: median ms", "slowest ms"]
    click.echo(tabulate(rows, headers))


if __name__ == "__main__":
    main()
