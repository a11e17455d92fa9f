"""This module holds the rankings as data."""

import msgspec

from arena.records.settings import Disqualified, Redone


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
    group: int = 0
    """Groups are numbered from 1 down the table. No bot clearly beats another of its group."""
    baseline: bool = False
    beats: tuple[str, ...] = ()
    """It clearly beats these baselines."""
    provisional: bool = False
    """On a ladder, this version has played too little for its place to mean much."""
    rating_interval: tuple[float, float] | None = None
    """A table that was closed before schema 8 has none."""


class Unsettled(msgspec.Struct, frozen=True):
    """This names two neighbours in a table whose order may be luck."""

    bots: tuple[str, str]
    more_rounds: int | None
    """About this many would separate them if the gap is real. It is None if no number would."""


class Unranked(msgspec.Struct, frozen=True):
    bot: str
    owner: str
    reason: str


class Ranking(msgspec.Struct, frozen=True):
    rows: list[Row]
    unsettled: list[Unsettled]
    unranked: list[Unranked] = []


class Place(msgspec.Struct, frozen=True):
    """A place's holder is clearly ahead of each bot below it that is not named here."""

    bot: str
    even: list[str]
    """These are shown to be within the margin of it."""
    open: list[str]
    """These could still be ahead of it."""


class Settlement(msgspec.Struct, frozen=True):
    settled: bool
    margin: float
    places: list[Place]


class MoveTime(msgspec.Struct, frozen=True):
    mean_seconds: float
    slowest_seconds: float


class Meeting(msgspec.Struct):
    """A meeting counts one bot's observations against another, by which did better."""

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
    rate_by: str = "score"
    timed_rounds: float | None = None
    """If the clock decides how many rounds there are, this many have been played."""
    settlement: Settlement | None = None
    move_times: dict[str, dict[str, MoveTime]] = {}
    """These are by game or `overall`, and then by bot. An export holds none."""
    disqualified: tuple[Disqualified, ...] = ()
    """These bots have no rows, and their matches count for nobody."""
    matches_void: int = 0
    """So many stored matches had one of those bots. No other count here includes them."""
    is_ladder: bool = False
    half_widths: dict[str, dict[str, float]] = {}
    """On a ladder, each bot's share of wins is known to within this much, by game and bot."""

    @property
    def observation(self) -> str:
        """Return the word for what is won, drawn or lost."""
        return "deal" if self.rate_by == "points" else "board"

    @property
    def settled_bots(self) -> tuple[str, ...]:
        """Return the holders of the places in order, or none unless they are settled."""
        found = self.settlement
        return tuple(place.bot for place in found.places) if found and found.settled else ()
