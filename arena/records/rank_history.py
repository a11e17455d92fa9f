"""A bot's standing at one time, as its page plots it."""

from datetime import datetime

import msgspec

from arena.records.standings import Standings


class Standing(msgspec.Struct, frozen=True, array_like=True):
    rank: int
    bots: int
    rating: float
    boards: int
    won: int
    drawn: int
    lost: int
    faults: int
    provisional: bool


class Point(msgspec.Struct, frozen=True, array_like=True):
    at: datetime
    since: datetime
    """The time from which the version has been rated without a break."""
    version: str
    tables: dict[str, Standing]
    """Its standing by game or `overall`, in each table in which it had a rank."""


def standings_by_bot(standings: Standings) -> dict[str, dict[str, Standing]]:
    """Return the `tables` of a point for each bot that has a rank."""
    by_bot: dict[str, dict[str, Standing]] = {}
    for key, ranking in {**standings.games, "overall": standings.overall}.items():
        for row in ranking.rows:
            if row.boards:
                by_bot.setdefault(row.bot, {})[key] = Standing(
                    rank=row.rank,
                    bots=len(ranking.rows),
                    rating=round(row.rating, 2),
                    boards=row.boards,
                    won=row.won,
                    drawn=row.drawn,
                    lost=row.lost,
                    faults=row.faults,
                    provisional=row.provisional,
                )
    return by_bot
