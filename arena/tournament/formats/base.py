"""The interface of a format, with the defaults of one whose schedule is known before play."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from arena.errors import ArenaError, Warn
from arena.execution.executor import Executor
from arena.execution.runtime import Runtime
from arena.rating.totals import Totals
from arena.records.export import Header, ListedMatch
from arena.records.match import MatchResult
from arena.records.settings import Fixture, Settings, Tournament
from arena.records.standings import Judging, Standings
from arena.referee.replay import RecordError
from arena.store.results import Results
from arena.text import quoted
from arena.tournament.order import Dispatcher, fair_order
from arena.tournament.pace import Pace
from arena.tournament.schedule import Rounds, fixture_among
from arena.tournament.sharing import Shares

# Standings are stored for readers this often at most, and take at most a fiftieth of the time.
_STANDINGS_SECONDS = 5
_STANDINGS_SHARE = 50


@dataclass
class RunState:
    """What a run shares with its format."""

    results: Results
    runtime: Runtime
    executor: Executor
    pace: Pace
    warn: Warn
    clock: Callable[[], float] = time.monotonic
    again: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The stored matches to play again, each with the bots for whose faults."""
    shares: Shares | None = None
    """Only a run with a budget has them."""

    def __post_init__(self) -> None:
        self.database = self.runtime.database
        self.stored = self.results.played_ids()
        """The ids of the stored matches, whether or not they count."""

    def is_wanted(self, fixture: Fixture) -> bool:
        if fixture.id in self.stored and not self.results.readable_match(fixture):
            self.again.setdefault(fixture.id, ())
        return fixture.id not in self.stored or fixture.id in self.again


class Checked(NamedTuple):
    """What a format has found of an export's schedule."""

    whole_rounds: int
    """The count of rounds before the first that lacks a match."""
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()


class Format:
    """The rule that chooses a tournament's matches and says when it is over.

    The class answers what follows from the settings. An instance draws one schedule, and then
    plays it or checks an export against it.
    """

    keys: Collection[str] = ("rounds", "settle", "margin", "baselines")
    """Those that it takes of the file's keys which only some formats do."""
    needs_every_game = False
    """Whether a bot that plays only some of the games is left out."""
    pairings = Rounds
    """Who meets whom in a round, unless that follows from the results."""
    is_open_ended = False
    """Whether the schedule grows during play, and so is no part of the plan's hash."""
    has_stages = False
    """Whether each round is drawn from the results of those before."""
    has_gauntlet = False
    """Whether a bot's own matches against a baseline say if it beats it, and not the ratings."""
    is_live = False
    """Whether a server plays it, while bots come and go, with no end."""
    label = ""
    """A word for it in the list of tournaments."""
    notice = ""
    """What its rankings say first, until it is closed."""
    until = "until it is decided"
    who_plays_later = ""
    """With `until`, what a forecast says of the rounds that are not yet drawn."""

    def __init__(
        self, tournament: Tournament, secret_hash: str | None = None, with_ids: bool = True
    ) -> None:
        """A check of an export may know only the secret's hash. It and a forecast need no ids."""
        self.tournament, self.with_ids = tournament, with_ids
        self.secret_hash = secret_hash or tournament.secret_hash
        self.schedule: list[Fixture] = []
        self.needs_standings = False
        """Whether it must have new standings before it can choose well."""

    # What follows from the settings

    @classmethod
    def entered(cls, tournament: Tournament, newcomers: Collection[str]) -> Settings:
        """Return the settings with what follows from the entries.

        The `newcomers` are the versions that entrants have sent since play began.
        """
        return tournament.settings

    @classmethod
    def stops_by_clock(cls, settings: Settings) -> bool:
        """Return whether the tournament is whole even if some scheduled matches are unplayed."""
        return settings.timed

    @classmethod
    def continued(cls, settings: Settings, earlier: Settings) -> Settings:
        """Return a run's settings with what it keeps from the last run."""
        return settings

    @classmethod
    def under_current_rules(cls, settings: Settings) -> Settings:
        """Return the settings with this release's version of the rule that draws the rounds."""
        return settings

    @classmethod
    def as_hashed(cls, settings: Settings) -> Settings:
        """Return the settings without those that change during play."""
        return settings

    @classmethod
    def judging(cls, settings: Settings) -> Judging:
        return Judging()

    @classmethod
    def judged(cls, standings: Standings, tournament: Tournament, totals: Totals) -> Standings:
        """Return the rated standings with what the format adds to them."""
        return standings

    # The schedule

    def draw(self, earlier: Results | None) -> list[Fixture]:
        """Return the schedule, as far as it is known given the stored matches."""
        played, planned = (earlier.played_fixtures(), earlier.schedule()) if earlier else ((), [])
        return self.pairings(self.tournament, played, planned, with_ids=self.with_ids).schedule()

    def fixture(self, game: str, round_number: int, bots: Sequence[str]) -> Fixture:
        """Return the match of these bots. The house takes any spare sides."""
        return fixture_among(self.tournament, game, round_number, bots)

    def in_every_match(self) -> Collection[str]:
        """Return the bots of which each match has one, if there are such."""
        return self.tournament.settings.baselines if self.pairings.is_gauntlet else ()

    def plays_beyond(self, missing: Sequence[Fixture], has_budget: bool) -> bool:
        """Return whether a run may play matches that are not on the schedule yet."""
        return False

    # Play

    def begin(self, run: RunState, schedule: Sequence[Fixture]) -> None:
        self.run, self.tournament, self.schedule = run, run.results.tournament, list(schedule)
        self.waiting = {
            each for each in schedule if each.id not in run.stored or each.id in run.again
        }
        self._dispatcher = Dispatcher(self.seconds_of, lambda: run.executor.workers)
        self.expect_others()

    @property
    def is_over(self) -> bool:
        return not self.waiting

    def expected(self) -> Iterator[Sequence[Fixture]]:
        """Yield whole rounds of the matches that will probably count, stored or not."""
        unfinished = {fixture.round for fixture in self.waiting}
        yield [fixture for fixture in self.schedule if fixture.round in unfinished]

    def expect_others(self) -> None:
        """Line up the matches afresh, once `expected` gives others than it did."""
        order = chain.from_iterable(map(fair_order, self.expected()))
        self._dispatcher.fill(order, self.is_wanted)

    def is_wanted(self, fixture: Fixture) -> bool:
        return self.run.is_wanted(fixture)

    def boards_of(self, fixture: Fixture) -> int:
        return self.tournament.settings.boards[fixture.game]

    def boards_to_play(self, fixture: Fixture) -> int:
        """Return `boards_of`, or under a budget fewer, if the match has a slow bot."""
        run, usual = self.run, self.boards_of(fixture)
        if fixture.id in run.again and (earlier := run.results.readable_match(fixture)):
            return len(earlier.tables[0].scores)
        return run.shares.boards(fixture, usual) if run.shares else usual

    def seconds_of(self, fixture: Fixture) -> float:
        return self.run.pace.seconds_of(fixture, self.boards_to_play(fixture))

    def next_fixture(self) -> Fixture | None:
        return next(self._dispatcher, None)

    def note_result(self, fixture: Fixture) -> None:
        """Note a match, and extend the stored schedule, in the transaction that stores it."""
        self._dispatcher.note_end(fixture)
        self.waiting.discard(fixture)

    def give_back(self, fixture: Fixture) -> None:
        """Line up a match again, now that one of its bots has turned out to be slow."""
        self._dispatcher.note_end(fixture)
        self.expect_others()

    def takes_failure(self, fixture: Fixture, cause: ArenaError) -> bool:
        """Deal with a match that the host failed, or return False to have it played again."""
        return False

    def meanwhile(self) -> None:
        """Act on the time that has passed. It is called several times a second."""

    def seconds_between_standings(self, cost: float) -> float:
        return max(_STANDINGS_SECONDS, cost * (_STANDINGS_SHARE - 1))

    def note_standings(self, standings: Standings) -> None:
        """Learn from standings that hold every stored match."""

    # Words for the terminal

    def aim(self) -> str:
        """Return what ends the play, if a count of matches does not, as in "to settle 3 places"."""
        return ""

    def progress(self) -> str:
        return ""

    def hint_for_more_play(self) -> str:
        return "raise `rounds`, or add --for or --restart"

    # The check of an export

    def most_rounds(self) -> int:
        return self.tournament.settings.rounds

    def may_have(self, fixture: Fixture, boards: int) -> bool:
        """Return whether a match can have had this many boards. A budget cuts a slow bot's."""
        usual = self.tournament.settings.boards[fixture.game]
        return boards == usual or (self.tournament.settings.timed and 0 < boards < usual)

    def has_round(self, fixture: Fixture) -> bool:
        return 0 <= fixture.round < self.most_rounds()

    def is_seated(self, fixture: Fixture, entered: Collection[str]) -> bool:
        """Return whether a match's bots could meet, of those that have `entered` its game."""
        rated = [bot for bot in fixture.bots if bot in entered]
        size = min(len(self.tournament.game(fixture.game).sides), len(entered))
        return rated == sorted(rated) and len(rated) == size and not fixture.gauntlet

    def check(self, header: Header, results: Callable[[], Sequence[MatchResult]]) -> Checked:
        """Raise `RecordError` unless the header lists the matches that the format calls for.

        `results` referees the boards, so a check that needs only the header comes before it.
        """
        due = dict.fromkeys(map(place_of, self.draw(None)))
        listed = {place_of(match) for match in header.matches}
        if extra := [match.id for match in header.matches if place_of(match) not in due]:
            raise RecordError(f"its plan does not call for the match {quoted(extra[0])}")
        missing = [place for place in due if place not in listed]
        if header.scheduled != len(due):
            raise lacking(missing[0]) if missing else RecordError("it schedules too many matches")
        return Checked(min((number for _, number, _ in missing), default=self.most_rounds()))


Place = tuple[str, int, tuple[str, ...]]


def place_of(match: Fixture | ListedMatch) -> Place:
    """Return what identifies a match without its id, which takes the secret."""
    return match.game, match.round, match.bots


def lacking(place: Place) -> RecordError:
    game, number, bots = place
    return RecordError(f"round {number} lacks the match of {', '.join(bots)} in {game}")
