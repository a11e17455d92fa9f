"""Play a term in fast time with the real commands, and fail if anything is lost.

Owners upload to a ladder whose server is killed now and then. A deadline with one extension
follows, then a freeze, a final on a budget beside the server, grades, a backup and `verify`.
"""

import csv
import io
import json
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click
from tabulate import tabulate

from arena.store.database import open_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments
from arena.store.uploads import Upload as Stored
from arena.store.uploads import Uploads
from benchmarks.term.entrants import Upload, packed, uploads_of
from benchmarks.term.site import Server, Visitor
from benchmarks.whole_run import ARENA

CONTEST = 'baselines = ["random", "heuristic"]\n'
_PATIENCE_SECONDS = 1800


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise click.ClickException(otherwise)


class Term:
    def __init__(self, folder: Path, owners: int) -> None:
        self.folder, self.home = folder, Home(folder / ".arena")
        self.set_deadline(timedelta(days=100))
        rows = "".join(f"équipe-{n:02},Élève {n},e{n}@example.org\n" for n in range(owners))
        (folder / "class.csv").write_text(f"team,name,email\n{rows}")
        invited = _sheet(self.arena("invite", "--roster", "class.csv").stdout)
        self.tokens = {row["owner"]: row["token"] for row in invited}
        self.server = Server(folder)
        self.sent: list[Upload] = []

    def arena(self, *words: str, stdin: str | None = None) -> "subprocess.CompletedProcess[str]":
        done = subprocess.run(
            [ARENA, *words], cwd=self.folder, input=stdin, capture_output=True, text=True
        )
        require(done.returncode == 0, f"arena {' '.join(words)}: {done.stderr}")
        return done

    def set_deadline(self, from_now: timedelta) -> None:
        deadline = (datetime.now(UTC) + from_now).isoformat(timespec="seconds")
        (self.folder / "contest.toml").write_text(f"{CONTEST}deadline = {deadline}\n")

    def send(self, upload: Upload) -> None:
        while any(each.is_queued and each.owner == upload.owner for each in self.stored_uploads()):
            time.sleep(1)  # Or it would replace that one, and each is to be checked.
        status = self.server.upload(upload, self.tokens[upload.owner])
        require(status == 202, f"an upload got the status {status}")
        self.sent.append(upload)

    def kill(self) -> None:
        before = self.played()
        self.server.kill_and_restart()
        require(self.played() >= before, "a kill lost a match")

    def played(self) -> set[str]:
        with open_database(self.home, create=False) as database:
            results = Tournaments(database).find("contest")
            return results.played_ids() if results else set()

    def stored_uploads(self) -> list[Stored]:
        with open_database(self.home, create=False) as database:
            found = (Uploads(database).latest_of(owner, len(self.sent)) for owner in self.tokens)
            return sorted(upload for own in found for upload in own)

    def seconds_to_rank(self) -> list[float | None]:
        """Return how long each accepted upload took to get an overall rank, if it has one."""
        with open_database(self.home, create=False) as database:
            history = Tournaments(database).named("contest").history
            waits: list[float | None] = []
            for upload in self.stored_uploads():
                if upload.entered_as:
                    points = (p for p in history.of(upload.entered_as) if "overall" in p.tables)
                    at = next((p.at for p in points if p.version == upload.version), None)
                    sent_at = datetime.fromisoformat(upload.received_at)
                    waits.append((at - sent_at).total_seconds() if at else None)
        return waits

    def wait_until_all_are_ranked(self) -> None:
        end = time.monotonic() + _PATIENCE_SECONDS
        while any(each.is_queued for each in self.stored_uploads()) or not self._are_ranked():
            require(time.monotonic() < end, "a bot never got its rank")
            time.sleep(2)

    def _are_ranked(self) -> bool:
        accepted = [each for each in self.stored_uploads() if each.entered_as]
        latest = dict(zip((each.owner for each in accepted), self.seconds_to_rank(), strict=True))
        return None not in latest.values()


def upload_for_a_term(term: Term, uploads: Sequence[Upload], gap: float, kills: int) -> None:
    chance, due = random.Random(0), time.monotonic()
    before_kills = set(chance.sample(range(len(uploads)), kills))
    for number, upload in enumerate(uploads):
        due += chance.expovariate(1 / gap)
        time.sleep(max(due - time.monotonic(), 0))
        term.send(upload)
        if number in before_kills:
            time.sleep(chance.uniform(0, 2))
            term.kill()


def pass_the_deadline(term: Term, seconds_per_move: float) -> None:
    late, excused, *_ = term.tokens
    term.set_deadline(timedelta(seconds=-1))
    term.arena("extend", excused, (datetime.now(UTC) + timedelta(hours=1)).isoformat())
    term.kill()
    upload = Upload(late, "bot.zip", packed(0.01, seconds_per_move), works=True)
    require(term.server.upload(upload, term.tokens[late]) == 403, "a late upload was taken")
    term.send(upload._replace(owner=excused))


def play_the_final(term: Term, budget: str, seconds_per_move: float) -> str:
    """Return the hash of its plan."""
    (term.folder / "final.toml").write_text(f'{CONTEST}rate_by = "points"\n')
    term.arena("freeze", "final.toml")
    on_time = {each.owner: each.version for each in term.stored_uploads() if each.version}
    excused = term.sent[-1].owner
    term.send(Upload(excused, "bot.zip", packed(0.02, seconds_per_move), works=True))
    term.wait_until_all_are_ranked()
    told = term.arena("run", "final.toml", "--for", budget).stderr
    header = json.loads(term.arena("export", "final").stdout.partition("\n")[0])
    entered = {bot["owner"]: bot["version"] for bot in header["bots"] if bot["owner"]}
    require(entered == on_time, "the final does not have the versions that were frozen")
    grades = _sheet(term.arena("grades", "final").stdout)
    require(sorted(row["owner"] for row in grades) == sorted(term.tokens), "an owner has no grade")
    require({row["owner"] for row in grades if row["rank"]} == on_time.keys(), "a rank is missing")
    return str(re.findall(r"Hash of the plan: (\w+)", told)[0])


def check_the_backup(term: Term, plan: str) -> None:
    """Back the home up beside the server, and verify both tournaments from the copy."""
    secret = term.arena("close", "final").stdout.strip()
    before = term.played()
    term.arena("backup", "copy")
    with open_database(Home(term.folder / "copy"), create=False) as database:
        kept = Tournaments(database).named("contest").played_ids()
    require(kept >= before, "the backup lacks a match")
    final = term.arena("--home", "copy", "export", "final").stdout
    require(final == term.arena("export", "final").stdout, "the backup has another final")
    term.arena("verify", "-", "--secret", secret, "--plan", plan, stdin=final)
    secret = term.arena("--home", "copy", "close", "contest").stdout.strip()
    ladder = term.arena("--home", "copy", "export", "contest").stdout
    term.arena("verify", "-", "--secret", secret, stdin=ladder)


def _sheet(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def _megabytes(path: Path) -> str:
    return subprocess.check_output(["du", "-sm", path], text=True).split()[0]


def _spread(values: Sequence[float]) -> list[str]:
    if len(values) < 2:  # A short term may see a kind of page only once.
        return [str(len(values)), *(f"{value:,.0f}" for value in [*values] * 3)]
    high = statistics.quantiles(values, n=10, method="inclusive")[-1]
    figures = (len(values), statistics.median(values), high, max(values))
    return [f"{figure:,.0f}" for figure in figures]


def _print_times(term: Term, visitor: Visitor, seconds: float) -> None:
    waits = term.seconds_to_rank()
    click.echo(
        f"{len(waits)} bots accepted and {len(term.played()):,} matches played in "
        f"{seconds / 60:.0f} minutes. {waits.count(None)} were replaced before they had a rank.\n"
    )
    rows = [["upload to rank, s", *_spread([each for each in waits if each is not None])]]
    rows += [
        [f"{kind}, ms", *_spread([1000 * each for each in times])]
        for kind, times in list(visitor.seconds.items())
    ]
    click.echo(tabulate(rows, ["", "count", "median", "9 in 10", "slowest"]) + "\n")


@click.command(help=__doc__)
@click.option("--owners", default=60, type=click.IntRange(4, 100))
@click.option("--uploads", default=300, type=click.IntRange(4))
@click.option("--gap", default=8.0, help="The mean number of seconds between two uploads.")
@click.option("--kills", default=6, type=click.IntRange(0))
@click.option("--move-ms", default=1.0, help="The time that a bot takes per move.")
@click.option("--final", default="5m", help="The final's budget.")
@click.option("--keep", type=click.Path(path_type=Path), help="Work in this new folder.")
def main(
    owners: int, uploads: int, gap: float, kills: int, move_ms: float, final: str, keep: Path | None
) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = keep or Path(temporary, "term")
        folder.mkdir()
        term, started = Term(folder, owners), time.monotonic()
        try:
            visitor = Visitor(term.server, next(iter(term.tokens.values())))
            visitor.start()
            planned = list(uploads_of(list(term.tokens), uploads, move_ms / 1000))
            upload_for_a_term(term, planned, gap, kills)
            pass_the_deadline(term, move_ms / 1000)
            term.wait_until_all_are_ranked()
            visitor.leaves.set()
            _print_times(term, visitor, time.monotonic() - started)
            check_the_backup(term, play_the_final(term, final, move_ms / 1000))
        finally:
            term.server.stop()
        stored = term.stored_uploads()
        outcomes = [(each.owner, "accepted" if each.works else "refused") for each in term.sent]
        require([(each.owner, each.state) for each in stored] == outcomes, "an upload was lost")
        require(not visitor.failures, f"pages failed: {visitor.failures}")
        click.echo(f"Nothing was lost of {len(stored)} uploads, with {kills + 1} kills.")
        places = (term.home.path, term.home.database, folder / "copy")
        click.echo(
            "The home: {} MB. Its database: {} MB. The backup: {} MB.".format(
                *map(_megabytes, places)
            )
        )


if __name__ == "__main__":
    main()
