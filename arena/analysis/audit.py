"""The audit: whether a bot's recorded choices follow from its messages alone."""

import time
from collections.abc import Iterator
from itertools import chain, islice
from typing import Literal, NamedTuple

from arena.analysis.boards import unavailable_games
from arena.engine.keyed_random import KeyedRandom
from arena.errors import CheckError, InputError
from arena.execution.executor import program_of
from arena.execution.runtime import Runtime
from arena.records.match import MatchResult, board_id
from arena.records.settings import Entry
from arena.referee.bank import recorded_bank
from arena.referee.lone_run import Difference, LoneRun, run_alone
from arena.referee.replay import RecordError, changed_without_notice
from arena.referee.seat import Seat
from arena.sandbox.cores import own_core
from arena.sandbox.program import Program
from arena.sandbox.suspension import again_if_suspended
from arena.store.results import Results

USUAL_TABLES = 4
# By default a slow bot gets no further table of a game once its sample has thought this long.
_ENOUGH_SECONDS = 10
_RUNS = 2
_RUNS_BEFORE_SUSPECTING = 6

# A bot that seeds itself from the time of day agrees with itself within one second.
_SECONDS_APART = 1.0

Verdict = Literal["repeats", "varies", "suspect"]


class Place(NamedTuple):
    """One seat at one stored table."""

    match: MatchResult
    table: int
    seat: int


class Audited(NamedTuple):
    entry: Entry
    verdict: Verdict
    tables: int
    decisions: int
    evidence: tuple[Place, Difference] | None
    """For a suspect, the first choice that differs from the record."""

    @property
    def board(self) -> str | None:
        if self.evidence is None:
            return None
        place, difference = self.evidence
        return board_id(place.match.fixture.id, place.table, difference.board)


def audit_bot(entry: Entry, results: Results, runtime: Runtime, tables: int | None) -> Audited:
    """Run a bot alone on its recorded lines, and return whether it makes the same choices.

    `tables` is how many to try per game. With None, that depends on how slow the bot is.
    """
    try:
        program = program_of(entry, results.tournament, runtime)
    except (InputError, CheckError) as error:  # The exit status is that of `run` for such a bot.
        raise InputError(f"{entry.name}: {error}", error.hint) from None

    def run(place: Place) -> LoneRun:
        return again_if_suspended(lambda: _run_at(place, program, results, runtime))

    tried, decisions = set(), 0
    differing: tuple[Place, LoneRun] | None = None
    has_varied = False
    for place in _sample(entry, results, tables):
        first = run(place)
        tried.add((place.match.fixture.id, place.table))
        decisions += len(first.choices)
        if has_varied := any(run(place) != first for _ in range(_RUNS - 1)):
            break
        if first.first_difference and not differing:
            differing = place, first
    if differing and not has_varied:
        place, first = differing
        time.sleep(_SECONDS_APART)
        has_varied = any(run(place) != first for _ in range(_RUNS_BEFORE_SUSPECTING - _RUNS))
        if not has_varied:
            assert first.first_difference is not None
            return Audited(entry, "suspect", len(tried), decisions, (place, first.first_difference))
    return Audited(entry, "varies" if has_varied else "repeats", len(tried), decisions, None)


def _run_at(place: Place, program: Program, results: Results, runtime: Runtime) -> LoneRun:
    fixture = place.match.fixture
    limits = results.tournament.settings.limits
    bank = recorded_bank(limits, results.seats(fixture.id, place.table)[place.seat])
    seat = Seat(place.seat, program, limits, runtime.sandbox_config, set(), bank)
    records = results.boards(fixture.id, place.table)
    game = results.tournament.game(fixture.game).load()
    try:
        with own_core():
            return run_alone(game, results.match_random(fixture.id), records, seat)
    except RecordError:
        raise changed_without_notice(game) from None


def _sample(entry: Entry, results: Results, tables: int | None) -> Iterator[Place]:
    """Yield all of the bot's seats at each table, since the one that signals may play honestly."""
    unavailable = unavailable_games(results.tournament)
    for game in (each for each in results.tournament.settings.games if each not in unavailable):
        seconds = 0.0
        for places, thought in islice(_tables_of(entry, game, results), tables or USUAL_TABLES):
            yield from places
            if (seconds := seconds + thought) > _ENOUGH_SECONDS and tables is None:
                break


def _tables_of(entry: Entry, game: str, results: Results) -> Iterator[tuple[list[Place], float]]:
    """Yield the tables at which the bot made a choice, with the seconds that it took there.

    The order comes from the secret, so no bot can foresee it, and takes each seating in turn.
    """
    keyed = KeyedRandom(results.tournament.secret).derive("audit", entry.name)
    matches = [
        match
        for match in results.counting(game)
        if (entry.name, entry.version)
        in zip(match.fixture.bots, match.fixture.versions, strict=True)
    ]
    seatings = range(len(matches[0].tables) if matches else 0)
    by_seating = (
        [
            (match, table)
            for match in sorted(matches, key=lambda m: keyed.derive(m.fixture.id, table).key)
        ]
        for table in keyed.shuffled(seatings, game)
    )
    for match, table in chain.from_iterable(zip(*by_seating, strict=True)):
        with results.skipping_damage():
            results.boards(match.fixture.id, table)
            reports = results.seats(match.fixture.id, table)
            seats = [
                seat
                for seat, bot in enumerate(match.tables[table].seating)
                if match.fixture.bots[bot] == entry.name and reports[seat].decisions
            ]
            if seats:
                seconds = sum(reports[seat].seconds for seat in seats)
                yield [Place(match, table, seat) for seat in seats], seconds
