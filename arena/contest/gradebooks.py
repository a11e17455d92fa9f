"""A course system's own sheet with the marks filled in, as its importer expects it."""

import html
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.contest.class_import.class_list import CANVAS_MAXIMUM_ROW, ClassList
from arena.contest.class_import.students import Student, letters_of
from arena.contest.marking import Mark
from arena.errors import InputError
from arena.text import listed, quoted

# Canvas reads these by their place, and takes every column after `Section` for an assignment.
# Beside each is its heading in Canvas's export of a group set.
_CANVAS = {
    "Student": "name",
    "ID": "canvas_user_id",
    "SIS User ID": "user_id",
    "SIS Login ID": "login_id",
    "Section": "sections",
}
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")
# Moodle finds its columns by their headings, in the teacher's language.
_MOODLE_MARK = ("Grade", "Bewertung", "Note")
_MOODLE_MAXIMUM = ("Maximum grade", "Bestwertung", "Note maximale")
_MOODLE_CHANGED = (
    "Last modified (grade)",
    "Zuletzt geändert (Bewertung)",
    "Dernière modification (note)",
)
_MOODLE_COMMENT = ("Feedback comments", "Feedback als Kommentar", "Feedback par commentaires")


class Gradebook(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    how_to_import: str
    warnings: Sequence[str] = ()
    comments: int | None = None
    """The place of the teacher's comments, which the system reads back and must find unchanged."""


def for_canvas(
    class_list: ClassList, marks: Mapping[Student, Mark], heading: str | None, title: str
) -> Gradebook:
    """Return Canvas's identifying columns and one assignment's, which may be a new one."""
    header = class_list.header
    if (section := _place(header, ["Section"])) and _place(header, ["ID"]) in (1, 2):
        names, places = header[: section + 1], list[int | None](range(section + 1))
    elif _place(header, [_CANVAS["ID"]]) is not None:
        names, places = [*_CANVAS], [_place(header, [each]) for each in _CANVAS.values()]
    else:
        raise InputError(
            "the roster is not Canvas's, which begins with Student and ID, and has a Section. In "
            "Canvas, open Grades, choose Export, and give that file as the roster."
        )
    column = _assignment(class_list, heading)
    rows, warnings = [], []
    for cells, student in class_list.rows:
        who = [_cell(cells, at) for at in places]
        if student:
            rows.append([*who, marks[student].text])
        elif letters_of(cells[0]) == CANVAS_MAXIMUM_ROW and column is not None:
            rows.append(["    Points Possible", *who[1:], most := _cell(cells, column)])
            if excess := _excess(marks, most):
                warnings.append(
                    f"{excess} Marks are not scaled, so change that maximum or [marks]."
                )
    name = (heading or title) if column is None else header[column]
    whose = "a new assignment" if column is None else "the assignment"
    how = f"The marks are for {whose} {quoted(name)}. In Canvas, open Grades and choose Import."
    return Gradebook([*names, name], rows, how, warnings)


def _assignment(class_list: ClassList, heading: str | None) -> int | None:
    """Return the place of the assignment to fill in, or None for a new one."""
    header = class_list.header
    found = {
        at: title[1] for at, name in enumerate(header) if (title := _ASSIGNMENT.fullmatch(name))
    }
    if heading:
        fitting = [
            at for at in found if letters_of(heading) in map(letters_of, (found[at], header[at]))
        ]
    else:
        fitting = list(found)
    is_marked = any(_cell(row, at) for row, student in class_list.rows if student for at in fitting)
    if len(fitting) > 1 or (is_marked and not heading):
        raise InputError(
            "it is not clear which assignment the marks are for. The gradebook has "
            f"{listed([header[at] for at in fitting])}.",
            hint='Name it, as in --column mark="Bot". A name that is not in the gradebook '
            "creates a new assignment.",
        )
    return next(iter(fitting), None)


def for_moodle(
    class_list: ClassList, marks: Mapping[Student, Mark], heading: str | None, title: str
) -> Gradebook:
    """Return an assignment's grading worksheet, or a list of participants with a new column."""
    header, students = class_list.header, class_list.students
    rows = [
        ([_cell(row, at) for at in range(len(header))], marks[each])
        for row, each in class_list.rows
        if each
    ]
    column = _place(header, [heading] if heading else _MOODLE_MARK)
    if column is None:
        is_worksheet = all(re.fullmatch(r"\D+\d+", row[0]) and "@" not in row[0] for row, _ in rows)
        if is_worksheet or not all(each.email or each.id or each.login for each in students):
            raise InputError(
                f"the roster has no column for the mark, only {listed(header)}. Give the "
                "assignment's grading worksheet as the roster.",
                hint='If that is the one, name the column, as in --column mark="HEADING".',
            )
        how = "The roster is not a grading worksheet. In Moodle, open Grades and choose Import."
        return Gradebook(
            [*header, heading or title], [[*row, mark.text] for row, mark in rows], how
        )
    # In a language whose headings we do not know, the maximum still follows the mark.
    is_known = _place(header, _MOODLE_MARK) is not None
    most = _cell(rows[0][0], _place(header, _MOODLE_MAXIMUM) if is_known else column + 1)
    if excess := _excess(marks, most):
        raise InputError(f"{excess} Moodle would skip such marks. Change [marks], or the maximum.")
    comments = _place(header, _MOODLE_COMMENT)
    for row, mark in rows:
        row[column] = mark.text.replace(".", ",") if re.fullmatch(r"\d+,\d+", most) else mark.text
        if comments is not None and mark.points == 0 and not row[comments]:
            row[comments] = html.escape(mark.reason, quote=False)
    warnings = []
    if header[column] in _MOODLE_MARK and _place(header, _MOODLE_CHANGED) is None:
        lacking = quoted(_MOODLE_CHANGED[_MOODLE_MARK.index(header[column])])
        warnings.append(f"Moodle needs the column {lacking}. Download the worksheet again.")
    how = "In Moodle, open the assignment's submissions and choose Upload grading worksheet."
    return Gradebook(header, [row for row, _ in rows], how, warnings, comments)


def _place(header: Sequence[str], headings: Sequence[str]) -> int | None:
    wanted = set(map(letters_of, headings))
    return next((at for at, name in enumerate(header) if letters_of(name) in wanted), None)


def _cell(cells: Sequence[str], at: int | None) -> str:
    return cells[at] if at is not None and at < len(cells) else ""


def _excess(marks: Mapping[Student, Mark], most: str) -> str:
    """Say that a mark is above the assignment's maximum, if one is."""
    highest = max(marks.values(), key=lambda mark: mark.points or 0)
    number = re.fullmatch(r"(\d+)(?:[.,](\d\d?))?", most.strip())
    if number and (highest.points or 0) > float(f"{number[1]}.{number[2] or 0}"):
        return f"the highest mark is {highest.text}, and the assignment's maximum is {most}."
    return ""
