"""The rankings in the format that was asked for, and CSV that is safe in a spreadsheet."""

import csv
import errno
import io
import os
import re
import stat
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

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

RANKING_STYLES = ("table", "markdown", "csv", "json")

wide_option = click.option(
    "--wide", is_flag=True, help="Show every column, even if the terminal is too narrow."
)


def print_rankings(report: Report, style: str, wide: bool = False) -> None:
    if style in ("table", "markdown"):
        click.echo(as_text(report, Screen.of(), wide) if style == "table" else as_markdown(report))
        return
    warn_of_caveats(report)
    if style == "json":
        click.echo(as_json(report))
    else:
        lines = list(_csv_lines(report))
        headers = list(max(lines, key=len, default=["game"]))
        print_csv(headers, (map(line.get, headers) for line in lines))


def warn_of_caveats(report: Report) -> None:
    for caveat in caveats(report, "--redo"):
        warn(caveat)


def _csv_lines(report: Report) -> Iterator[dict[str, object]]:
    """Yield each row's cells by column. There are no times, so `verify` gives the same."""
    opponents = sorted({bot for meetings in report.head_to_head.values() for bot in meetings})
    redone = Counter(bot for each in report.standings.redone for bot in each.bots)
    for game, ranking in report.rankings.items():
        above = {pair.bots[0]: pair for pair in ranking.unsettled}
        for row in ranking.rows:
            pair = above.get(row.bot)
            met = report.head_to_head.get(game, {}).get(row.bot, {})
            line: dict[str, object] = {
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
            yield line
        for each in ranking.unranked:
            yield {"game": game, "bot": each.bot, "owner": each.owner, "unranked": each.reason}


def _flattened(row: Row) -> dict[str, object]:
    cells: dict[str, object] = {}
    for field, value in msgspec.structs.asdict(row).items():
        if field in _PAIRS:
            cells |= zip(_PAIRS[field], value or (None, None), strict=True)
        else:
            cells[field] = " ".join(value) if field == "beats" else value
    return cells


def print_csv(headers: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([headers, *(map(_safe, row) for row in rows)])
    click.echo(text.getvalue(), nl=False)


def print_sheet(
    headers: Sequence[str],
    rows: Iterable[Sequence[object]],
    encoding: str = "utf-8-sig",
    verbatim: int | None = None,
) -> None:
    """Write the whole sheet to stdout, or raise `OSError`. A BOM tells Excel that it is UTF-8.

    The column at the place `verbatim` is the user's own text, and is written as it is.
    """
    if sys.stdout is None:
        raise OSError(errno.EBADF, "stdout is closed")
    descriptor = sys.stdout.fileno()
    with open(descriptor, "w", encoding=encoding, newline="", closefd=False) as sheet:
        csv.writer(sheet).writerows(
            [cell if at == verbatim else _safe(cell) for at, cell in enumerate(row)]
            for row in (headers, *rows)
        )
    if stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.fsync(descriptor)  # A network disk may report a failure only now.


def _safe(value: object) -> object:
    if isinstance(value, float):
        return f"{value:z.4f}"
    if not isinstance(value, str) or value == "-":
        return value
    # A spreadsheet runs a cell that starts like a formula, and some split cells at a semicolon.
    return re.sub(r'(^|;)(?=[\s"]*[=+\-@])', r"\1'", printable(value))
