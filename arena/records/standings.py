"""The rankings as data."""

from typing import Literal, NamedTuple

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
    """The mean is None overall, where scores do not add up."""
    interval: tuple[float, float] | None
    small_sample: bool
    faults: int
    """The boards on which it had a fault, at any table."""
    group: int = 0
    """Groups are numbered from 1 down the table. No bot is clearly ahead of another in its own."""
    baseline: bool = False
    beats: tuple[str, ...] = ()
    """The baselines that it clearly beats."""
    provisional: bool = False
    """On a ladder, this version has played too little for its place to mean much."""
    rating_interval: tuple[float, float] | None = None
    """A table that was closed before schema 8 has none."""


class Unsettled(msgspec.Struct, frozen=True):
    """Two neighbours in a table whose order may be luck."""

    bots: tuple[str, str]
    more_rounds: int | None
    """About this many would separate them if the gap is real. It is None if that is too many."""


class Unranked(msgspec.Struct, frozen=True):
    bot: str
    owner: str
    reason: str


class Ranking(msgspec.Struct, frozen=True):
    rows: list[Row]
    unsettled: list[Unsettled]
    unranked: list[Unranked] = []
    ahead: list[bytes] = []
    """Each row has a bit for each row that it is clearly ahead of."""
    times_the_play: float | None = None
    """About this many times the play would separate most pairs, if the gaps are real."""
    undecided: dict[str, tuple[str, ...]] = {}
    """For each bot, the baselines of which its gauntlet has yet to show whether it beats them."""

    def is_clearly_ahead(self, upper: int, lower: int) -> bool:
        """Compare the rows at two places, counted from 0."""
        if not self.ahead:  # It was closed before schema 8.
            return self.rows[upper].rank_range[1] < self.rows[lower].rank_range[0]
        return bool(self.ahead[upper][lower // 8] >> lower % 8 & 1)

    @property
    def share_in_doubt(self) -> float:
        """Return the share of the pairs of bots that are not separated."""
        others = sum(row.rank_range[1] - row.rank_range[0] for row in self.rows)
        return others / max(len(self.rows) * (len(self.rows) - 1), 1)


class Place(msgspec.Struct, frozen=True):
    """A place's holder is clearly ahead of each bot below it that is not named here."""

    bot: str
    even: list[str]
    """The bots that are shown to be within the margin of it."""
    open: list[str]
    """The bots that could still be ahead of it."""


class Settlement(msgspec.Struct, frozen=True):
    settled: bool
    margin: float
    places: list[Place]


class MoveTime(msgspec.Struct, frozen=True):
    mean_seconds: float
    slowest_seconds: float


class Meeting(msgspec.Struct):
    """One bot's observations against another, by which did better."""

    won: int = 0
    drawn: int = 0
    lost: int = 0

    @property
    def share(self) -> float:
        return (self.won + self.drawn / 2) / (self.won + self.drawn + self.lost)


HeadToHead = dict[str, dict[str, Meeting]]


class Tie(msgspec.Struct, frozen=True):
    """Two bots' meeting in a knockout, over all of its games."""

    bots: tuple[str | None, str | None]
    """From the top of the bracket down. None is a bye, or a bot that is not known yet."""
    winner: str | None = None
    by: Literal["boards", "further boards", "seed", "bye"] | None = None
    """It is None until the tie is over."""
    games: dict[str, Meeting] = {}
    """The first bot's results so far."""
    share: float | None = None
    """The first bot's share of the wins, in which each game counts the same."""

    @property
    def loser(self) -> str | None:
        return next((bot for bot in self.bots if self.by and bot != self.winner), None)


class Stage(msgspec.Struct, frozen=True):
    title: str
    ties: list[Tie]


class Bracket(msgspec.Struct, frozen=True):
    seeds: tuple[str, ...]
    stages: list[Stage]
    """The last is the final. The winners of ties 2n and 2n + 1 meet in tie n of the next stage."""
    third_place: Tie | None
    """The losers of the semi-finals meet in it. There is none with fewer than four bots."""

    def in_order(self) -> list[Stage]:
        """Return the stages as they are shown, with third place before the final."""
        third = [Stage("Third place", [self.third_place])] if self.third_place else []
        return [*self.stages[:-1], *third, self.stages[-1]]


class Judging(NamedTuple):
    """How a format has its results rated."""

    has_even_rounds: bool = False
    """Whether all bots play alike, so that play can be counted in rounds."""
    ends_mid_round: bool = False
    """Whether a part of a round is a whole result, and not an unfinished one."""
    places_to_settle: int = 0
    """If play stops once these are clear, a lead has to meet a stricter standard."""
    has_newcomers: bool = False
    """Whether bots enter during play. They wait for a link to the rest, and start provisional."""


class Standings(msgspec.Struct, frozen=True):
    games: dict[str, Ranking]
    games_by_score: dict[str, Ranking]
    overall: Ranking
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
    """By game or `overall`, and then by bot. An export holds none."""
    disqualified: tuple[Disqualified, ...] = ()
    """The bots that have no rows, and whose matches count for nobody."""
    matches_void: int = 0
    """So many stored matches had one of those bots. No other count here includes them."""
    has_newcomers: bool = msgspec.field(default=False, name="is_ladder")
    """Whether bots enter during play, so that rows can be provisional."""
    half_widths: dict[str, dict[str, float]] = {}
    """On a ladder, each bot's share of wins is known to within this much, by game and bot."""
    even_rounds: float = 0
    """So many rounds have been played. It is 0 where some bots play more than others by design."""
    says: dict[str, float] = {}
    """How much each game counts in the overall table, from 0 to 1."""
    bracket: Bracket | None = None
    """In a knockout, the overall table has the places that follow from this."""

    @property
    def observation(self) -> str:
        """Return the word for what is won, drawn or lost."""
        return "deal" if self.rate_by == "points" else "board"

    @property
    def settled_bots(self) -> tuple[str, ...]:
        """Return the holders of the places in order, or none unless they are settled."""
        found = self.settlement
        return tuple(place.bot for place in found.places) if found and found.settled else ()
