"""Who did better on each board, and the sums of that for each bot and opponent.

All standings follow from the sums, to which a match can be added or taken out again. They do
without numpy.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from operator import mul
from statistics import fmean
from typing import NamedTuple, Self

import msgspec
from msgspec.structs import astuple, replace

from arena.records.games import GameInfo
from arena.records.match import MatchResult, Number, Summary, TableResult
from arena.records.settings import HOUSE, Tournament
from arena.records.standings import HeadToHead, Meeting

_POINTS_PER_FAULT = -1e100

Figures = tuple[float, ...]
"""A figure for each rated bot of a match."""

FULL_WEIGHT = 50
"""No pair weighs more than this many observations, or than the pair that has fewest.

So in uneven play a bot is rated against the whole field, and not against those that it met most.
"""

FULL_SAY = 100
"""A game has its full say once the typical bot has this many observations in it."""

FEWEST_BOARDS = 30
FEWEST_MATCHES = 4


class Outcome(NamedTuple):
    """One board's result, over all of its tables."""

    scores: Figures
    played_out: Figures
    """The scores before forfeits."""
    observations: Sequence[Figures]
    """What is compared: the scores, or in rating by points, the points of each deal."""
    faulted: Sequence[bool]


def outcomes_of(result: MatchResult, game: GameInfo) -> list[Outcome]:
    """Return each board's outcome for the match's bots, without the house bots that follow them."""
    rated = [index for index, name in enumerate(result.fixture.bots) if name != HOUSE]
    tables, outcomes = result.tables, []
    scores = before_forfeits = _means(tables, rated)
    if len(game.sides) > 2 and any(any(table.faults) for table in tables):
        before_forfeits = _means([played_out(table, game) for table in tables], rated)
    for board, (real, played) in enumerate(zip(scores, before_forfeits, strict=True)):
        faulted = [{table.seating[s] for s in table.faulted.get(board, ())} for table in tables]
        faults = [sum(bot in bots for bots in faulted) for bot in rated]
        compared = _points(tables, faults, board) if tables[0].points else [real]
        outcomes.append(Outcome(real, played, compared, [*map(bool, faults)]))
    return outcomes


def played_out(table: TableResult, game: GameInfo) -> TableResult:
    """Return a table of more than two sides with the scores that its forfeits replaced."""
    faulted = [seat for side in game.sides if any(table.faults[s] for s in side) for seat in side]

    def board(number: int, scores: Sequence[Number]) -> tuple[Number, ...]:
        """Give the forfeited seats what is missing from the sum, in equal parts."""
        forfeited = [seat for seat in faulted if scores[seat] == game.forfeit_score]
        excess = sum(scores) - table.sums_before_forfeits.get(number, 0)
        return tuple(
            score - excess / len(forfeited) if seat in forfeited else score
            for seat, score in enumerate(scores)
        )

    return replace(table, scores=[board(*each) for each in enumerate(table.scores)])


def _means(tables: Sequence[TableResult], rated: Iterable[int]) -> list[Figures]:
    columns = []
    for bot in rated:
        # One seat stands for its side, so that a larger side does not weigh more.
        places = ((table, table.seating.index(bot)) for table in tables)
        seats = [[scores[seat] for scores in table.scores] for table, seat in places]
        columns.append([sum(scores) / len(scores) for scores in zip(*seats, strict=True)])
    return list(zip(*columns, strict=True))


def _points(tables: Sequence[TableResult], faults: Sequence[int], board: int) -> list[Figures]:
    """Return each bot's points over the tables, for each deal of a board that all of them played.

    A bot that faulted on the board is behind on each deal, and further if at more tables.
    """
    columns: list[list[float]] = []
    for bot, tables_with_faults in enumerate(faults):
        seats = ((table.points[board], table.seating.index(bot)) for table in tables)
        own = [[points[seat] for points in deals] for deals, seat in seats]
        columns.append([*map(sum, zip(*own, strict=False))])
        if tables_with_faults:
            columns[-1] = [tables_with_faults * _POINTS_PER_FAULT] * len(columns[-1])
    if any(faults):
        # Or a bot that was losing could end the board sooner, and lose fewer deals.
        longest = max(len(table.points[board]) for table in tables)
        for column, has_faults in zip(columns, faults, strict=True):
            column += [column[0] if has_faults else 0] * (longest - len(column))
    return list(zip(*columns, strict=True))


class _Sums(msgspec.Struct, array_like=True, gc=False):
    def plus(self, more: Self, sign: int = 1) -> Self:
        both = zip(astuple(self), astuple(more), strict=True)
        return type(self)(*(own + sign * other for own, other in both))


class Counts(_Sums):
    matches: int = 0
    unconfined: int = 0
    void: int = 0
    """The matches that had a disqualified bot, which are in no rated sum."""


class Against(_Sums):
    """A bot's results against one opponent. It wins, draws or loses each observation."""

    matches: int = 0
    boards: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    net_squares: float = 0
    """For each match: wins less losses, squared, over the number of observations."""
    lead: float = 0
    """Its scores less the opponent's, before forfeits."""
    lead_squares: float = 0
    """For each match: that lead, squared, over the number of boards."""


class Own(_Sums):
    """A bot's results in one game. A spread is a sum of squares about each match's mean."""

    matches: int = 0
    boards: int = 0
    won: int = 0
    """It wins an observation if it beats more of its opponents than beat it."""
    drawn: int = 0
    lost: int = 0
    spread: float = 0
    """The spread of its wins less losses on each board, over all deals and opponents."""
    independent_spread: float = 0
    """What that would be if each deal against each opponent were a matter of its own."""
    faults: int = 0
    """The boards on which it had a fault."""
    compared_with_faults: int = 0
    net_with_faults: int = 0
    """On those boards: how often it was compared with an opponent, and its wins less losses."""
    scores: float = 0
    score_squares: float = 0
    score_cubes: float = 0
    score_spread: float = 0
    lead_spread: float = 0
    """The spread of its lead over its table's average, before forfeits."""
    beyond_forfeit: int = 0
    """The boards on which it won or lost more than a forfeit costs."""
    offsets: float = 0
    """The part of its scores that is no lead over rated bots: forfeits, and gains from `house`."""
    decisions: int = 0
    seconds: float = 0
    start_seconds: float = 0


class BotTotals(msgspec.Struct, array_like=True):
    own: Own = msgspec.field(default_factory=Own)
    against: dict[str, Against] = {}
    slowest_seconds: float = 0
    """No match can be taken out of this, which is no sum."""

    def meetings(self) -> dict[str, Meeting]:
        against = sorted(self.against.items(), key=lambda each: each[0])
        return {other: Meeting(met.won, met.drawn, met.lost) for other, met in against}

    def add(self, more: "BotTotals", sign: int = 1) -> None:
        self.own = self.own.plus(more.own, sign)
        for other, met in more.against.items():
            self.against[other] = total = self.against.get(other, Against()).plus(met, sign)
            if not total.matches:
                del self.against[other]
        if sign > 0:
            self.slowest_seconds = max(self.slowest_seconds, more.slowest_seconds)


def unrated_key(game: str) -> str:
    """Return the key of a game's totals from the matches that are not rated."""
    return f"{game} unrated"


class Totals(NamedTuple):
    counts: Counts
    games: Mapping[str, Mapping[str, BotTotals]]
    """By game or its `unrated_key`, and then by bot."""

    def head_to_head(self, game: str) -> HeadToHead:
        return {bot: totals.meetings() for bot, totals in self.in_game(game).items()}

    def in_game(self, game: str) -> Mapping[str, BotTotals]:
        return self.games.get(game, {})


class Tally:
    """Totals being added up, without the matches of the `disqualified` bots."""

    def __init__(self, tournament: Tournament, disqualified: Collection[str] = ()) -> None:
        self._game, self._is_rated = cache(tournament.game), tournament.settings.is_rated
        self._disqualified = frozenset(disqualified)
        self._keeps_void = bool(tournament.settings.seeds)  # A bracket stands as it was played.
        self._counts = Counts()
        self._games: dict[str, dict[str, BotTotals]] = defaultdict(lambda: defaultdict(BotTotals))

    @property
    def totals(self) -> Totals:
        return Totals(self._counts, {game: dict(bots) for game, bots in self._games.items()})

    def add(self, result: MatchResult, summaries: Mapping[str, Summary] | None = None) -> None:
        """Add a match, with the times in its `summaries`."""
        if not self._disqualified.isdisjoint(result.fixture.bots):
            self._counts.void += 1
            if self._keeps_void:
                self._add(result, unrated_key(result.fixture.game), summaries)
            return
        self._counts.matches += 1
        self._counts.unconfined += not result.confined
        game = result.fixture.game
        self._add(result, game if self._is_rated(result.fixture) else unrated_key(game), summaries)

    def _add(self, result: MatchResult, key: str, summaries: Mapping[str, Summary] | None) -> None:
        bots = [bot for bot in result.fixture.bots if bot != HOUSE]
        game = self._game(result.fixture.game)
        outcomes = outcomes_of(result, game)
        for place, bot in enumerate(bots):
            totals = _totals_of(place, bots, outcomes)
            _add_scores(totals.own, place, outcomes, game)
            if summary := (summaries or {}).get(bot):
                totals.own.decisions, totals.own.seconds = summary.decisions, summary.seconds
                totals.own.start_seconds = summary.start_seconds
                totals.slowest_seconds = summary.slowest_seconds
            self._games[key][bot].add(totals)


def _totals_of(place: int, bots: Sequence[str], outcomes: Sequence[Outcome]) -> BotTotals:
    """Return the wins, draws and losses of the bot at this place in a match."""
    boards, observed = len(outcomes), [each for board in outcomes for each in board.observations]
    own, against, nets = Own(1, boards), {}, [0] * len(observed)
    for other, opponent in enumerate(bots):
        if other != place:
            signs = [(each[place] > each[other]) - (each[place] < each[other]) for each in observed]
            nets = [net + sign for net, sign in zip(nets, signs, strict=True)]
            won, drawn, lost = map(signs.count, (1, 0, -1))
            square = (won - lost) ** 2 / len(signs)
            lead = sum(board.played_out[place] - board.played_out[other] for board in outcomes)
            against[opponent] = Against(1, boards, won, drawn, lost, square, lead, lead**2 / boards)
            if boards > 1:
                freedom = (1 - 1 / boards) / (1 - 1 / len(signs))
                own.independent_spread += (won + lost - square) * freedom
    own.won, own.drawn = sum(net > 0 for net in nets), nets.count(0)
    own.lost = len(nets) - own.won - own.drawn
    mean, start = sum(nets) / len(nets), 0
    for board in outcomes:
        deals = len(board.observations)
        net = sum(nets[start : start + deals])
        start += deals
        own.spread += (net - deals * mean) ** 2
        if board.faulted[place]:
            own.faults += 1
            own.compared_with_faults += deals * len(against)
            own.net_with_faults += net
    return BotTotals(own, against)


def _add_scores(own: Own, place: int, outcomes: Sequence[Outcome], game: GameInfo) -> None:
    scores = [board.scores[place] for board in outcomes]
    own.scores, own.score_squares = sum(scores), sum(map(mul, scores, scores))
    own.score_cubes = sum(score**3 for score in scores)
    own.score_spread = own.score_squares - own.scores**2 / len(scores)
    own.beyond_forfeit = sum(abs(score) > -game.forfeit_score for score in scores)
    leads = [each.played_out[place] - fmean(each.played_out) for each in outcomes]
    own.lead_spread = sum(map(mul, leads, leads)) - sum(leads) ** 2 / len(leads)
    own.offsets = own.scores - sum(leads)


def is_provisional(boards: int, matches: int) -> bool:
    """Return whether a version has played too little of a game for its place to mean much."""
    return boards < FEWEST_BOARDS or matches < FEWEST_MATCHES
