"""run."""

import shlex
import sys
import time
from contextlib import closing

import click
from tqdm import tqdm

from arena.cli.common import note, sandbox_option, warn, workers_option
from arena.cli.formats import print_rankings
from arena.store.home import Home
from arena.text import counted, printable
from arena.tournament.file import find_tournament
from arena.tournament.rankings import report_of
from arena.tournament.runner import Run, begin_run
from arena.tournament.workshop import open_workshop

_BAR = "{percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} matches, {remaining} left{postfix}"


@click.command()
@click.argument("tournament", required=False)
@workers_option
@click.option("--restart", is_flag=True, help="Set the results so far aside, and start afresh.")
@sandbox_option
@click.pass_obj
def run(home: Home, tournament: str | None, workers: int, restart: bool, sandbox: bool) -> None:
    """Play a tournament's missing matches, and print its rankings.

    TOURNAMENT is a file's path, or a bundled name such as demo. Without it, the tournament
    `open` enters every submitted bot, random and heuristic, in all games.
    """
    file = find_tournament(tournament)
    with (
        open_workshop(home, sandbox=sandbox) as workshop,
        begin_run(file, workshop, restart, warn) as begun,
    ):
        if not workshop.shelf.cell.confined:
            warn(f"running with no sandbox: {workshop.obstacle or 'you turned it off'}.")
        try:
            _play(begun, workers)
            report = report_of(begun.results, begun.standings())
        except KeyboardInterrupt:
            # With --restart once more, the finished matches would be set aside too.
            again = ["arena", *(word for word in sys.argv[1:] if word != "--restart")]
            raise KeyboardInterrupt(
                f"Finished matches are stored. To go on: {printable(shlex.join(again))}"
            ) from None
    print_rankings(report, "table")


def _play(begun: Run, workers: int) -> None:
    tournament = begun.results.tournament
    heading = f"{tournament.name}: {counted(len(tournament.entries), 'bot')}"
    if not begun.missing:
        note(f"{heading}, and no match is missing. For more play, raise `rounds` or add --restart.")
        return
    stored = begun.scheduled - len(begun.missing)
    note(
        f"{heading}, {counted(len(begun.missing), 'match')} to play"
        + (f" ({stored:,} already stored)" if stored else "")
        + f", on {counted(min(workers, len(begun.missing)), 'worker')}."
    )
    note(f"Hash of the secret: {tournament.secret_hash}")
    started = time.monotonic()
    faults = 0
    with (
        tqdm(
            total=begun.scheduled, initial=stored, bar_format=_BAR, smoothing=0, disable=None
        ) as bar,
        closing(begun.play(workers)) as results,
    ):
        for result in results:
            faults += sum(sum(table.faults) for table in result.tables)
            bar.set_postfix_str(counted(faults, "fault") if faults else "", refresh=False)
            bar.update()
    explained = f" `arena logs BOT` explains the {counted(faults, 'fault')}." if faults else ""
    note(f"Played in {time.monotonic() - started:.1f} s.{explained}\n")
