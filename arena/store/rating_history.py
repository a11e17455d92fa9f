"""Each bot's standing over time, which outlasts its versions."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from msgspec.json import Decoder, encode

from arena.records.names import Names
from arena.records.rank_history import Point, Standing
from arena.store.damage import UNREADABLE
from arena.store.database import Database

# Points lie further apart as a version ages: by a quarter of its age, up to this.
_WIDEST_GAP = timedelta(hours=6)
_GAPS_PER_AGE = 4

# A point's JSON opens with `["` and its time in UTC, so SQLite can compare times without decoding.
_EACH_BOTS_POINT_AT = """
    SELECT bot, (
        SELECT point FROM history
        WHERE tournament = :tournament AND bot = bots.bot AND substr(point, 3, 19) <= :moment
        ORDER BY id DESC LIMIT 1
    ) FROM (SELECT DISTINCT bot FROM history WHERE tournament = :tournament) AS bots
"""

_point = Decoder(Point).decode


class History:
    def __init__(self, database: Database, tournament: int, names: Names) -> None:
        self._execute = database.execute
        self._tournament = tournament
        self._names = names

    def of(self, bot: str) -> list[Point]:
        """Return a bot's points, the earliest first. A version's last point has its results."""
        return [point for _, point in self._latest(self._names.back().bot(bot), -1)][::-1]

    def at(self, moment: datetime) -> dict[str, Point]:
        """Return the point that held at this moment, for each bot that had one by then."""
        stamp = f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%S}".encode()
        rows = self._execute(_EACH_BOTS_POINT_AT, {"tournament": self._tournament, "moment": stamp})
        points = {}
        for bot, content in rows.fetchall():
            if content is not None:
                with suppress(*UNREADABLE):
                    points[self._names.bot(bot)] = _point(content)
        return points

    def add(self, bot: str, version: str, at: datetime, tables: dict[str, Standing]) -> None:
        """Add a point, in place of the last if that says little. With no `tables`, lines end."""
        latest = list(self._latest(bot, 2))
        if not latest and not tables:
            return
        at = at.astimezone(UTC)
        since, replaced = at, None
        if latest and (last := latest[0][1]).version == version:
            if last.tables == tables:
                return
            since = last.since
            if len(latest) == 2 and _is_in_passing(last, latest[1][1], at, tables):
                replaced = latest[0][0]
        self._execute(
            "INSERT OR REPLACE INTO history VALUES (?, ?, ?, ?)",
            (replaced, self._tournament, bot, encode(Point(at, since, version, tables))),
        )

    def _latest(self, bot: str, limit: int) -> Iterator[tuple[int, Point]]:
        rows = self._execute(
            "SELECT id, point FROM history WHERE tournament = ? AND bot = ? "
            "ORDER BY id DESC LIMIT ?",
            (self._tournament, bot, limit),
        )
        for number, content in rows.fetchall():
            with suppress(*UNREADABLE):  # The plot does without a damaged point.
                yield number, _point(content)


def _is_in_passing(last: Point, before: Point, at: datetime, tables: dict[str, Standing]) -> bool:
    """Return whether the last point is close to both neighbours, and starts or ends no line."""
    gap = min((last.at - last.since) / _GAPS_PER_AGE, _WIDEST_GAP)
    return (
        before.version == last.version
        and before.tables.keys() == last.tables.keys() == tables.keys()
        and max(last.at - before.at, at - last.at) <= gap
    )
