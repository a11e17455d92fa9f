"""This module plots a bot's rank over time, and lists how each of its versions did."""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from arena.records.history import Point, Standing

LISTED_VERSIONS = 50
_MOST_STEPS = 400
_MOST_TICKS = 5
# These are percentages of the plot's width.
_MARGIN = 2
_LABEL_WIDTH = 8


class Version(NamedTuple):
    number: int
    version: str
    submitted_at: str | None
    last: Point | None
    """This is the last point at which it was rated here."""


class Mark(NamedTuple):
    """A mark is where a version was first ranked."""

    x: float
    y: float
    number: int
    point: Point
    has_label: bool


class Plot(NamedTuple):
    """Places in a plot are percentages, with the first rank at the top."""

    table: str
    path: str
    ticks: list[tuple[int, float]]
    marks: list[Mark]
    start: datetime
    end: datetime
    first: Standing
    last: Standing


class Past(NamedTuple):
    plots: list[Plot]
    versions: list[Version]
    """The latest comes first."""


def past_of(points: Sequence[Point], submitted: Sequence[tuple[str, str]], now: datetime) -> Past:
    """Return a bot's past, given each version with its time of submission, the earliest first."""
    listed: list[tuple[str, str | None]] = [*submitted]
    known = {version for version, _ in submitted}
    listed += dict.fromkeys((each.version, None) for each in points if each.version not in known)

    def number_of(point: Point) -> int:
        """A version that was submitted twice has two numbers, of which the time decides."""
        own = [(n, at) for n, (each, at) in enumerate(listed, start=1) if each == point.version]
        sent = [n for n, at in own if at and datetime.fromisoformat(at) <= point.at]
        return sent[-1] if sent else own[0][0]

    numbered = [(number_of(point), point) for point in points]
    last = dict(numbered)
    versions = [Version(n, *each, last.get(n)) for n, each in enumerate(listed, start=1)]
    tables = dict.fromkeys(table for point in points for table in point.tables)
    shown = ["overall"] if "overall" in tables else tables
    plots = [_plot(t, [each for each in numbered if t in each[1].tables], now) for t in shown]
    return Past(plots, versions[::-1][:LISTED_VERSIONS])


def _plot(table: str, numbered: Sequence[tuple[int, Point]], now: datetime) -> Plot:
    points = [point for _, point in numbered]
    start, end = points[0].at, max(now, points[-1].at)
    seconds = max((end - start).total_seconds(), 1)
    lowest = max(2, *(point.tables[table].bots for point in points))

    def height(rank: int) -> float:
        return round(100 * (rank - 1) / (lowest - 1), 1)

    steps: dict[int, tuple[float, float]] = {}
    marks: list[Mark] = []
    for number, point in numbered:
        share = (point.at - start).total_seconds() / seconds
        x, y = round(_MARGIN + share * (100 - 2 * _MARGIN), 2), height(point.tables[table].rank)
        steps[round(share * _MOST_STEPS)] = x, y
        if not marks or marks[-1].number != number:
            marks.append(Mark(x, y, number, point, has_label=False))
    marks, labelled = marks[-LISTED_VERSIONS:], math.inf
    for index in reversed(range(len(marks))):  # Where labels would overlap, the later one wins.
        if labelled - marks[index].x >= _LABEL_WIDTH:
            marks[index], labelled = marks[index]._replace(has_label=True), marks[index].x
    path = f"M{_MARGIN} {height(points[0].tables[table].rank)}"
    path += "".join(f"H{x}V{y}" for x, y in steps.values()) + f"H{100 - _MARGIN}"
    gap = math.ceil((lowest - 1) / (_MOST_TICKS - 1))
    ticks = [(rank, height(rank)) for rank in range(1, lowest + 1, gap)]
    return Plot(
        table, path, ticks, marks, start, end, points[0].tables[table], points[-1].tables[table]
    )
