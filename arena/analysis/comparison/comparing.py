"""Playing a comparison's boards until its verdict, and storing them."""

import heapq
import math
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import count
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from arena.analysis.comparison.breakdown import Breakdown, Part
from arena.analysis.comparison.duel import A, B, Divergence, Duel, Measure, duel_seatings
from arena.analysis.unlisted import unlisted_tournament
from arena.bots.bot_ref import twin_names
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.engine.scale import scale_of
from arena.errors import Warn
from arena.execution.executor import LocalExecutor
from arena.execution.loop import MatchSource, records_of
from arena.execution.runtime import Runtime
from arena.rating.sequential import FixedTest, SequentialTest, Verdict
from arena.records.games import GameInfo
from arena.records.match import (
    MatchRecord,
    MatchSpec,
    Summary,
    board_id,
    unpack_boards,
)
from arena.records.settings import HOUSE, Entry, Fixture, Limits
from arena.sandbox.program import Program
from arena.store.tournaments import Tournaments, comparison_name
from arena.submission.lookup import ready_bot, ready_house_bot
from arena.text import printable
from arena.tournament.schedule import new_secret

Seated = tuple[Entry, Program]

MAX_BOARDS = 10_000_000
_BUDGET_IN_MATCHES = 100
_COSTLIEST = 5
_MARGINS_PER_TYPICAL_DIFFERENCE = 10


class Question(NamedTuple):
    game: Game
    by: Measure
    seed: int
    max_boards: int
    margin: float
    limits: Limits
    is_exact: bool = False
    """Whether all of `max_boards` are played, whatever the verdict on the way."""
    seconds: float = math.inf
    """A comparison with a time starts with short matches, so that a slow bot ends some."""
    kept_matches: int = 100
    """How many matches are stored for `logs` and `review`. A later one is stored only if listed."""
    stored_as: str = ""
    """The name for its stored matches, if it is not to be listed among the comparisons."""

    @property
    def house_boards(self) -> float:
        """Return the boards that a house bot may have to play. With a time, speed comes first."""
        return 2 * self.max_boards if self.seconds == math.inf else math.inf


class Costly(NamedTuple):
    cost: float
    id: str
    """The board's id at the table where the loser made the diverging choice."""
    seat: int
    deal: int
    """The deal in which it lost most points, or had its fault."""
    points: float
    """The points that it lost in that deal."""
    divergence: Divergence | None
    loser_faulted: bool


class Answer(NamedTuple):
    names: tuple[str, str]
    verdict: Verdict
    boards: int
    difference: float
    interval: tuple[float, float]
    faults: tuple[int, int]
    trailing: int
    """A or B, even if the order is not settled."""
    costliest: list[Costly]
    parts: list[Part]
    summaries: tuple[Summary, Summary]
    """Each bot's totals over the matches of the counted boards."""
    stored_as: str


class _Played(NamedTuple):
    difference: float
    match: MatchRecord
    number: int
    duel: Duel

    def size(self) -> tuple[float, float]:
        """Return a key that sorts by the difference, and by points among boards that tie."""
        return abs(self.difference), math.copysign(1, self.difference) * sum(
            self.duel.leads_by_deal()
        )


class _WithinTime(MatchSource):
    def __init__(self, specs: Iterable[MatchSpec], seconds: float) -> None:
        super().__init__(specs)
        self._end = time.monotonic() + seconds

    def seconds_left(self) -> float:
        return self._end - time.monotonic()


def default_margin(game: Game, by: Measure) -> float:
    return scale_of(game).margin or _typical(game, by) / _MARGINS_PER_TYPICAL_DIFFERENCE


def default_max_boards(game: Game) -> int:
    return _BUDGET_IN_MATCHES * game.default_boards


def compare(
    question: Question,
    bots: Sequence[Seated],
    runtime: Runtime,
    workers: int,
    warn: Warn,
    on_board: Callable[[SequentialTest], None] = lambda test: None,
) -> Answer | None:
    """Play A against B, and return None if the time allowed no board."""
    game, seated = question.game, [*bots]
    if len(game.sides) > 2:
        seated.append(ready_house_bot(game, question.house_boards, question.limits, runtime, warn))
    entries = tuple(entry for entry, _ in seated)
    kind = FixedTest if question.is_exact else SequentialTest
    test = kind(_typical(game, question.by), question.margin)
    store, summaries = _MatchStore(question, entries, runtime), (Summary(), Summary())
    faults, breakdown = [0, 0], Breakdown()
    worst: list[list[tuple[tuple[float, float], _Played]]] = [[], []]
    executor = LocalExecutor(runtime, workers)
    executor.programs = {entry.version: program for entry, program in seated}
    specs = _specs(question, entries, runtime)
    matches = records_of(_WithinTime(specs, question.seconds), executor)
    with closing(matches):
        for played in _boards_in_order(question, matches):
            if played.number == 0:
                for entry, summary in zip(entries, summaries, strict=False):
                    summary.add(played.match.summaries[entry.name])
                if played.match.result.fixture.round < question.kept_matches:
                    store.keep(played.match)
            test.add(played.difference)
            breakdown.add(played.duel)
            on_board(test)
            for bot, sign in ((A, -1), (B, 1)):
                faults[bot] += played.duel.faults(bot)
                if sign * played.difference > 0:
                    ranked = [*worst[bot], (played.size(), played)]
                    worst[bot][:] = heapq.nlargest(_COSTLIEST, ranked, lambda each: each[0])
            if not question.is_exact and test.verdict != "undecided":
                break
    if not test.boards:
        return None
    trailing = B if test.mean > 0 else A
    for _, played in worst[trailing]:
        store.keep(played.match)
    return Answer(
        names=(entries[A].name, entries[B].name),
        verdict=test.verdict,
        boards=test.boards,
        difference=test.mean,
        interval=test.interval,
        faults=(faults[A], faults[B]),
        trailing=trailing,
        costliest=[_costly(played, trailing) for _, played in worst[trailing]],
        parts=breakdown.parts(),
        summaries=summaries,
        stored_as=store.name,
    )


def _typical(game: Game, by: Measure) -> float:
    scale = scale_of(game)
    return scale.score if by == "score" else scale.points


def named_bots(
    typed: Sequence[str], question: Question, runtime: Runtime, warn: Warn
) -> list[Seated]:
    """Find and build the two bots that a user typed, under names that differ."""
    seated = [ready_bot(bot, question.game.name, question.limits, runtime, warn) for bot in typed]
    names = [entry.name for entry, _ in seated]
    if names[A] == names[B] or HOUSE in names:
        names = [printable(path) for path in typed]
    if names[A] == names[B]:
        names = list(twin_names(names[A]))
    return [(replace(e, name=name), p) for (e, p), name in zip(seated, names, strict=True)]


def _specs(question: Question, entries: Sequence[Entry], runtime: Runtime) -> Iterator[MatchSpec]:
    game = question.game
    names = tuple(entry.name for entry in entries)
    versions = tuple(entry.version for entry in entries)
    # Long enough to pay for starting its processes, and short enough to waste little at the end.
    usual, info = max(1, game.default_boards // 2), GameInfo.of(game)
    size, left = usual if question.seconds == math.inf else 1, question.max_boards
    conditions = (question.limits, game.rules, game.house_rules)
    terms = msgspec.json.encode(conditions, order="deterministic").decode()
    for number in count():
        if not left:
            return
        # The deals follow from the seed alone, so every version of a bot can meet the same ones.
        keyed = KeyedRandom(new_secret(question.seed)).derive("compare", game.name, number)
        boards = min(size, left)
        size, left = min(2 * size, usual), left - boards
        identity = keyed.derive(names, versions, boards, terms).key.hex()[:16]
        yield MatchSpec(
            fixture=Fixture(identity, game.name, number, names, versions),
            game=info,
            programs=(),
            seatings=duel_seatings(game, number),
            boards=boards,
            key=keyed.key,
            limits=question.limits,
            sandbox_config=runtime.sandbox_config,
        )


def _boards_in_order(
    question: Question, matches: Generator[MatchRecord, None, None]
) -> Iterator[_Played]:
    """Yield boards in order whichever match ends first, so the number of workers is no matter."""
    early: dict[int, MatchRecord] = {}
    due = 0
    for finished in matches:
        early[finished.result.fixture.round] = finished
        while match := early.pop(due, None):
            due += 1
            seatings = [table.seating for table in match.result.tables]
            tables = (unpack_boards(table.boards) for table in match.tables)
            for number, records in enumerate(zip(*tables, strict=True)):
                duel = Duel(question.game, seatings, records)
                yield _Played(duel.difference(question.by), match, number, duel)


def _costly(played: _Played, loser: int) -> Costly:
    duel = played.duel
    faults = [
        (table, fault.seat, fault.deal)
        for table, record in enumerate(duel.records)
        for fault in record.faults
        if duel.seatings[table][fault.seat] == loser
    ]
    losses = [-lead if loser == A else lead for lead in duel.leads_by_deal()]
    table, seat, deal, points, divergence = loser, duel.seatings[loser].index(loser), 0, 0.0, None
    if faults:
        table, seat, deal = faults[0]
    elif losses:
        deal = losses.index(points := max(losses))
        if divergence := duel.divergence(deal):
            table, seat = divergence.tables[loser], divergence.seat
    identity = board_id(played.match.result.fixture.id, table, played.number)
    return Costly(abs(played.difference), identity, seat, deal, points, divergence, bool(faults))


class _MatchStore:
    """The store of a comparison's matches, as a tournament that no list shows."""

    def __init__(self, question: Question, entries: tuple[Entry, ...], runtime: Runtime) -> None:
        self.name = question.stored_as
        self._question, self._entries, self._database = question, entries, runtime.database
        self._kept: set[str] = set()

    def keep(self, match: MatchRecord) -> None:
        question, fixture = self._question, match.result.fixture
        if fixture.id in self._kept:
            return
        self.name = self.name or comparison_name(fixture.id)
        terms = (question.game, question.seed, question.limits, self._entries)
        tournament = unlisted_tournament(self.name, *terms)
        Tournaments(self._database).keep_unlisted(tournament, match, fixture.round)
        self._kept.add(fixture.id)
