"""This module holds a bot's standing at one time, as its page plots it."""

from datetime import datetime

import msgspec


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
    """The version has been rated without a break from this time."""
    version: str
    tables: dict[str, Standing]
    """These are by game or `overall`."""
