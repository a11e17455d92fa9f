"""This module stores each bot's standing over time, which outlasts its versions."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from msgspec.json import Decoder, encode

from arena.records.history import Point, Standing
from arena.store.damage import UNREADABLE
from arena.store.database import Database

# Points lie further apart as a version ages: by a quarter of its age, up to this.
_WIDEST_GAP = timedelta(hours=6)
_GAPS_PER_AGE = 4

_point = Decoder(Point).decode


class History:
    def __init__(self, database: Database, tournament: int) -> None:
        self._execute = database.execute
        self._tournament = tournament

    def of(self, bot: str) -> list[Point]:
        """Return a bot's points, the earliest first. A version's last point has its results."""
        return [point for _, point in self._latest(bot, -1)][::-1]

    def add(self, bot: str, version: str, at: datetime, tables: dict[str, Standing]) -> None:
        """Add a point, in place of the last if that is close to the one before it."""
        latest = list(self._latest(bot, 2))
        since, replaced = at, None
        if latest and (last := latest[0][1]).version == version:
            if last.tables == tables:
                return
            since = last.since
            if len(latest) == 2 and (before := latest[1][1]).version == version:
                gap = min((last.at - since) / _GAPS_PER_AGE, _WIDEST_GAP)
                replaced = latest[0][0] if last.at - before.at <= gap else None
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
