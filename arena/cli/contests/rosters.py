"""The options with which a command reads a class's roster, and its students' cells in a sheet."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from arena.contest.class_import.class_list import HEADINGS, ClassList, read_class_list
from arena.contest.class_import.students import Student
from arena.errors import InputError
from arena.text import about, one_of, quoted

MARK = "mark"
STUDENT_COLUMNS = ("name", "id", "login", "email", "identifier")
TEAM_COLUMNS = ("names", "ids", "logins", "emails", "identifiers")


class RosterOptions(NamedTuple):
    path: Path
    headings: dict[str, str]
    teams: Sequence[str]

    def read(self) -> ClassList:
        return read_class_list(self.path, {k: v for k, v in self.headings.items() if k != MARK})


def roster_options(
    help: str, required: bool = False
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Return --roster, --column and --teams, which the command gets as one argument, `roster`."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @click.option(
            "--roster",
            metavar="FILE",
            type=click.Path(path_type=Path),
            required=required,
            help=help,
        )
        @click.option(
            "--column",
            metavar="WHAT=HEADING",
            multiple=True,
            help='Name a column of the roster, as in name="Nombre completo". WHAT is one of '
            f"{', '.join((*HEADINGS, MARK))}.",
        )
        @click.option(
            "--teams",
            metavar="GROUP",
            multiple=True,
            help='Which of the roster\'s groups are teams, as in "Team *", or none.',
        )
        @wraps(command)
        def with_roster(
            roster: Path | None, column: Sequence[str], teams: Sequence[str], **others: Any
        ) -> None:
            if roster is None and (column or teams):
                raise InputError("--column and --teams describe a roster, so add --roster FILE.")
            options = roster and RosterOptions(roster, dict(map(_heading, column)), teams)
            command(roster=options, **others)

        return with_roster

    return decorate


def _heading(given: str) -> tuple[str, str]:
    what, _, heading = map(str.strip, given.partition("="))
    with about("--column"):
        if not heading:
            raise InputError(
                f'{quoted(given)} names no heading. Write, say, name="Nombre completo".'
            )
        return one_of(what, (*HEADINGS, MARK), "column"), heading


def student_cells(student: Student) -> list[str]:
    return [getattr(student, column) for column in STUDENT_COLUMNS]


def team_cells(students: Sequence[Student]) -> list[str]:
    columns = ([getattr(each, column) for each in students] for column in STUDENT_COLUMNS)
    return ["; ".join(filter(None, cells)) for cells in columns]
