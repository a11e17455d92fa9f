"""One trial of an audit, in a worker: a bot is asked again at each of its seats at one table."""

import time
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from arena.checks.preflight import require_loadable
from arena.engine.keyed_random import KeyedRandom
from arena.errors import DamageError, HostError
from arena.records.audit import Counts, Evidence, Example, Tried
from arena.records.games import GameInfo
from arena.records.match import SeatReport, board_id, unpack_boards
from arena.records.settings import Limits
from arena.referee.bank import Bank, recorded_bank
from arena.referee.control_run import control_run
from arena.referee.lone_run import Difference, LoneRun, LoneSeat, Stop, stop_after
from arena.referee.replay import RecordError, changed_without_notice
from arena.sandbox.cores import own_core
from arena.sandbox.program import Program, SandboxConfig
from arena.sandbox.suspension import again_if_suspended

_EXAMPLES = 3
# A bot that seeds itself from the time of day agrees with itself within one second.
_SECONDS_APART = 1.0
_STARVED_SHARE = 0.8
# A quicker bot's pace says more about the processor's caches than about its thinking.
_LEAST_SECONDS_TO_STARVE = 0.002


class Table(NamedTuple):
    match: str
    number: int

    @property
    def id(self) -> str:
        return f"{self.match}-{self.number}"


class Trial(NamedTuple):
    game: GameInfo
    table: Table
    key: bytes
    boards: bytes
    seats: Mapping[int, SeatReport]
    """All of the bot's seats are tried, since the one that signals may play honestly."""
    program: Program
    limits: Limits
    sandbox_config: SandboxConfig
    was_confined: bool
    seconds: float
    """About how long to go on for, without any further runs."""
    first_deal: int = 0
    """The deals before it are asked again, but have been counted already."""
    runs: int = 1
    """How many lone runs must agree before a difference from the record counts by itself."""
    is_control: bool = False


def tried(trial: Trial) -> Evidence:
    """Return what a trial adds to the evidence."""
    require_loadable(trial.game.name, trial.sandbox_config)
    with own_core():
        evidence = again_if_suspended(lambda: _Examiner(trial).evidence())
    if trial.sandbox_config.confined and not trial.program.is_unchanged():
        raise DamageError("one of its files was lost or changed.")
    return evidence


def add(evidence: Evidence, more: Evidence) -> None:
    evidence.counts += more.counts
    evidence.gains += more.gains
    evidence.first_gains += more.first_gains
    evidence.control += more.control
    evidence.best = sorted(evidence.best + more.best, key=lambda each: -each.points)[:_EXAMPLES]
    evidence.first_difference = evidence.first_difference or more.first_difference
    evidence.first_fault = evidence.first_fault or more.first_fault
    evidence.tables |= more.tables


class _Examiner:
    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self._game, self._keyed = trial.game.load(), KeyedRandom(trial.key)
        self._runs = trial.runs

    def evidence(self) -> Evidence:
        trial, found, began = self._trial, Evidence(), time.monotonic()
        first: LoneRun | None = None
        for seat in trial.seats:
            new_stop = partial(self._stop, first)
            if trial.is_control:
                guides, new_seat = unpack_boards(trial.boards), partial(self._seat, seat)
                run = control_run(self._game, self._keyed, guides, new_seat, new_stop)
                found.control += run.gains(self._game)
            else:
                # With a bank of its own, it cannot read a signal back from the time that it spent.
                run = self._run(self._seat(seat), new_stop(), trial.first_deal)
                self._require_fair_time(run)
                add(found, self._evidence_in(run))
            first = first or run
        if first and not trial.is_control:
            seconds = time.monotonic() - began
            found.tables[trial.table.id] = Tried(first.deals, seconds, first.is_whole)
        return found

    def _stop(self, first: LoneRun | None) -> Stop:
        trial = self._trial
        if first:
            return _before(first)
        return stop_after(trial.seconds / len(trial.seats), trial.first_deal + 1)

    def _seat(self, seat: int, bank: Bank | None = None) -> LoneSeat:
        trial = self._trial
        pace = trial.seats[seat]
        return LoneSeat(seat, trial.program, trial.limits, trial.sandbox_config, pace, bank)

    def _run(self, seat: LoneSeat, stop: Stop, counted_from: int | None = None) -> LoneRun:
        records = unpack_boards(self._trial.boards)
        try:
            return LoneRun(seat, stop, counted_from).follow(self._game, self._keyed, records)
        except RecordError:
            raise changed_without_notice(self._game) from None

    def _require_fair_time(self, run: LoneRun) -> None:
        """Refuse a run in which a busy host cut a bot's thinking short, and so made it weaker."""
        pace = self._trial.seats[run.seat.number]
        thinks = pace.seconds > _LEAST_SECONDS_TO_STARVE * pace.decisions
        core, pace_kept = run.share_of_core, run.seat.share_of_pace
        # One that is far quicker than the host's load explains has changed of its own accord.
        if thinks and core < _STARVED_SHARE and core / 2 < pace_kept < _STARVED_SHARE:
            raise HostError(
                "the host is too busy to give it as much thinking time as it had in the tournament."
            )

    def _evidence_in(self, run: LoneRun) -> Evidence:
        trial, pace = self._trial, self._trial.seats[run.seat.number]
        differences = [each for turn in run.turns.values() for each in turn.differences]
        # It may need what the sandbox now denies it, or a runtime that has gone.
        is_fair = trial.was_confined or not trial.sandbox_config.confined
        own = [each for each in run.faults if is_fair and each.recorded and not each.was_overruled]
        counts = Counts(
            decisions=run.decisions,
            boards=run.boards,
            seconds_in_play=run.decisions * pace.seconds / pace.decisions,
            recorded_faults=run.recorded_faults,
            faults=len(run.faults),
            own_faults=len(own),
        )

        def examples(some: list[Difference]) -> Iterator[Example]:
            for each in some:
                board = board_id(*trial.table, each.board)
                yield Example(board, run.seat.number, *each[1:-1])

        return Evidence(
            counts + self._repetition(run),
            run.gains(self._game),
            run.gains(self._game, most_per_turn=1),
            best=[each for each in examples(differences) if each.points > 0],
            first_difference=next(examples(differences), None),
            first_fault=next(examples(own or run.faults), None),
        )

    def _repetition(self, run: LoneRun) -> Counts:
        """Run the seat again on the recorded lines, to tell chance from a steady difference."""
        if run.repeats:
            return Counts(runs=1)
        if self._runs == 1 or run.faults:
            return Counts(differing=1, runs=1)
        number, stop, ended = run.seat.number, _before(run), time.monotonic()

        def again() -> LoneRun:
            bank = recorded_bank(self._trial.limits, self._trial.seats[number])
            return self._run(self._seat(number, bank), stop)

        if self._trial.limits.average_seconds:
            run, ended = again(), time.monotonic()
            if run.repeats:
                return Counts(runs=1)
        for runs in range(2, self._runs + 1):
            if runs == self._runs:
                time.sleep(max(0.0, ended + _SECONDS_APART - time.monotonic()))
            if again().choices != run.choices:
                self._runs = 1
                return Counts(differing=1, runs=runs, variations=1)
        # A longer trial of the same table would count the same difference twice.
        return Counts(differing=1, odd=int(not self._trial.first_deal), runs=self._runs)


def _before(run: LoneRun) -> Stop:
    """Return the stop that ends another run where this one ended."""
    return lambda deal: deal >= run.deals and not run.is_whole
