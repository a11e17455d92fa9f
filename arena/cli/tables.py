"""This module prints the rankings for people, plain or in Markdown. Users' text stays text."""

import re
import statistics
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby

from arena.cli.common import table
from arena.records.standings import HeadToHead, MoveTime, Ranking, Row, Unsettled
from arena.reports.sentences import caveats, verdict
from arena.results.rankings import Report
from arena.text import counted, printable

_WIDTH = 100
_TEXT_COLUMNS = ("bot", "owner", "95% interval", "clearly beats")
_SMALL_SAMPLE = "* Too few boards, or too lopsided for their number, to trust the interval."
_MATRIX = "Head to head: how often the row outscored the column, in percent, with ties as half."


def _span(row: Row) -> str:
    best, worst = row.rank_range
    return str(best) if best == worst else f"{best}-{worst}"


def _interval(row: Row) -> str:
    bounds = "{:+z.2f} to {:+z.2f}".format(*row.interval) if row.interval else ""
    return bounds + "*" * row.small_sample


def _columns(
    rows: Sequence[Row], times: Mapping[str, MoveTime], observation: str
) -> dict[str, Callable[[Row], str]]:
    """Return the columns that have something to show."""

    def move_times(row: Row) -> str:
        if (time := times.get(row.bot)) is None:
            return ""
        return " / ".join(map(_milliseconds, (time.mean_seconds, time.slowest_seconds)))

    has_shared_groups = len({row.group for row in rows}) < len(rows)
    has_baselines = any(row.baseline for row in rows)
    columns: dict[str, Callable[[Row], str]] = {
        "rank": lambda row: str(row.rank),
        "range": _span,
        "bot": lambda row: (
            row.bot + " (baseline)" * row.baseline + " (provisional)" * row.provisional
        ),
        "owner": lambda row: printable(row.owner),
        "rating": lambda row: f"{row.rating:z.2f}",
        "mu": lambda row: f"{row.mu:z.2f}",
        "sigma": lambda row: f"{row.sigma:.2f}",
        "boards": lambda row: str(row.boards),
        f"{'deals ' * (observation == 'deal')}won-drawn-lost": _outcomes,
        "mean score": lambda row: "" if row.mean_score is None else f"{row.mean_score:+z.2f}",
        "95% interval": _interval,
        "faults": lambda row: str(row.faults),
        "ms per move / max": move_times,
        "group": lambda row: str(row.group) * has_shared_groups,
        "clearly beats": lambda row: ", ".join(row.beats) or "-" * has_baselines,
    }
    return {header: cell for header, cell in columns.items() if any(map(cell, rows))}


def _outcomes(row: Row) -> str:
    return f"{row.won}-{row.drawn}-{row.lost}"


def _milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:.{0 if seconds >= 0.1 else 1 if seconds >= 0.001 else 2}f}"


def as_tables(report: Report, markdown: bool) -> str:
    escaped, standings = _escaped if markdown else str, report.standings
    style, gap = ("pipe", "\n\n") if markdown else ("simple", "\n")

    def sentence(text: str) -> str:
        return _escaped(text) if markdown else textwrap.fill(text, _WIDTH, break_on_hyphens=False)

    def section(key: str, title: str, ranking: Ranking) -> Iterator[str]:
        rows, meetings = ranking.rows, report.head_to_head.get(key)
        shown = _columns(rows, standings.move_times.get(key, {}), standings.observation)
        cells = ([escaped(cell(row)) for cell in shown.values()] for row in rows)
        yield f"## {_escaped(title)}" if markdown else title
        if rows:
            yield table(list(shown), cells, shown.keys() - _TEXT_COLUMNS, style)
        for each in ranking.unranked:
            owner = f" ({printable(each.owner)})" if each.owner else ""
            yield sentence(f"Unranked: {each.bot}{owner}, since {printable(each.reason)}.")
        if any(row.small_sample for row in rows):
            yield sentence(_SMALL_SAMPLE)
        forecasts = not (standings.settlement or standings.is_ladder)
        if groups := [_told(each, forecasts) for each in _groups(ranking)]:
            yield sentence(f"Not yet separated: {'; '.join(groups)}.")
        if meetings is not None:
            yield ("" if markdown else "\n") + sentence(_MATRIX)
            names = [escaped(row.bot) for row in rows]
            lines = zip(names, _matrix(rows, meetings), strict=True)
            yield table(["", *names], ([name, *line] for name, line in lines), names, style)

    sections = [
        section(game, report.played[game].heading, each) for game, each in report.games.items()
    ]
    if len(sections) > 1 and (report.overall.rows or report.overall.unranked):
        sections.append(section("overall", "Overall", report.overall))
    if lines := verdict(standings):
        sections.append(map(sentence, lines))
    secret = f"Secret: {report.secret}" if report.secret else None
    closing = [
        *map(sentence, caveats(report, "--redo")),
        f"Hash of the secret: {report.secret_hash}",
        secret,
    ]
    return "\n\n".join([*map(gap.join, sections), gap.join(filter(None, closing))])


def _groups(ranking: Ranking) -> list[list[Unsettled]]:
    """Return the pairs of neighbours in each group of two or more."""
    group_of = {row.bot: row.group for row in ranking.rows}
    inner = (pair for pair in ranking.unsettled if len({*map(group_of.get, pair.bots)}) == 1)
    return [list(pairs) for _, pairs in groupby(inner, key=lambda pair: group_of[pair.bots[0]])]


def _told(run: list[Unsettled], forecasts: bool) -> str:
    bots = f"{', '.join(pair.bots[0] for pair in run)} and {run[-1].bots[1]}"
    if not forecasts:
        return bots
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
