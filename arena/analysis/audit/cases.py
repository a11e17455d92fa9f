"""The audit of one bot in one game: its tables, and the trial that comes next."""

import math
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from arena.analysis.audit.trials import Table, Trial
from arena.analysis.audit.verdicts import Standard, finding_in, is_enough, needs_control, suspicion
from arena.engine.keyed_random import KeyedRandom
from arena.records.audit import BotAudit, Evidence, Finding
from arena.records.match import SeatReport
from arena.records.settings import Entry, Fixture
from arena.sandbox.program import Program, SandboxConfig
from arena.store.results import Results
from arena.tournament.seatings import tables_per_match

# Most trials are short, to sample many tables. Every fourth is longer, and every sixteenth longer
# still, so that no part of a long table is safe.
_SHORT_SECONDS, _EVERY, _TIMES_LONGER = 4, 4, 8
# A table is always asked from its start, so to go on with one pays only if that goes much further.
_TIMES_FURTHER, _LEAST_TIMES_FURTHER = 4, 1.5
# A trial takes longer than it is told to: it starts processes, and may run a seat again.
_CAUTION, _CAUTION_FOR_MORE_RUNS = 1.3, 3


class Time(NamedTuple):
    """Seconds."""

    share: float
    """What one case can fairly take of the time that is left."""
    left: float


class Case:
    def __init__(
        self,
        results: Results,
        entry: Entry,
        audit: BotAudit,
        game: str,
        matches: Sequence[Fixture],
        most_tables: int | None,
    ) -> None:
        """With `most_tables`, that many are tried whole, and no others."""
        self.entry, self.game = entry, game
        self.evidence = audit.games.setdefault(game, Evidence())
        self._results, self.matches, self._most_tables = results, matches, most_tables
        self._unusable: set[Table] = set()
        self._controls = 0
        tournament = results.tournament
        self._sides = sides = tournament.game(game).sides
        seats = len(matches) * tables_per_match(sides) * min(map(len, sides))
        self.standard = Standard.among(
            len(tournament.entries), len(tournament.settings.games), seats
        )

    @property
    def finding(self) -> Finding:
        return finding_in(self.game, self.evidence, self.standard)

    @property
    def suspicion(self) -> float:
        return suspicion(self.evidence)

    @property
    def has_tables(self) -> bool:
        return any(self._unfinished())

    @property
    def is_finished(self) -> bool:
        """Return whether it has had its usual share, or all that there is."""
        return is_enough(self.evidence) or not (
            self.has_tables or needs_control(self.evidence, self.standard, has_tables=False)
        )

    def next_trial(
        self, program: Program, config: SandboxConfig, busy: Container[str], time: Time
    ) -> Trial | None:
        """Return a trial in none of the `busy` matches, if any is left that fits the time."""
        evidence, results, runs = self.evidence, self._results, self.standard.runs(self.evidence)
        tables = [*self._unfinished(self._most_tables)]
        is_control = needs_control(evidence, self.standard, bool(tables))
        longest = time.left / (_CAUTION_FOR_MORE_RUNS if is_control or runs > 1 else _CAUTION)
        for table in self._for_control() if is_control else tables:
            if table.match in busy:
                continue
            earlier = None if is_control else evidence.tables.get(table.id)
            wanted = _TIMES_FURTHER * earlier.seconds if earlier else self._length(is_control)
            least = _LEAST_TIMES_FURTHER * earlier.seconds if earlier else 0
            if least > longest:
                continue
            self._unusable.add(table)
            with results.skipping_damage():
                match = results.match(table.match)
                assert match is not None
                seating = match.tables[table.number].seating
                own = [match.fixture.bots[bot] == self.entry.name for bot in seating]
                if seats := _with_choices(results.seats(*table), own):
                    trial = Trial(
                        game=results.tournament.game(self.game),
                        table=table,
                        key=results.match_random(table.match).key,
                        boards=results.packed_boards(*table),
                        seats=seats,
                        program=program,
                        limits=results.tournament.settings.limits,
                        sandbox_config=config,
                        was_confined=match.confined,
                        seconds=min(wanted, max(time.share, least), longest),
                        first_deal=earlier.deals if earlier else 0,
                        runs=runs,
                        is_control=is_control,
                    )
                    self._unusable.remove(table)
                    self._controls += is_control
                    return trial
        return None

    @cached_property
    def _tables(self) -> list[Table]:
        """Return its tables in an order that no bot can foresee, with each match's turn in turn."""
        keyed = KeyedRandom(self._results.tournament.secret).derive("audit", self.entry.name)
        matches = sorted((each.id for each in self.matches), key=keyed.number)
        seatings = keyed.shuffled(range(tables_per_match(self._sides)), self.game)
        return [
            Table(match, seatings[(place + turn) % len(seatings)])
            for turn in range(len(seatings))
            for place, match in enumerate(matches)
        ]

    def _usable(self) -> list[Table]:
        return [each for each in self._tables if each not in self._unusable]

    def _unfinished(self, most: int | None = None) -> Iterator[Table]:
        """Yield the tables that have not been tried, and then those that were tried in part."""
        tables, tried = self._usable()[:most], self.evidence.tables
        yield from (each for each in tables if each.id not in tried)
        yield from (each for each in tables if each.id in tried and not tried[each.id].is_whole)

    def _for_control(self) -> list[Table]:
        tables = self._usable()
        start = self._controls % max(len(tables), 1)
        return tables[start:] + tables[:start]

    def _length(self, is_control: bool) -> float:
        if is_control:
            return _SHORT_SECONDS
        if self._most_tables:
            return math.inf
        number, seconds = len(self.evidence.tables) + 1, _SHORT_SECONDS
        while number % _EVERY == 0:
            number, seconds = number // _EVERY, seconds * _TIMES_LONGER
        return seconds


def _with_choices(reports: Sequence[SeatReport], own: Sequence[bool]) -> dict[int, SeatReport]:
    return {seat: each for seat, each in enumerate(reports) if own[seat] and each.decisions}
