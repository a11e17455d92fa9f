"""This module plays what the plan lacks on any executor, and stores each match as it ends."""

import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from arena.errors import InputError, Warn
from arena.execution.executor import Executor
from arena.execution.runtime import Runtime
from arena.records.match import MatchResult, MatchSpec
from arena.records.settings import Fixture
from arena.records.standings import Standings
from arena.sandbox.program import Program
from arena.store.results import Results
from arena.store.tournaments import Tournaments
from arena.text import quoted
from arena.tournament.file import TournamentFile
from arena.tournament.plan import Plan, plan_of
from arena.tournament.schedule import match_random
from arena.tournament.seatings import seatings_of
from arena.tournament.standings import computed_standings
from arena.tournament.workload import playing_order

# Standings are stored for readers this often at most, and take at most a fiftieth of the time.
_REFRESH_SECONDS = 5
_REFRESH_SHARE = 50


class Run(NamedTuple):
    runtime: Runtime
    executor: Executor
    results: Results
    programs: dict[str, Program]
    plan: Plan

    def play(self) -> Generator[MatchResult, None, None]:
        """Yield each match once it is stored."""
        workers = self.executor.workers
        order = playing_order(self.plan.missing, self.results.tournament, workers)
        next_refresh = 0.0
        with closing(self.executor.play(map(self._spec, order))) as records:
            for record in records:
                match = record.result.fixture.id
                with self.runtime.database.writing():
                    if match in self.plan.again:
                        self.results.set_aside(match, self.plan.again[match])
                    self.results.add(record)
                yield record.result
                if (started := time.monotonic()) >= next_refresh:
                    self.standings()
                    cost = time.monotonic() - started
                    next_refresh = started + max(_REFRESH_SECONDS, cost * _REFRESH_SHARE)

    def standings(self) -> Standings:
        standings, are_current = self.results.stored_standings()
        if standings is None or not are_current:
            standings = computed_standings(self.results)
            self.results.store_standings(standings)
        return standings

    def _spec(self, fixture: Fixture) -> MatchSpec:
        tournament = self.results.tournament
        keyed, game = match_random(tournament, fixture), tournament.game(fixture.game)
        return MatchSpec(
            fixture=fixture,
            game=game,
            programs=tuple(self.programs[each] for each in fixture.versions if self.programs),
            seatings=seatings_of(game.sides, keyed),
            boards=tournament.settings.boards[fixture.game],
            key=keyed.key,
            limits=tournament.settings.limits,
            sandbox_config=self.executor.sandbox_config,
        )


@contextmanager
def begin_run(
    file: TournamentFile,
    runtime: Runtime,
    executor: Executor,
    restart: bool,
    redo: Sequence[str],
    warn: Warn,
) -> Iterator[Run]:
    """Plan a run and build its bots. The stored tournament changes only if nothing is refused."""
    tournaments = Tournaments(runtime.database)
    with runtime.home.sole_run(file.name):
        plan = plan_of(file, runtime, restart, redo, warn)
        try:
            programs = executor.prepare(plan.bots_to_play(), plan.tournament)
        except InputError as error:
            raise InputError(error.about(f"{file.label}: bots")) from None
        with runtime.database.writing():
            if restart and file.name in tournaments.names():
                name = tournaments.set_aside(file.name)
                warn(f"the earlier results are kept as the tournament {quoted(name)}.")
            results = tournaments.save(plan.tournament, file.location, plan.schedule)
        yield Run(runtime, executor, results, programs, plan)
