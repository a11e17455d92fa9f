"""The rankings in the format that was asked for, and CSV that is safe in a spreadsheet."""

import csv
import errno
import io
import os
import re
import stat
import sys
from collections import Counter
from collections.abc import Iterable, Sequence

import click
import msgspec

from arena.cli.tables import as_markdown, as_text
from arena.cli.terminal import Screen, warn
from arena.records.standings import Row
from arena.reports.rankings import Report, as_json
from arena.reports.sentences import caveats
from arena.text import printable

_PAIRS = {
    "rank_range": ("best_rank", "worst_rank"),
    "interval": ("interval_low", "interval_high"),
    "rating_interval": ("rating_interval_low", "rating_interval_high"),
}

format_option = click.option(
    "--format",
    "style",
    type=click.Choice(["table", "markdown", "csv", "json"], case_sensitive=False),
    default="table",
)


wide_option = click.option(
    "--wide", is_flag=True, help="Show every column, even if the terminal is too narrow."
)


def print_rankings(report: Report, style: str, wide: bool = False) -> None:
    if style in ("table", "markdown"):
        click.echo(as_text(report, Screen.of(), wide) if style == "table" else as_markdown(report))
        return
    warn_of_caveats(report)
    click.echo(as_json(report) if style == "json" else _as_csv(report))


def warn_of_caveats(report: Report) -> None:
    for caveat in caveats(report, "--redo"):
        warn(caveat)


def _as_csv(report: Report) -> str:
    """Return the sheet. It holds no times, so that `verify` can give the very same one."""
    opponents = sorted({bot for meetings in report.head_to_head.values() for bot in meetings})
    redone = Counter(bot for each in report.standings.redone for bot in each.bots)
    lines = []
    for game, ranking in {**report.games, "overall": report.overall}.items():
        above = {pair.bots[0]: pair for pair in ranking.unsettled}
        for row in ranking.rows:
            pair = above.get(row.bot)
            met = report.head_to_head.get(game, {}).get(row.bot, {})
            line = {
                "game": game,
                **_flattened(row),
                "not_separated_from": pair and pair.bots[1],
                "more_rounds": pair and pair.more_rounds,
                "unranked": None,
                "sandbox": report.sandbox,
                "secret_hash": report.secret_hash,
                **({"redone": redone[row.bot]} if report.standings.redone else {}),
                **{f"vs {bot}": met[bot].share if bot in met else None for bot in opponents},
            }
            if not report.standings.has_newcomers:
                del line["provisional"]
            lines.append({column: spreadsheet_cell(value) for column, value in line.items()})
        for bot, owner, reason in map(msgspec.structs.astuple, ranking.unranked):
            lines.append(
                {
                    "game": game,
                    "bot": spreadsheet_cell(bot),
                    "owner": spreadsheet_cell(owner),
                    "unranked": reason,
                }
            )
    text = io.StringIO()
    writer = csv.DictWriter(text, list(max(lines, key=len, default=["game"])), lineterminator="\n")
    writer.writeheader()
    writer.writerows(lines)
    return text.getvalue().removesuffix("\n")


def _flattened(row: Row) -> dict[str, object]:
    cells: dict[str, object] = {}
    for field, value in msgspec.structs.asdict(row).items():
        if field in _PAIRS:
            cells |= zip(_PAIRS[field], value or (None, None), strict=True)
        else:
            cells[field] = " ".join(value) if field == "beats" else value
    return cells


def spreadsheet_cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:z.4f}"
    if not isinstance(value, str):
        return value
    # A spreadsheet runs a cell that starts like a formula, and some split cells at a semicolon.
    return re.sub(r'(^|;)(?=[\s"]*[=+\-@])', r"\1'", printable(value))


def print_sheet(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write the whole sheet to stdout, or raise `OSError`. Its BOM tells Excel that it is UTF-8."""
    if sys.stdout is None:
        raise OSError(errno.EBADF, "stdout is closed")
    descriptor = sys.stdout.fileno()
    with open(descriptor, "w", encoding="utf-8-sig", newline="", closefd=False) as sheet:
        csv.writer(sheet).writerows([headers, *(map(spreadsheet_cell, row) for row in rows)])
    if stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.fsync(descriptor)  # A network disk may report a failure only now.
