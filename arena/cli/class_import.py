"""This module holds the command `import`."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click
from tqdm import tqdm

from arena.cli.bots import announced_conditions
from arena.cli.common import (
    contest_option,
    note,
    sandbox_option,
    warn,
    warn_if_unconfined,
    warn_of_frozen,
)
from arena.execution.pool import MAX_WORKERS
from arena.execution.runtime import Runtime, open_runtime
from arena.sandbox.cores import usable_cores
from arena.sandbox.program import Sandbox
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.roster import Roster
from arena.text import listed, printable


@click.command("import")
@click.argument("download", type=click.Path(path_type=Path))
@click.option(
    "--roster",
    required=True,
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="A CSV file with the columns name, id, login and team, or those that are needed.",
)
@contest_option
@click.option("--dry-run", is_flag=True, help="Show whose files are whose, and change nothing.")
@click.option(
    "--workers",
    type=click.IntRange(1, MAX_WORKERS),
    default=lambda: min(usable_cores(), MAX_WORKERS),
    help="How many entries to check at once. Default: one per core.",
)
@click.option(
    "--format",
    "style",
    type=click.Choice(["table", "csv"], case_sensitive=False),
    default="table",
    help="csv has a row for each student, with the name of their bot.",
)
@sandbox_option
@click.pass_obj
def import_class(
    home: Home,
    download: Path,
    roster: Path,
    tournament: str | None,
    dry_run: bool,
    workers: int,
    style: str,
    sandbox: Sandbox,
) -> None:
    """Enter a whole class, with a bot for each team.

    DOWNLOAD is the bulk download of Canvas or Moodle, or a folder of cloned repositories, zipped
    or not. Running it again changes only what changed.
    """
    # These are loaded here so that no other command waits for them.
    from arena.cli.class_tables import print_csv, print_tables
    from arena.submission.classes.class_list import read_class_list
    from arena.submission.classes.download import open_download
    from arena.submission.classes.importer import Importer, naming_key
    from arena.submission.classes.matching import hand_ins_in
    from arena.submission.classes.outcome import Outcome, State
    from arena.submission.classes.teams import NEUTRAL_PREFIX, teams_of

    students = read_class_list(roster)
    outcomes: dict[str, Outcome] = {}
    with open_download(download) as items, _runtime(home, sandbox, dry_run) as runtime:
        conditions = announced_conditions(tournament, runtime)
        importer = Importer(home, runtime, conditions, hand_ins_in(items, students))
        secret = naming_key(home, create=not dry_run)
        teams = teams_of(students, Roster(runtime.database), secret or b"")
        if secret is None:
            unknown = NEUTRAL_PREFIX + "?" * 8
            teams = [team._replace(bot=unknown) if team.is_neutral else team for team in teams]
        left_over = importer.left_over(teams)
        coming = (
            importer.preview(teams)
            if dry_run
            else importer.enter(teams, workers, tournament is not None)
        )
        try:
            with closing(coming), tqdm(total=len(teams), unit="team", disable=None) as bar:
                for outcome in coming:
                    outcomes[outcome.team.key] = outcome
                    bar.update()
                    if bar.disable and not dry_run:
                        done = f"{len(outcomes)}/{len(teams)}"
                        note(f"{done} {outcome.team.bot}: {outcome.state.value}")
        except KeyboardInterrupt:
            raise KeyboardInterrupt("The same command goes on from here.") from None
        if any(outcome.state is State.ENTERED for outcome in outcomes.values()):
            warn_of_frozen(runtime.database)
    in_order = [outcomes[team.key] for team in teams]
    (print_csv if style == "csv" else print_tables)(in_order, importer.unmatched)
    if left_over:
        warn(
            f"imported before, and no team's on this roster: {listed(left_over)}. If a team was "
            "renamed or has left, `arena withdraw NAME` takes its bot out."
        )
    if dry_run:
        note("No bot was run, and nothing was changed.")
    else:
        note(f"A report for each team is in {printable(str(home.reports))}")
    has_failed = any(outcome.state is State.FAILED for outcome in in_order)
    click.get_current_context().exit(1 if has_failed or importer.unmatched else 0)


@contextmanager
def _runtime(home: Home, sandbox: Sandbox, dry_run: bool) -> Iterator[Runtime]:
    if dry_run:
        # Snapshots go to a home that is thrown away, and no bot is started.
        with (
            tempfile.TemporaryDirectory() as folder,
            open_runtime(Home(Path(folder)), Sandbox.NO_PROGRAMS) as runtime,
            open_database(home, create=False) as database,
        ):
            yield runtime._replace(database=database)
    else:
        with open_runtime(home, sandbox) as runtime:
            runtime.sandbox_config.require_may_start(is_trusted=False)
            warn_if_unconfined(runtime.sandbox_config)
            yield runtime
