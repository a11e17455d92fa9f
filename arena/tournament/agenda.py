"""This module says what a run has still to play, and extends the stored schedule as it goes."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Protocol

from arena.records.settings import Fixture
from arena.store.results import Results
from arena.store.tournaments import Tournaments
from arena.tournament.plan import Plan
from arena.tournament.schedule import Rounds, most_timed_rounds
from arena.tournament.steps import Steps


class Agenda(Protocol):
    @property
    def is_over(self) -> bool: ...

    def expected(self) -> Iterator[Sequence[Fixture]]:
        """Yield whole rounds of the matches that will probably count, stored or not."""

    def note(self, fixture: Fixture) -> bool:
        """Note a match as it is stored, and return whether `expected` now gives others."""


class FixedAgenda:
    def __init__(self, schedule: Sequence[Fixture], missing: Iterable[Fixture]) -> None:
        self._schedule = list(schedule)
        self._waiting = set(missing)

    @property
    def is_over(self) -> bool:
        return not self._waiting

    def expected(self) -> Iterator[Sequence[Fixture]]:
        unfinished = {fixture.round for fixture in self._waiting}
        yield [fixture for fixture in self._schedule if fixture.round in unfinished]

    def note(self, fixture: Fixture) -> bool:
        self._waiting.discard(fixture)
        return False


class TimedAgenda(FixedAgenda):
    """A further round joins the schedule with the first of its matches to end."""

    def __init__(
        self, plan: Plan, results: Results, tournaments: Tournaments, stored: Container[str]
    ) -> None:
        super().__init__(plan.schedule, plan.missing)
        self._results, self._tournaments, self._stored = results, tournaments, stored
        self._rounds = Rounds(plan.tournament, results.played_fixtures())
        self._most_rounds = most_timed_rounds(plan.tournament)

    @property
    def is_over(self) -> bool:
        return super().is_over and self._begun >= self._most_rounds

    @property
    def _begun(self) -> int:
        return self._results.tournament.settings.rounds

    def expected(self) -> Iterator[Sequence[Fixture]]:
        later = range(self._begun, self._most_rounds)
        yield from super().expected()
        yield from map(self._rounds.fixtures, later)

    def note(self, fixture: Fixture) -> bool:
        while fixture.round >= self._begun:
            fixtures = self._rounds.fixtures(self._begun)
            self._results.extend_schedule(fixtures, len(self._schedule))
            self._schedule += fixtures
            self._waiting.update(each for each in fixtures if each.id not in self._stored)
            self._tournaments.set_rounds(self._results, self._begun + 1)
        return super().note(fixture)


class SettlingAgenda:
    """So that no worker waits for a round to end, later rounds begin with the present contenders.

    Such a match counts only if the schedule comes to hold it.
    """

    def __init__(self, steps: Steps, results: Results) -> None:
        self._steps, self._results = steps, results

    @property
    def is_over(self) -> bool:
        return self._steps.is_over

    def expected(self) -> Iterator[Sequence[Fixture]]:
        return self._steps.expected()

    def note(self, fixture: Fixture) -> bool:
        steps = self._steps
        scheduled, contenders, number = len(steps.schedule), steps.contenders, steps.round
        steps.advance(self._results.readable_match)
        self._results.extend_schedule(steps.schedule[scheduled:], scheduled)
        return steps.round > number and steps.contenders != contenders
