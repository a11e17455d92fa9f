"""This module holds the rankings as data."""

import msgspec

from arena.records.settings import Redone


class Row(msgspec.Struct, frozen=True):
    rank: int
    rank_range: tuple[int, int]
    bot: str
    owner: str
    rating: float
    mu: float
    sigma: float
    boards: int
    won: int
    drawn: int
    lost: int
    mean_score: float | None
    """The mean is None overall, where scores do not add up, and before a bot has played."""
    interval: tuple[float, float] | None
    small_sample: bool
    faults: int


class Unsettled(msgspec.Struct, frozen=True):
    """This names two neighbours in a table whose order may be luck."""

    bots: tuple[str, str]
    more_rounds: int | None
    """About this many would separate them if the gap is real. It is None if no number would."""


class Ranking(msgspec.Struct, frozen=True):
    rows: list[Row]
    unsettled: list[Unsettled]


class Meeting(msgspec.Struct):
    """A meeting counts one bot's boards against another, by which scored more."""

    won: int = 0
    drawn: int = 0
    lost: int = 0

    @property
    def share(self) -> float:
        return (self.won + self.drawn / 2) / (self.won + self.drawn + self.lost)


HeadToHead = dict[str, dict[str, Meeting]]


class Standings(msgspec.Struct, frozen=True):
    games: dict[str, Ranking]
    games_by_score: dict[str, Ranking]
    overall: Ranking
    head_to_head: dict[str, HeadToHead]
    matches_played: int
    matches_scheduled: int
    matches_unconfined: int
    computed_at: str
    redone: tuple[Redone, ...] = ()
