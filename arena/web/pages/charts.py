"""The axis of the leaderboard's bars, and the shades and labels of the heat map."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from arena.records.standings import HeadToHead, Meeting, Row
from arena.reports.labels import short_labels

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
