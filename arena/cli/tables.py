"""This module prints the rankings for people, plain or in Markdown. Users' text stays text."""

import re
import statistics
import textwrap
from collections.abc import Callable, Iterator

from arena.cli.common import table
from arena.records.standings import HeadToHead, Ranking, Row, Unsettled
from arena.results.rankings import Report, caveats
from arena.text import counted, printable

_WIDTH = 100
_SMALL_SAMPLE = "* Too few boards, or too lopsided for their number, to trust the interval."
_MATRIX = "Head to head: how often the row outscored the column, in percent, with ties as half."


def _span(row: Row) -> str:
    best, worst = row.rank_range
    return str(best) if best == worst else f"{best}-{worst}"


def _interval(row: Row) -> str:
    bounds = "{:+z.2f} to {:+z.2f}".format(*row.interval) if row.interval else ""
    return bounds + "*" * row.small_sample


_COLUMNS: dict[str, Callable[[Row], str]] = {
    "rank": lambda row: str(row.rank),
    "range": _span,
    "bot": lambda row: row.bot,
    "owner": lambda row: printable(row.owner),
    "rating": lambda row: f"{row.rating:z.2f}",
    "mu": lambda row: f"{row.mu:z.2f}",
    "sigma": lambda row: f"{row.sigma:.2f}",
    "boards": lambda row: str(row.boards),
    "won-drawn-lost": lambda row: f"{row.won}-{row.drawn}-{row.lost}",
    "mean score": lambda row: "" if row.mean_score is None else f"{row.mean_score:+z.2f}",
    "95% interval": _interval,
    "faults": lambda row: str(row.faults),
}
_TEXT_COLUMNS = ("bot", "owner", "95% interval")


def as_tables(report: Report, markdown: bool) -> str:
    escaped = _escaped if markdown else str
    style, gap = ("pipe", "\n\n") if markdown else ("simple", "\n")

    def sentence(text: str) -> str:
        return _escaped(text) if markdown else textwrap.fill(text, _WIDTH, break_on_hyphens=False)

    def section(title: str, ranking: Ranking, meetings: HeadToHead | None) -> Iterator[str]:
        rows = ranking.rows
        shown = {header: cell for header, cell in _COLUMNS.items() if any(map(cell, rows))}
        cells = ([escaped(cell(row)) for cell in shown.values()] for row in rows)
        yield f"## {_escaped(title)}" if markdown else title
        yield table(list(shown), cells, shown.keys() - _TEXT_COLUMNS, style)
        if any(row.small_sample for row in rows):
            yield sentence(_SMALL_SAMPLE)
        if ranking.unsettled:
            yield sentence(f"Not yet separated: {'; '.join(map(_told, _runs(ranking.unsettled)))}.")
        if meetings is not None:
            yield ("" if markdown else "\n") + sentence(_MATRIX)
            names = [escaped(row.bot) for row in rows]
            lines = zip(names, _matrix(rows, meetings), strict=True)
            yield table(["", *names], ([name, *line] for name, line in lines), names, style)

    sections = [
        section(report.played[game].heading, ranking, report.head_to_head.get(game))
        for game, ranking in report.games.items()
    ]
    if len(sections) > 1 and report.overall.rows:
        sections.append(section("Overall", report.overall, None))
    secret = f"Secret: {report.secret}" if report.secret else None
    closing = [
        *map(sentence, caveats(report, "--redo")),
        f"Hash of the secret: {report.secret_hash}",
        secret,
    ]
    return "\n\n".join([*map(gap.join, sections), gap.join(filter(None, closing))])


def _runs(unsettled: list[Unsettled]) -> list[list[Unsettled]]:
    """Join the pairs that follow one another down the table."""
    runs: list[list[Unsettled]] = []
    for pair in unsettled:
        if not runs or runs[-1][-1].bots[1] != pair.bots[0]:
            runs.append([])
        runs[-1].append(pair)
    return runs


def _told(run: list[Unsettled]) -> str:
    bots = f"{', '.join(pair.bots[0] for pair in run)} and {run[-1].bots[1]}"
    needed = [pair.more_rounds for pair in run if pair.more_rounds is not None]
    if not needed:
        return f"{bots} (too close so far to say how many more rounds would do it)"
    rough = statistics.median_low(needed)
    settled = sum(rounds <= rough for rounds in needed)
    if settled == len(run):
        return f"{bots} (about {counted(rough, 'more round')} would do it)"
    gaps = f"{settled} of these {len(run)} gaps"
    return f"{bots} (about {counted(rough, 'more round')} would settle {gaps})"


def _matrix(rows: list[Row], meetings: HeadToHead) -> Iterator[list[str]]:
    for row in rows:
        met = meetings.get(row.bot, {})
        yield [f"{100 * met[other.bot].share:.0f}" if other.bot in met else "" for other in rows]


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", text)
