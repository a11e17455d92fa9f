"""A whole audit: the time shared out among the bots, and each verdict stored as it changes."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from arena.analysis.audit.cases import Case, Time
from arena.analysis.audit.pairs import audit_of_pairs
from arena.analysis.audit.trials import Trial, add, tried
from arena.analysis.audit.verdicts import worst_of
from arena.analysis.boards import unavailable_games
from arena.errors import ArenaError, HostError
from arena.execution.executor import program_of
from arena.execution.loop import MAX_TRIES
from arena.execution.pool import Pool
from arena.execution.runtime import Runtime
from arena.records.audit import BotAudit, Evidence, Finding
from arena.records.settings import Entry, Fixture
from arena.sandbox.host import require_room_for_workers
from arena.sandbox.program import Program
from arena.store.results import Results
from arena.tournament.keeper import current_standings

_LOOK_SECONDS = 0.25
_SHORTEST_TRIAL_SECONDS = 0.5
_LEAST_SECONDS_LEFT = 0.2
_SHARE_FOR_PAIRS = 0.5


class Scope(NamedTuple):
    workers: int
    seconds: float = math.inf
    goes_on: bool = False
    """Whether to spend all of the `seconds`, even once every bot has had its usual share."""
    tables: int | None = None
    """If given, this many of each bot's tables are tried whole in each game, and no others."""
    restarts: bool = False


class _Job(NamedTuple):
    case: Case
    trial: Trial | None
    """None if the bot is being built."""
    began: float


class Auditor:
    def __init__(
        self, results: Results, runtime: Runtime, entries: Sequence[Entry], scope: Scope
    ) -> None:
        self._end = time.monotonic() + scope.seconds
        self._results, self._runtime, self._scope = results, runtime, scope
        self.audits = {
            entry: BotAudit(entry.name, entry.version)
            if scope.restarts
            else results.audits.of(entry)
            for entry in entries
        }
        self.errors: dict[Entry, ArenaError] = {}
        """Why the audit gave up on each of these bots."""
        self._unavailable = unavailable_games(results.tournament)
        self.cases = {entry: list(cases) for entry, cases in self._opened()}
        self._programs: dict[Entry, Program] = {}
        self._failures: Counter[Entry] = Counter()
        ranks = {row.bot: row.rank for row in current_standings(results).overall.rows}
        in_order = sorted(entries, key=lambda entry: ranks.get(entry.name, math.inf))
        self._weights = {entry: place**-0.5 for place, entry in enumerate(in_order, 1)}
        self._finished: set[Case] = set()
        self._suspicion: dict[Case, float] = {}

    def run(self, on_progress: Callable[[], object]) -> None:
        """Audit until the time or the work runs out. Nothing that has ended is lost to Ctrl-C."""
        require_room_for_workers(self._scope.workers)
        self._judge(*self.audits)
        pool = Pool[_Job, Evidence | Program](self._scope.workers, self._runtime.home.log)
        with closing(pool):
            self._start_jobs(pool)
            deadline = time.monotonic() + _SHARE_FOR_PAIRS * self._left()
            pairs = audit_of_pairs(self._results, self._runtime.home, deadline)
            with self._runtime.database.writing():
                self._results.audits.store(pairs)
            while pool.in_hand and self._left() > 0:
                if ended := pool.next_to_end(min(self._left(), _LOOK_SECONDS)):
                    self._take(*ended)
                self._start_jobs(pool)
                on_progress()

    def _left(self) -> float:
        return self._end - time.monotonic()

    def _opened(self) -> Iterator[tuple[Entry, Iterator[Case]]]:
        results, played = self._results, self._results.played_ids()
        matches: dict[tuple[str, str], dict[str, list[Fixture]]]
        matches = defaultdict(lambda: defaultdict(list))
        for fixture in results.schedule():
            if fixture.id in played and fixture.game not in self._unavailable:
                for bot in set(zip(fixture.bots, fixture.versions, strict=True)):
                    matches[bot][fixture.game].append(fixture)
        for entry, audit in self.audits.items():
            games = matches[entry.name, entry.version].items()
            yield entry, (Case(results, entry, audit, *each, self._scope.tables) for each in games)

    def _start_jobs(self, pool: Pool[_Job, Evidence | Program]) -> None:
        while pool.has_room and self._left() > _LEAST_SECONDS_LEFT:
            if not (job := self._next_job(pool.in_hand)):
                return
            tournament, bot_store = self._results.tournament, self._runtime.bot_store
            build = partial(program_of, job.case.entry, tournament, bot_store)
            pool.start(job, partial(tried, job.trial) if job.trial else build)

    def _next_job(self, in_hand: Sequence[_Job]) -> _Job | None:
        # Two processes with the same cards could signal, so a match has one trial at a time.
        busy = {job.trial.table.match for job in in_hand if job.trial}
        building = {job.case.entry for job in in_hand if not job.trial}
        started = Counter(job.case for job in in_hand)
        waiting = [
            case
            for entry, cases in self.cases.items()
            if entry not in self.errors and self.audits[entry].finding.verdict != "suspect"
            for case in cases
            if case not in self._finished or self._scope.goes_on or self._scope.tables
        ]
        weights = {case: self._weights[case.entry] + self._suspicion[case] for case in waiting}

        def order(case: Case) -> tuple[bool, int, float]:
            spent = case.evidence.seconds + _SHORTEST_TRIAL_SECONDS
            return case in self._finished, started[case], spent / weights[case]

        for case in sorted((each for each in waiting if each.entry not in building), key=order):
            if not (program := self._programs.get(case.entry)):
                return _Job(case, None, time.monotonic())
            share = self._left() * self._scope.workers * weights[case] / sum(weights.values())
            allowed = Time(max(share, _SHORTEST_TRIAL_SECONDS), self._left())
            if trial := case.next_trial(program, self._runtime.sandbox_config, busy, allowed):
                return _Job(case, trial, time.monotonic())
            if case not in self._finished and case.is_finished:  # Its last tables had no choice.
                self._judge(case.entry)
        return None

    def _take(self, job: _Job, outcome: Evidence | Program | ArenaError) -> None:
        entry = job.case.entry
        if isinstance(outcome, Program):
            self._programs[entry] = outcome
            return
        if self.audits[entry].finding.verdict == "suspect":
            return
        if isinstance(outcome, ArenaError):
            self._failures[entry] += 1
            if not isinstance(outcome, HostError) or self._failures[entry] >= MAX_TRIES:
                self.errors[entry] = outcome
        else:
            self._failures[entry] = 0
            add(job.case.evidence, outcome)
            job.case.evidence.seconds += time.monotonic() - job.began
        self._judge(entry)

    def _judge(self, *entries: Entry) -> None:
        for entry in entries:
            self._reach_verdict(entry)
        with self._runtime.database.writing():
            for entry in entries:
                self._results.audits.store(self.audits[entry])

    def _reach_verdict(self, entry: Entry) -> None:
        audit, cases = self.audits[entry], self.cases[entry]
        self._finished = self._finished.difference(cases) | {c for c in cases if c.is_finished}
        self._suspicion |= {case: case.suspicion for case in cases}
        if audit.finding.verdict == "suspect":  # Only a restart takes that back.
            return
        left_out = (self._unavailable.get(game) for game in entry.games)
        cause = self.errors.get(entry) or next(filter(None, left_out), "")
        audit.obstacle = str(cause).partition("\n")[0]
        audit.is_finished = self._finished.issuperset(cases) and not cause
        audit.finding = worst_of((c.finding, c.evidence) for c in cases) if cases else Finding()
        if audit.finding.verdict == "suspect":
            audit.is_finished = True
        elif audit.finding.verdict == "unaudited" and audit.is_finished:
            audit.finding = Finding("repeats")  # It made no choice at all.
