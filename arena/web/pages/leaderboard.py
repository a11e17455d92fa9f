"""The leaderboard's tables, with medals, rank changes and bars, and the head-to-head heat map."""

import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from arena.records.rank_history import Point
from arena.records.standings import HeadToHead, Meeting, Row
from arena.reports.columns import Column, columns_of, short_labels
from arena.reports.rankings import Report
from arena.reports.sentences import UnrankedSentence, remarks_on, unranked_bots
from arena.store.rating_history import History

_CHANGE_PERIODS = {
    "24 hours": timedelta(hours=24),
    "hour": timedelta(hours=1),
    "10 minutes": timedelta(minutes=10),
    "minute": timedelta(minutes=1),
}
_MEDALS = ("gold", "silver", "bronze")

_STEPS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50)
_MOST_TICKS = 4
_LEAST_SPAN = 0.5
_MARGIN_PERCENT = 4

_SHADE_EDGES = (0.02, 0.08, 0.16, 0.28)
_LONG_LABEL = 30
_SHORT_LABEL = 10


class Axis:
    """The scale of a table's bars, which spans every rating and its interval."""

    def __init__(self, rows: Sequence[Row]) -> None:
        ends = [end for row in rows for end in row.rating_interval or (row.rating,)]
        low, high = min(ends, default=0), max(ends, default=0)
        padding = max(_LEAST_SPAN - (high - low), 0) / 2
        self._low, self._high = low - padding, high + padding

    @cached_property
    def ticks(self) -> list[tuple[float, str]]:
        """Return round ratings, each with its place."""
        span = self._high - self._low
        step = next((step for step in _STEPS if span / step <= _MOST_TICKS), _STEPS[-1])
        first, last = math.ceil(self._low / step), math.floor(self._high / step)
        return [(step * number, self.place(step * number)) for number in range(first, last + 1)]

    def place(self, rating: float) -> str:
        share = (rating - self._low) / (self._high - self._low)
        return f"{_MARGIN_PERCENT + share * (100 - 2 * _MARGIN_PERCENT):.1f}%"


class Line(NamedTuple):
    row: Row
    opens_group: bool
    medal: str | None
    climb: int | None
    """The ranks gained lately, or None for a newcomer."""


class Table(NamedTuple):
    key: str
    title: str
    columns: dict[str, Column]
    lines: list[Line]
    axis: Axis
    remarks: list[str]
    unranked: list[UnrankedSentence]


def earlier_points(history: History) -> tuple[str | None, Mapping[str, Point]]:
    """Return the period over which ranks have changed, and each bot's point at its start.

    That is a day, or less for a ladder that is younger.
    """
    for words, period in _CHANGE_PERIODS.items():
        points = history.at(datetime.now(UTC) - period)
        if any(point.tables for point in points.values()):
            return words, points
    return None, {}


def overall_first(report: Report) -> dict[str, str]:
    """Return the tables' titles in the order in which the site shows them."""
    return dict(sorted(report.titles.items(), key=lambda table: table[0] != "overall"))


def tables_of(report: Report, earlier: Mapping[str, Point]) -> list[Table]:
    """Return the tables in the order of their tabs. Changes of rank count from `earlier`."""
    return [_table(report, key, title, earlier) for key, title in overall_first(report).items()]


def _table(report: Report, key: str, title: str, earlier: Mapping[str, Point]) -> Table:
    ranking = report.ranking(key)
    ranks = {bot: point.tables[key].rank for bot, point in earlier.items() if key in point.tables}
    medals = _medals_by_place(ranking.rows) if report.bracket else _medals(ranking.rows)
    return Table(
        key,
        title,
        {column.key: column for column in columns_of(report, key)},
        list(_lines(ranking.rows, ranks, medals)),
        Axis(ranking.rows),
        list(remarks_on(report, key)),
        list(unranked_bots(ranking.unranked)),
    )


def _lines(
    rows: Sequence[Row], earlier_ranks: Mapping[str, int], medals: Mapping[str, str]
) -> Iterator[Line]:
    for index, row in enumerate(rows):
        # In a table that is younger than the period, "new" on every row would say nothing.
        before = earlier_ranks.get(row.bot) if earlier_ranks else row.rank
        yield Line(
            row,
            opens_group=index > 0 and row.group != rows[index - 1].group,
            medal=medals.get(row.bot),
            climb=None if before is None else before - row.rank,
        )


def _medals(rows: Sequence[Row]) -> dict[str, str]:
    """Return the medals by bot. A baseline takes none, and a provisional bot's is held back."""
    contenders = [row for row in rows if row.boards and not row.baseline]
    by_rank: dict[int, str] = {}
    for row, medal in zip(contenders, _MEDALS, strict=False):
        by_rank.setdefault(row.rank, medal)
    holders = (row for row in contenders if row.rank in by_rank and not row.provisional)
    return {row.bot: by_rank[row.rank] for row in holders}


def _medals_by_place(rows: Sequence[Row]) -> dict[str, str]:
    """Return a knockout's medals. While it is unfinished, its first rows are not the winners."""
    return {row.bot: _MEDALS[row.rank - 1] for row in rows if row.rank <= len(_MEDALS)}


class Cell(NamedTuple):
    percent: int
    shade: str
    title: str


class Labels(NamedTuple):
    long: dict[str, str]
    short: dict[str, str]
    """For the columns, and on a phone for the rows too."""


def heat_map_labels(bots: Sequence[str]) -> Labels:
    return Labels(short_labels(bots, _LONG_LABEL), short_labels(bots, _SHORT_LABEL))


def heat_map(bots: Sequence[str], meetings: HeadToHead) -> dict[str, list[Cell | None]]:
    def cell(bot: str, other: str, met: Meeting | None) -> Cell | None:
        if met is None:
            return None
        title = f"{bot} against {other}: won {met.won}, drew {met.drawn}, lost {met.lost}"
        return Cell(round(100 * met.share), shade(met.share), title)

    return {
        bot: [cell(bot, other, meetings.get(bot, {}).get(other)) for other in bots] for bot in bots
    }


def shade(share: float) -> str:
    """Return the CSS class for a share of boards won."""
    depth = sum(abs(share - 0.5) > edge for edge in _SHADE_EDGES)
    return f"{'ahead' if share > 0.5 else 'behind'}-{depth}" if depth else "level"
