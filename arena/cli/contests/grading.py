"""The command `grades`, and its sheets."""

import re
from collections.abc import Sequence

import click

from arena.cli import epilogs
from arena.cli.common import format_option
from arena.cli.contests.marked_class import Marked, MarkedClass, marked_class
from arena.cli.contests.rosters import (
    MARK,
    STUDENT_COLUMNS,
    TEAM_COLUMNS,
    RosterOptions,
    roster_options,
    student_cells,
    team_cells,
)
from arena.cli.sheets import print_sheet
from arena.cli.terminal import note, warn
from arena.contest.gradebooks import for_canvas, for_moodle
from arena.contest.grades import Grade
from arena.errors import InputError
from arena.store.database import read_database
from arena.store.home import Home
from arena.text import listed, printable

_COLUMNS = (
    *("owner", "bot", "status", "rank", "range", "group", "baselines_beaten", "faults"),
    *("version", "uploaded_at", "identical_to", "note"),
)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# A spreadsheet shows these otherwise than they are written: 007, 1e5, 1-3, 10:30, May-4.
_CONVERTED = re.compile(
    rf"0\d+|\d{{12,}}|\d+e\d+|\d+([-/:.]\d+){{1,2}}|{_MONTH}[-/ ]?\d+|\d+[-/ ]?{_MONTH}", re.I
)


@click.command(epilog=epilogs.GRADES)
@click.argument("tournament", required=False)
@roster_options("The class. Each of its teams gets a row, with its students' names and ids.")
@format_option(
    *("teams", "students", "canvas", "moodle"),
    help="teams, the default, has a row for each team. The others need --roster, and have a "
    "row for each student. For canvas and moodle, give that system's own sheet as the "
    "roster, and get it back with the marks filled in.",
)
@click.pass_obj
def grades(home: Home, tournament: str | None, roster: RosterOptions | None, style: str) -> None:
    """Print CSV with each team's result and mark, including the teams that have no working bot.

    TOURNAMENT is a tournament's name or file, and is needed if the home has several. The marks are
    set under [marks] in that file.
    """
    if style != "teams" and not roster:
        raise InputError(f"--format {style} has a row for each student, so add --roster FILE.")
    with read_database(home) as database:
        found = marked_class(home, database, tournament, roster)
    if style != "teams":
        _require_a_student_who_played(found.owners)
    if roster and style in ("canvas", "moodle"):
        _print_gradebook(found, style, roster.headings.get(MARK))
    else:
        (_print_teams if style == "teams" else _print_students)(found)
    for doubt in found.doubts:
        warn(doubt)


def _require_a_student_who_played(owners: Sequence[Marked]) -> None:
    """Refuse to give a whole class no marks because its roster is not the one that fits."""
    played = [each for each in owners if each.grade.entry]
    if played and not any(each.team for each in played):
        bots = listed([each.grade.entry.name for each in played if each.grade.entry])
        raise InputError(
            f"no student on the roster owns any of the bots: {bots}. Give the roster a column "
            "`team` with each student's owner, or import the class with it."
        )


def _print_teams(found: MarkedClass) -> None:
    games = found.results.tournament.settings.games
    who = TEAM_COLUMNS if found.class_list else ()
    print_sheet(
        (*_COLUMNS, *who, *_result_columns(games)),
        (
            (*_cells(each.grade), *team_cells(each.students)[: len(who)], *_result(each, games))
            for each in found.owners
        ),
    )
    grades = [each.grade for each in found.owners]
    names = [*(grade.owner for grade in grades), *(g.entry.name for g in grades if g.entry)]
    if converted := list(dict.fromkeys(filter(_CONVERTED.fullmatch, names))):
        warn(
            f"a spreadsheet may show these names as numbers or dates: {listed(converted)}. To keep "
            "them, import the file with those columns as text."
        )


def _print_students(found: MarkedClass) -> None:
    games = found.results.tournament.settings.games
    rows = {
        student: (*student_cells(student), team.name, *_cells(each.grade), *_result(each, games))
        for each in found.owners
        if (team := each.team)
        for student in team.students
    }
    print_sheet(
        (*STUDENT_COLUMNS, "team", *_COLUMNS, *_result_columns(games)),
        (rows[student] for student in sorted(rows)),
    )
    if found.why_no_marks:
        warn(found.why_no_marks)


def _print_gradebook(found: MarkedClass, system: str, heading: str | None) -> None:
    if found.why_no_marks:
        raise InputError(found.why_no_marks)
    assert found.class_list
    marks = {student: each.mark for each in found.owners for student in each.students}
    fill = for_canvas if system == "canvas" else for_moodle
    book = fill(found.class_list, marks, heading, found.results.tournament.name)
    # Canvas would take a BOM for a part of the first heading.
    print_sheet(
        book.header, book.rows, "utf-8" if system == "canvas" else "utf-8-sig", book.comments
    )
    for student, mark in sorted(marks.items()):
        if not mark.points:
            note(printable(f"{student.shown}: {mark.text or 'no mark'}. {mark.reason}"))
    note(book.how_to_import)
    for warning in book.warnings:
        warn(warning)


def _result_columns(games: Sequence[str]) -> tuple[str, ...]:
    return ("rating", *(f"rank_{game}" for game in games), "mark", "reason")


def _result(marked: Marked, games: Sequence[str]) -> tuple[object, ...]:
    row, rows = marked.grade.row, marked.grade.games
    ranks = (rows[game].rank if game in rows else None for game in games)
    return (row and row.rating, *ranks, marked.mark.text, marked.mark.reason)


def _cells(grade: Grade) -> tuple[object, ...]:
    entry, row = grade.entry, grade.row
    # With a hyphen, a spreadsheet would take the range for a date.
    standing = row and (row.rank, "{} to {}".format(*row.rank_range), row.group)
    version = entry.version if entry else ""
    return (
        *(grade.owner, entry and entry.name, grade.status.value),
        *(standing or (None,) * 3),
        *(" ".join(grade.beats), grade.faults),
        f"'{version}" if re.fullmatch(r"\d+(e\d+)?", version) else version,
        *(grade.arrived_at, grade.identical_to, "; ".join(grade.notes)),
    )
