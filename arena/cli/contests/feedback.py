"""The command `feedback`."""

from contextlib import suppress
from pathlib import Path

import click

from arena.analysis.review import reviewing
from arena.analysis.review.judging import Reference
from arena.analysis.review.stretches import StoredBoards
from arena.cli.authors.review import reference_for
from arena.cli.common import out_option, sandbox_option, workers_option
from arena.cli.contests.marked_class import Marked, MarkedClass, marked_class
from arena.cli.contests.rosters import TEAM_COLUMNS, RosterOptions, roster_options, team_cells
from arena.cli.sheets import print_sheet
from arena.cli.terminal import note, progress_bar, warn
from arena.contest.class_import.team_outcomes import report_file
from arena.contest.grades import Grade, Status
from arena.contest.sources import folder_names
from arena.errors import UnavailableGameError
from arena.execution.runtime import Runtime, open_runtime
from arena.sandbox.program import Sandbox
from arena.store.database import read_database
from arena.store.home import Home
from arena.store.new_folder import new_folder
from arena.store.roster import Roster
from arena.store.uploads import Uploads
from arena.submission.submitter import names_after
from arena.text import counted, printable
from arena.web.pages.feedback import FeedbackPages, Reviewed

_MAX_SECONDS = 3600


@click.command()
@click.argument("tournament", required=False)
@out_option()
@roster_options("The class. Each of its teams gets a page, and the sheet gets their addresses.")
@click.option(
    "--seconds",
    type=click.IntRange(0, _MAX_SECONDS),
    default=5,
    help="About how long to review each team's play, or 0 for no review. Default: 5.",
)
@workers_option
@sandbox_option
@click.pass_obj
def feedback(
    home: Home,
    tournament: str | None,
    folder: Path,
    roster: RosterOptions | None,
    seconds: int,
    workers: int,
    sandbox: Sandbox,
) -> None:
    """Write a page for each team, and print CSV that lists the pages for a mail merge.

    A page has the team's rank and mark, its results, its faults and a review of its play.
    TOURNAMENT is a name or a file, and is needed if the home has several.
    """
    with read_database(home) as database:
        found = marked_class(home, database, tournament, roster)
        pages = FeedbackPages(home, found.results, found.standings)
        titles = {str(n): e.grade.owner or _bot_of(e.grade) for n, e in enumerate(found.owners)}
        files = [f"{name}.html" for name in folder_names(titles).values()]
        with (
            open_runtime(home, sandbox if seconds else Sandbox.NO_PROGRAMS) as runtime,
            new_folder(folder, home) as staged,
            progress_bar(total=len(files), unit="team") as bar,
        ):
            for done, (each, file) in enumerate(zip(found.owners, files, strict=True), start=1):
                reviewed = _review(each.grade, found, runtime, seconds, workers)
                page = pages.page(each.grade, each.mark, _refusal(each, runtime), reviewed)
                (staged / file).write_text(page, encoding="utf-8", errors="backslashreplace")
                bar.update()
                if bar.disable:
                    note(f"{done}/{len(files)} {file}")
    who = TEAM_COLUMNS if roster else ()
    print_sheet(
        ("owner", "file", "mark", *who),
        (
            (each.grade.owner, file, each.mark.text, *team_cells(each.students)[: len(who)])
            for each, file in zip(found.owners, files, strict=True)
        ),
    )
    note(f"Wrote {counted(len(files), 'page')} to {printable(str(folder))}.")
    for doubt in filter(None, (found.why_no_marks, *found.doubts)):
        warn(doubt)


def _bot_of(grade: Grade) -> str:
    return grade.entry.name if grade.entry else ""


def _review(
    grade: Grade, found: MarkedClass, runtime: Runtime, seconds: int, workers: int
) -> Reviewed | str:
    """Review the game in which a bot ranks lowest, or say why there is no review."""
    if not (seconds and grade.entry and grade.games):
        return ""
    tournament, why_not = found.results.tournament, "Its play cannot be judged in these games."
    for name in sorted(grade.games, key=lambda game: -grade.games[game].rank):
        with suppress(UnavailableGameError):
            game = tournament.game(name).load()
            boards = StoredBoards(
                runtime.database, grade.entry.version, name, tournament.name, warn
            )
            title, reference = reference_for(None, game, runtime)
            review = _however_long(boards, reference, seconds, workers)
            if review.findings.distinct_deals >= reviewing.LEAST_DEALS:
                return Reviewed(game, title, review)
            why_not = "It played too few deals without a fault for a review."
    return why_not


def _however_long(
    boards: StoredBoards, reference: Reference, seconds: int, workers: int
) -> reviewing.Review:
    """Review for longer where that is needed, since one team's page must not stop the rest."""
    while True:
        try:
            return reviewing.review(boards, reference, seconds, workers)
        except reviewing.TooLittleTimeError as error:
            seconds = error.seconds


def _refusal(marked: Marked, runtime: Runtime) -> str:
    """Return the report on what a team with no bot uploaded or handed in."""
    owner = marked.grade.owner
    if marked.grade.status is not Status.REFUSED:
        return ""
    if uploads := Uploads(runtime.database).latest_of(owner, 1):
        return uploads[0].report
    bot = marked.team.bot if marked.team else names_after(owner)[0]
    report = report_file(runtime.home, bot)
    is_own = report.is_file() and not Roster(runtime.database).find(bot)
    return report.read_text(encoding="utf-8", errors="replace") if is_own else ""
