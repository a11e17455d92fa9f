"""This module prints what came of importing a class."""

import csv
import io
import textwrap
from collections import Counter
from collections.abc import Sequence

import click

from arena.checks.diagnosis import LIKELY_CAUSE
from arena.cli.common import table, warn
from arena.cli.formats import spreadsheet_cell
from arena.cli.remedies import with_remedy
from arena.errors import ArenaError, HostError
from arena.submission.classes.hand_in import HandIn
from arena.submission.classes.matching import why_unmatched
from arena.submission.classes.outcome import Outcome, Pass, State
from arena.text import counted, printable

_CAUSE_LINES = 4
_COLUMN_WIDTH = 40


def print_tables(outcomes: Sequence[Outcome], unmatched: Sequence[HandIn]) -> None:
    rows = [
        (
            each.team.bot,
            _cell([student.shown for student in each.team.students]),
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


def print_csv(outcomes: Sequence[Outcome], unmatched: Sequence[HandIn]) -> None:
    sheet = io.StringIO()
    writer = csv.writer(sheet, lineterminator="\n")
    writer.writerow(("name", "id", "login", "team", "bot", "outcome", "late", "version", "cause"))
    for each in outcomes:
        cause = _cause(each.result) if isinstance(each.result, ArenaError) else ""
        for student in each.team.students:
            who = (student.name, student.id, next(iter(student.logins), ""), student.team)
            what = (
                each.team.bot,
                each.state.value,
                "yes" if each.is_late else "",
                each.version[:8],
            )
            writer.writerow(map(spreadsheet_cell, (*who, *what, " ".join(cause.split()))))
    click.echo(sheet.getvalue(), nl=False)
    for line in (*map(_unmatched, unmatched), *(w for each in outcomes for w in _warnings(each))):
        warn(line)


def _verdict(outcome: Outcome) -> str:
    warnings = outcome.result.warnings if isinstance(outcome.result, Pass) else 0
    remarks = ["late"] * outcome.is_late + [counted(warnings, "warning")] * bool(warnings)
    return ", ".join([outcome.state.value, *remarks])


def _cell(names: Sequence[str]) -> str:
    """Return a line for each name, cut short if need be."""
    lines = map(printable, filter(None, names))
    width = _COLUMN_WIDTH
    return "\n".join(line if len(line) <= width else f"{line[: width - 3]}..." for line in lines)


def _cause(error: ArenaError) -> str:
    """Return the start of a failure's message, and its likely cause. The team's report has all."""
    text = with_remedy(error) if isinstance(error, HostError) else str(error)
    lines = text.split("\n")
    likely = [line for line in lines[_CAUSE_LINES:] if line.startswith(LIKELY_CAUSE)][:1]
    return "\n".join(map(printable, [lines[0], *likely] if likely else lines[:_CAUSE_LINES]))


def _unmatched(hand_in: HandIn) -> str:
    return f"{printable(hand_in.label)}: {why_unmatched(hand_in)}."


def _warnings(outcome: Outcome) -> list[str]:
    lines = filter(None, (outcome.team.note, *outcome.warnings))
    return [f"{outcome.team.bot}: {line}" for line in lines]


def _section(heading: str, lines: Sequence[str]) -> None:
    if lines:
        click.echo(f"\n{heading}:\n" + textwrap.indent("\n".join(lines), "  "))
