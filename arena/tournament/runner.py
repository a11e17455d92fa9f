"""This module plays what the plan lacks on any executor, and stores each match as it ends."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain

from arena.errors import InputError, Warn
from arena.execution.executor import Executor
from arena.execution.runtime import Runtime
from arena.records.match import MatchRecord, MatchResult
from arena.records.settings import Fixture
from arena.records.standings import Standings
from arena.sandbox.program import Program
from arena.store.results import Results
from arena.store.tournaments import Tournaments
from arena.text import quoted
from arena.tournament.agenda import Agenda, FixedAgenda, SettlingAgenda, TimedAgenda
from arena.tournament.budget import Budget, fitted_to, least_seconds, shortfall
from arena.tournament.dispatch import Dispatcher
from arena.tournament.entries import keep_terms
from arena.tournament.file import TournamentFile
from arena.tournament.order import fair_order
from arena.tournament.pace import Pace
from arena.tournament.pilot import time_the_bots
from arena.tournament.plan import Plan, plan_of
from arena.tournament.specs import spec_of
from arena.tournament.standings import StandingsKeeper
from arena.tournament.steps import Steps


class Run:
    def __init__(
        self,
        runtime: Runtime,
        executor: Executor,
        results: Results,
        programs: dict[str, Program],
        plan: Plan,
        pace: Pace,
        budget: Budget | None,
    ) -> None:
        self.executor, self.results, self.plan, self.budget = executor, results, plan, budget
        self.steps = plan.steps
        self._database = runtime.database
        self._spec = partial(spec_of, plan.tournament, programs, executor.sandbox_config)
        self.pace = pace
        self._keeper = StandingsKeeper(results, runtime.database)
        self._stored = results.played_ids()
        self._again = dict(plan.again)

    def play(self) -> Generator[MatchResult, None, None]:
        """Yield each match once it is stored."""
        plan, results = self.plan, self.results
        if self.steps and self._again:
            yield from self._play_again()
        if self.steps:
            yield from self._play(SettlingAgenda(self.steps, results))
        elif plan.plays_on:
            tournaments = Tournaments(self._database)
            yield from self._play(TimedAgenda(plan, results, tournaments, self._stored))
        else:
            yield from self._play(FixedAgenda(plan.schedule, plan.missing))

    def standings(self) -> Standings:
        return self._keeper.current()

    def latest_standings(self) -> Standings | None:
        """Return the standings that were last stored during play, which costs nothing."""
        return self._keeper.latest

    def least_seconds(self) -> float:
        """Return how long a run needs to give a match to each bot that still has none."""
        return least_seconds(self.pace, self.plan.schedule, self._stored, self.executor.workers)

    def _play_again(self) -> Iterator[MatchResult]:
        """Replace stored matches of `settle`, whose new results can change every later round."""
        again = [fixture for fixture in self.plan.missing if fixture.id in self._again]
        try:
            yield from self._play(FixedAgenda(again, again))
        finally:
            self.steps = Steps.stored(self.results.tournament, self.results)
            with self._database.writing():
                self.results.replace_schedule(self.steps.schedule)

    def _play(self, agenda: Agenda) -> Iterator[MatchResult]:
        def is_wanted(fixture: Fixture) -> bool:
            if fixture.id in self._stored and not self.results.readable_match(fixture):
                self._again.setdefault(fixture.id, ())
            return fixture.id not in self._stored or fixture.id in self._again

        def order() -> Iterable[Fixture]:
            return chain.from_iterable(map(fair_order, agenda.expected()))

        dispatcher = Dispatcher(self.pace.seconds_of, lambda: self.executor.workers)
        # The workers can run out of matches just before a round's end calls for others.
        has_played = True
        while has_played and not agenda.is_over and self._seconds_left() != 0:
            has_played = False
            dispatcher.fill(order(), is_wanted)
            specs = map(self._spec, dispatcher)
            with closing(self.executor.play(specs, self._seconds_left)) as records:
                for record in records:
                    has_played = True
                    self.pace.add(record)
                    dispatcher.note_end(record.result.fixture)
                    if self._store(record, agenda):
                        dispatcher.fill(order(), is_wanted)
                    yield record.result
                    if agenda.is_over:
                        return
                    self._keeper.note_match()

    def _store(self, record: MatchRecord, agenda: Agenda) -> bool:
        """Store a match, and return whether other matches are now expected."""
        fixture = record.result.fixture
        with self._database.writing():
            if fixture.id in self._again:
                self.results.set_aside(fixture.id, self._again.pop(fixture.id))
            self.results.add(record)
            self._stored.add(fixture.id)
            return agenda.note(fixture)

    def _seconds_left(self) -> float | None:
        return self.budget and self._keeper.seconds_to_play(self.budget)


@contextmanager
def begin_run(
    file: TournamentFile,
    runtime: Runtime,
    executor: Executor,
    restart: bool,
    redo: Sequence[str],
    warn: Warn,
    budget: Budget | None = None,
) -> Iterator[Run]:
    """Plan a run and build its bots. The stored tournament changes only if nothing is refused."""
    tournaments = Tournaments(runtime.database)
    with runtime.home.sole_run(file.name):
        plan = plan_of(file, runtime, restart, redo, warn, has_budget=budget is not None)
        try:
            programs = executor.prepare(plan.bots_to_play(), plan.tournament)
        except InputError as error:
            raise error.about(f"{file.label}: bots") from None
        pace = Pace.stored(plan.tournament, runtime.database)
        if budget:
            if plan.to_size or shortfall(budget, plan, pace, executor.workers):
                specs = partial(spec_of, plan.tournament, programs, executor.sandbox_config)
                time_the_bots(pace, specs, executor, budget)
            plan = fitted_to(budget, plan, pace, executor.workers, warn)
            if too_short := shortfall(budget, plan, pace, executor.workers):
                raise InputError(too_short)
        with runtime.database.writing():
            if restart and file.name in tournaments.names():
                name = tournaments.set_aside(file.name)
                warn(f"the earlier results are kept as the tournament {quoted(name)}.")
            results = tournaments.save(plan.tournament, file.location, plan.schedule)
            keep_terms(file, runtime.database)
        yield Run(runtime, executor, results, programs, plan, pace, budget)
