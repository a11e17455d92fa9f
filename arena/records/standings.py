"""The rankings as data."""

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
    """None overall, where scores do not add up, and for a bot that has not played yet."""
    interval: tuple[float, float] | None
    small_sample: bool
    faults: int


class Unsettled(msgspec.Struct, frozen=True):
    """Two neighbours in a table whose order may be luck."""

    bots: tuple[str, str]
    more_rounds: int | None
    """About how many would separate them, if the gap is real. None if no number would."""


class Ranking(msgspec.Struct, frozen=True):
    rows: list[Row]
    unsettled: list[Unsettled]


class Meeting(msgspec.Struct):
    """One bot's boards against another, by which scored more."""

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
