"""A run: a format's matches played on any executor, and each stored as it ends."""

import math
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager

from msgspec.structs import replace

from arena.errors import ArenaError, InputError, OverrunError, Warn
from arena.execution.executor import Executor
from arena.execution.loop import MatchSource, play
from arena.execution.runtime import Runtime
from arena.records.match import MatchRecord, MatchResult, MatchSpec
from arena.records.names import Names
from arena.records.settings import Fixture
from arena.records.standings import Standings
from arena.store.roster import Roster
from arena.store.tournaments import Tournaments
from arena.text import about, quoted
from arena.tournament.budget import Budget, fitted_to, shortfall
from arena.tournament.entries import keep_terms
from arena.tournament.file import TournamentFile
from arena.tournament.formats.base import Format, RunState
from arena.tournament.formats.round_robin import RoundRobin
from arena.tournament.keeper import StandingsKeeper
from arena.tournament.pace import Pace
from arena.tournament.plan import Plan, plan_of
from arena.tournament.schedule import spec_of
from arena.tournament.sharing import Shares
from arena.tournament.timing import time_the_bots

_SECONDS_TO_STOP = 0.5
# The cost of the standings grows with the pairs that have met, and not with their matches.
_CAUTION = 2


class Run(MatchSource):
    def __init__(
        self,
        its_format: Format,
        state: RunState,
        schedule: Sequence[Fixture] = (),
        budget: Budget | None = None,
    ) -> None:
        self.format, self.state, self.budget = its_format, state, budget
        self.latest_standings: Standings | None = None
        """The standings that were last stored during play."""
        self._keeper = StandingsKeeper(state.runtime.home, state.clock)
        self._has_unrated_matches = False
        its_format.begin(self.state, schedule)

    def play(self) -> Generator[MatchResult | None, None, None]:
        """Yield each match once it is stored, and None several times a second between."""
        if self.format.has_stages and self.state.again:
            yield from self._replace_matches()
        yield from self._play()

    def standings(self) -> Standings:
        return self._keeper.current(self.state.results, self.state.database)

    def seconds_left(self) -> float:
        """Return how long play can go on, if the bots are to be ranked by the budget's end."""
        if self.format.is_over:
            return 0
        left = self.budget.left() if self.budget else math.inf
        return left - _SECONDS_TO_STOP - _CAUTION * self._keeper.cost

    def next_match(self) -> MatchSpec | None:
        fixture = self.format.next_fixture()
        # Or play would end only because the format could not tell what is worth playing.
        while not fixture and self.format.needs_standings and not self.state.executor.is_busy:
            self._renew_standings()
            fixture = self.format.next_fixture()
        if not fixture:
            return None
        state, boards = self.state, self.format.boards_to_play(fixture)
        spec = spec_of(state.results.tournament, state.executor.sandbox_config, fixture)
        patience = state.shares.patience(fixture, boards) if state.shares else math.inf
        return replace(spec, boards=boards, most_seconds=patience)

    def take(self, record: MatchRecord) -> None:
        state, fixture = self.state, record.result.fixture
        state.pace.add(record)
        if state.shares:
            state.shares.note_pace(fixture.game)
        with state.database.writing():
            if fixture.id in state.again:
                state.results.set_aside(fixture.id, state.again.pop(fixture.id))
            state.results.add(record)
            state.stored.add(fixture.id)
            self.format.note_result(fixture)
        self._has_unrated_matches = True

    def takes_failure(self, fixture: Fixture, cause: ArenaError) -> bool:
        if not (isinstance(cause, OverrunError) and self.state.shares):
            return self.format.takes_failure(fixture, cause)
        self.state.pace.add_overrun(fixture.game, cause)
        self.state.shares.note_pace(fixture.game)
        self.format.give_back(fixture)
        return True

    def meanwhile(self) -> None:
        state, keeper = self.state, self._keeper
        self.format.meanwhile()
        pause = self.format.seconds_between_standings(keeper.cost) if state.executor.is_busy else 0
        is_due = self._has_unrated_matches and state.clock() >= keeper.renewed_at + pause
        if is_due or self.format.needs_standings:
            self._renew_standings()

    def _renew_standings(self) -> None:
        self.latest_standings = self._keeper.renew(self.state.results, self.state.database)
        self._has_unrated_matches = False
        self.format.note_standings(self.latest_standings)

    def _play(self) -> Iterator[MatchResult | None]:
        with closing(play(self, self.state.executor)) as records:
            yield from (record.result if record else None for record in records)

    def _replace_matches(self) -> Iterator[MatchResult | None]:
        """Play stored matches again before any other, since they can change every later round."""
        state, staged = self.state, self.format
        self.format = RoundRobin(staged.tournament)
        self.format.begin(state, [each for each in staged.schedule if each.id in state.again])
        try:
            yield from self._play()
        finally:
            self.format = type(staged)(staged.tournament)
            schedule = self.format.draw(state.results)
            with state.database.writing():
                state.results.replace_schedule(schedule)
            self.format.begin(state, schedule)


@contextmanager
def begin_run(
    file: TournamentFile,
    runtime: Runtime,
    executor: Executor,
    warn: Warn,
    restart: bool = False,
    redo: Sequence[str] = (),
    budget: Budget | None = None,
    clock: Callable[[], float] = time.monotonic,
) -> Iterator[tuple[Plan, Run]]:
    """Plan a run and build its bots. The stored tournament changes only if nothing is refused."""
    tournaments, roster = Tournaments(runtime.database), Roster(runtime.database)
    with runtime.home.sole_run(file.name):
        names = roster.names()
        plan = plan_of(file, runtime, restart, redo, warn, has_budget=budget is not None)
        with about(f"{file.label}: bots"):
            if unplayable := executor.build(plan.bots_to_play(), plan.tournament):
                bot, cause = unplayable
                bot = Names(plan.tournament.pins.renamed).bot(bot)
                raise InputError(f"{bot}: {cause}", cause.hint)
        pace = Pace.stored(plan.tournament, runtime.database)
        if budget:
            if plan.to_size or pace.unknown() or shortfall(budget, plan, pace, executor.workers):
                time_the_bots(pace, executor, budget)
            plan = fitted_to(budget, plan, pace, executor.workers, warn)
            if too_short := shortfall(budget, plan, pace, executor.workers):
                raise InputError(too_short)
        with runtime.database.writing():
            if not names <= roster.names():
                raise InputError("a team was renamed or removed as this run began. Run it again.")
            if restart and file.name in tournaments.names():
                name = tournaments.set_aside(file.name)
                warn(f"the earlier results are kept as the tournament {quoted(name)}.")
            results = tournaments.save(plan.tournament, file.location, plan.schedule)
            keep_terms(file, runtime.database)
        state = RunState(results, runtime, executor, pace, warn, clock, dict(plan.again))
        if budget:
            played = (each for each in plan.schedule if each.id in state.stored)
            exempt = plan.format.in_every_match()
            state.shares = Shares(pace, budget.seconds, budget.left, played, exempt)
        yield plan, Run(plan.format, state, plan.schedule, budget)
