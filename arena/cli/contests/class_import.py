"""The command `import`, and its tables of what came of each hand-in."""

import tempfile
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import click

from arena.cli import epilogs
from arena.cli.common import (
    announced_conditions,
    contest_option,
    format_option,
    sandbox_option,
    warn_if_unconfined,
    warn_of_frozen,
)
from arena.cli.contests.rosters import RosterOptions, roster_options
from arena.cli.sheets import print_csv
from arena.cli.terminal import note, progress_bar, table, warn
from arena.contest.class_import.download import open_download
from arena.contest.class_import.hand_ins import hand_ins_in
from arena.contest.class_import.importer import Importer
from arena.contest.class_import.matching import Unmatched, doubts_about_groups
from arena.contest.class_import.memberships import NEUTRAL_PREFIX, Memberships
from arena.contest.class_import.students import Student
from arena.contest.class_import.team_outcomes import Outcome, Pass, State, remember
from arena.contest.class_import.teams import Evidence, teams_of
from arena.errors import ArenaError, HostError, with_hint
from arena.execution.pool import MAX_WORKERS
from arena.execution.runtime import Runtime, open_runtime
from arena.sandbox.cores import usable_cores
from arena.sandbox.program import Sandbox
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.roster import Roster
from arena.text import about, counted, listed, printable

_COLUMNS = (
    *("name", "id", "login", "team", "bot", "outcome", "late", "version", "cause"),
    *("email", "identifier"),
)
_CAUSE_LINES = 4
_COLUMN_WIDTH = 40


@click.command("import", epilog=epilogs.IMPORT)
@click.argument("download", type=click.Path(path_type=Path))
@roster_options("The class as a CSV file, such as the course system exports.", required=True)
@contest_option
@click.option("--dry-run", is_flag=True, help="Show whose files are whose, and change nothing.")
@click.option(
    "--workers",
    type=click.IntRange(1, MAX_WORKERS),
    default=lambda: min(usable_cores(), MAX_WORKERS),
    help="How many entries to check at once. Default: one per core.",
)
@format_option("table", "csv", help="csv has a row for each student, with the name of their bot.")
@sandbox_option
@click.pass_obj
def import_class(
    home: Home,
    download: Path,
    roster: RosterOptions,
    tournament: str | None,
    dry_run: bool,
    workers: int,
    style: str,
    sandbox: Sandbox,
) -> None:
    """Enter a whole class, with a bot for each team.

    DOWNLOAD is a course system's bulk download or a folder of cloned repositories, zipped or not. A
    hand-in belongs to the student or team whose name, login or id is in its path. You can run it
    again: only the hand-ins that changed or failed are checked.
    """
    class_list = roster.read()
    outcomes: dict[str, Outcome] = {}
    with open_download(download) as items, ExitStack() as stack:
        with about(str(download)):
            hand_ins = hand_ins_in(items, class_list)
        runtime = stack.enter_context(_runtime(home, sandbox, dry_run))
        conditions = announced_conditions(tournament, runtime)
        memberships = Memberships(home, class_list.students, create=not dry_run)
        evidence = Evidence(roster.teams, hand_ins)
        teams = teams_of(class_list, Roster(runtime.database), memberships, evidence)
        if not memberships.secret:
            unknown = NEUTRAL_PREFIX + "?" * 8
            teams = [team._replace(bot=unknown) if team.is_neutral else team for team in teams]
        if not dry_run:
            remember(teams, memberships, home)
        importer = Importer(home, runtime, conditions, teams, hand_ins)
        left_over = importer.left_over()
        coming = importer.preview() if dry_run else importer.enter(workers, tournament is not None)
        try:
            with closing(coming), progress_bar(total=len(teams), unit="team") as bar:
                for outcome in coming:
                    outcomes[outcome.team.owner] = outcome
                    bar.update()
                    if bar.disable and not dry_run:
                        done = f"{len(outcomes)}/{len(teams)}"
                        note(f"{done} {outcome.team.bot}: {outcome.state.value}")
        except KeyboardInterrupt:
            raise KeyboardInterrupt("Run the same command again to continue.") from None
        if any(outcome.state is State.ENTERED for outcome in outcomes.values()):
            warn_of_frozen(runtime.database)
    in_order = [outcomes[team.owner] for team in teams]
    (_print_students if style == "csv" else _print_teams)(in_order, importer.unmatched)
    for doubt in () if roster.teams else doubts_about_groups(teams, hand_ins):
        warn(doubt)
    if left_over:
        warn(
            f"imported earlier, for teams not on this roster: {listed(left_over)}. If a team has "
            "left, `arena withdraw NAME` takes its bot out. `arena rename OLD NEW` renames one."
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


def _print_teams(outcomes: Sequence[Outcome], unmatched: Sequence[Unmatched]) -> None:
    rows = [
        (
            each.team.bot,
            _cell(list(map(_called, each.team.students))),
            _cell(each.hand_ins),
            _verdict(each),
            each.version[:8],
        )
        for each in outcomes
    ]
    click.echo(table(("bot", "students", "handed in as", "outcome", "version"), rows))
    failures = [(each.team.bot, each.result) for each in outcomes]
    _section(
        "Failed", [f"{bot}: {_cause(why)}" for bot, why in failures if isinstance(why, ArenaError)]
    )
    _section("Matched nobody", list(map(_unmatched, unmatched)))
    _section("To note", [line for each in outcomes for line in _warnings(each)])
    counts = Counter(each.state for each in outcomes)
    states = ", ".join(f"{counts[state]} {state.value}" for state in State if counts[state])
    strays = f" {counted(len(unmatched), 'hand-in')} matched nobody." if unmatched else ""
    click.echo(f"\n{counted(len(outcomes), 'team')}: {states}.{strays}")


def _print_students(outcomes: Sequence[Outcome], unmatched: Sequence[Unmatched]) -> None:
    rows = []
    for each in outcomes:
        cause = _cause(each.result) if isinstance(each.result, ArenaError) else ""
        late = "yes" if each.is_late else ""
        what = (each.team.bot, each.state.value, late, each.version[:8], " ".join(cause.split()))
        for student in each.team.students:
            who = (student.name, student.id, student.login, each.team.name)
            rows.append((*who, *what, student.email, student.identifier))
    print_csv(_COLUMNS, rows)
    for line in (*map(_unmatched, unmatched), *(w for each in outcomes for w in _warnings(each))):
        warn(line)


def _verdict(outcome: Outcome) -> str:
    warnings = outcome.result.warnings if isinstance(outcome.result, Pass) else 0
    remarks = ["late"] * outcome.is_late + [counted(warnings, "warning")] * bool(warnings)
    return ", ".join([outcome.state.value, *remarks])


def _called(student: Student) -> str:
    has_both = student.name and student.identifier
    return f"{student.name} ({student.identifier})" if has_both else student.shown


def _cell(names: Sequence[str]) -> str:
    """Return a line for each name, cut short if need be."""
    lines = map(printable, filter(None, names))
    width = _COLUMN_WIDTH
    return "\n".join(line if len(line) <= width else f"{line[: width - 3]}..." for line in lines)


def _cause(error: ArenaError) -> str:
    """Return the start of a failure's message, and its likely cause. The team's report has all."""
    text = with_hint(error) if isinstance(error, HostError) else str(error)
    lines = text.split("\n")
    likely = error.likely_cause
    return "\n".join(map(printable, [lines[0], likely] if likely else lines[:_CAUSE_LINES]))


def _unmatched(unmatched: Unmatched) -> str:
    return f"{printable(unmatched.hand_in.label)}: {unmatched.why}."


def _warnings(outcome: Outcome) -> list[str]:
    lines = filter(None, (outcome.team.note, *outcome.warnings))
    return [f"{outcome.team.bot}: {line}" for line in lines]


def _section(heading: str, lines: Sequence[str]) -> None:
    if lines:
        click.echo(f"\n{heading}:\n" + textwrap.indent("\n".join(lines), "  "))
