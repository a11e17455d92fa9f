"""A comparison: two bots play the same cards until it is clear which is stronger."""

import heapq
import math
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from arena.bots.bot_ref import twin_names
from arena.engine.deal import begin_deal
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
    BoardRecord,
    DealRecord,
    MatchRecord,
    MatchSpec,
    Seating,
    Summary,
    board_id,
    unpack_boards,
)
from arena.records.settings import HOUSE, Entry, Fixture, Limits, Pins, Settings, Tournament
from arena.sandbox.program import Program
from arena.store.tournaments import Tournaments, comparison_name
from arena.submission.lookup import ready_bot, ready_house_bot
from arena.text import printable
from arena.tournament.schedule import new_secret
from arena.tournament.seatings import seating_of

Measure = Literal["score", "points"]
A, B, HOUSE_BOT = 0, 1, 2

MAX_BOARDS = 10_000_000
_COSTLIEST = 5
_KEPT_MATCHES = 100
"""How many matches are stored for `logs` and `review`. A later one is stored only if listed."""
_MARGINS_PER_TYPICAL_DIFFERENCE = 10


class Divergence(NamedTuple):
    """The first decision at which the two chose differently in one position."""

    deal: int
    move: int
    seat: int
    phase: str
    hand: list[str]
    trick: list[str]
    choices: tuple[str, str]
    """A's choice, and then B's."""
    tables: tuple[int, int]
    """The table at which A made its choice, and then B's."""


class Duel(NamedTuple):
    """One board at both tables."""

    game: Game
    seatings: Sequence[Seating]
    records: Sequence[BoardRecord]

    def faults(self, bot: int) -> int:
        tables = zip(self.seatings, self.records, strict=True)
        return sum(seats[fault.seat] == bot for seats, board in tables for fault in board.faults)

    def difference(self, by: Measure) -> float:
        """Return A's result less B's."""
        if by == "score" or self._are_scores_the_totals():
            return self._lead([record.scores for record in self.records])
        # One table's board may end sooner, and only the deals that both played share their luck.
        common = min(len(record.deals) for record in self.records)
        lead = self._lead([_totals(record.deals[:common]) for record in self.records])
        worst_loss = scale_of(self.game).worst_loss
        if self.faults(A):
            return 0 if self.faults(B) else min(lead, -worst_loss)
        return max(lead, worst_loss) if self.faults(B) else lead

    def divergence(self) -> Divergence | None:
        """Return the first divergence, or None if there is none before a fault or the end."""
        faults = [(fault.deal, fault.move) for record in self.records for fault in record.faults]
        for number, deals in enumerate(zip(*(each.deals for each in self.records), strict=False)):
            totals = _totals(self.records[0].deals[:number])
            deal = begin_deal(self.game, deals[0].dealer, deals[0].layout, number, totals)
            both = zip(deals[0].moves, deals[1].moves, strict=False)
            for move, ((seat, first), (_, second)) in enumerate(both):
                if (number, move) in faults:
                    return None
                if first != second:
                    tables = (0, 1) if self.seatings[0][seat] == A else (1, 0)
                    choices = (first, second) if tables == (0, 1) else (second, first)
                    position = deal.phase, deal.hands[seat], [card for _, card in deal.trick]
                    return Divergence(number, move, seat, *position, choices, tables)
                deal.apply(first)
        return None

    def _are_scores_the_totals(self) -> bool:
        """Return whether the scores are the points, and so already hold any forfeit as points."""
        return len(self.game.sides) > 2 and all(
            score == total or any(fault.seat in self.game.side_of(seat) for fault in record.faults)
            for record in self.records
            for seat, (score, total) in enumerate(
                zip(record.scores, _totals(record.deals), strict=True)
            )
        )

    def _lead(self, results: Sequence[Sequence[float]]) -> float:
        def mean(bot: int) -> float:
            tables = zip(self.seatings, results, strict=True)
            own = [result[seats.index(bot)] for seats, result in tables if bot in seats]
            return sum(own) / len(own)

        return mean(A) - mean(B)


def duel_seatings(game: Game, match: int) -> tuple[Seating, ...]:
    """Return two seatings. Two sides swap, or else A and B take turns in a side that moves on."""
    sides = range(len(game.sides))
    if len(sides) == 2:
        return seating_of(game.sides, (A, B)), seating_of(game.sides, (B, A))
    return tuple(
        seating_of(game.sides, [bot if side == match % len(sides) else HOUSE_BOT for side in sides])
        for bot in (A, B)
    )


def _totals(deals: Sequence[DealRecord]) -> tuple[float, ...]:
    return tuple(map(sum, zip(*(deal.points for deal in deals), strict=True)))


class Question(NamedTuple):
    bots: tuple[str, str]
    game: Game
    by: Measure
    seed: int
    max_boards: int
    margin: float
    limits: Limits
    is_exact: bool = False
    """Whether all of `max_boards` are played, whatever the verdict on the way."""


class Costly(NamedTuple):
    cost: float
    id: str
    """The board's id at the table where the loser made the diverging choice."""
    seat: int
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
    summaries: tuple[Summary, Summary]
    """Each bot's totals over the matches of the counted boards."""
    stored_as: str


class _Played(NamedTuple):
    difference: float
    match: MatchRecord
    number: int
    duel: Duel


def default_margin(game: Game, by: Measure) -> float:
    return _typical(game, by) / _MARGINS_PER_TYPICAL_DIFFERENCE


def compare(
    question: Question,
    runtime: Runtime,
    workers: int,
    on_board: Callable[[SequentialTest], None],
    warn: Warn,
) -> Answer:
    game = question.game
    seated = _seated(question, runtime, warn)
    entries = tuple(entry for entry, _ in seated)
    kind = FixedTest if question.is_exact else SequentialTest
    test = kind(_typical(game, question.by), question.margin)
    store, summaries = _MatchStore(question, entries, runtime), (Summary(), Summary())
    faults = [0, 0]
    worst: tuple[list[_Played], list[_Played]] = ([], [])
    executor = LocalExecutor(runtime, workers)
    executor.programs = {entry.version: program for entry, program in seated}
    matches = records_of(MatchSource(_specs(question, entries, runtime)), executor)
    with closing(matches):
        for played in _boards_in_order(question, matches):
            if played.number == 0:
                for entry, summary in zip(entries, summaries, strict=False):
                    summary.add(played.match.summaries[entry.name])
                if played.match.result.fixture.round < _KEPT_MATCHES:
                    store.keep(played.match)
            test.add(played.difference)
            on_board(test)
            for bot, sign in ((A, -1), (B, 1)):
                faults[bot] += played.duel.faults(bot)
                if sign * played.difference > 0:
                    ranked = [*worst[bot], played]
                    worst[bot][:] = heapq.nlargest(_COSTLIEST, ranked, lambda p: abs(p.difference))
            if not question.is_exact and test.verdict != "undecided":
                break
    trailing = B if test.mean > 0 else A
    for played in worst[trailing]:
        store.keep(played.match)
    return Answer(
        names=(entries[A].name, entries[B].name),
        verdict=test.verdict,
        boards=test.boards,
        difference=test.mean,
        interval=test.interval,
        faults=(faults[A], faults[B]),
        trailing=trailing,
        costliest=[_costly(played, trailing) for played in worst[trailing]],
        summaries=summaries,
        stored_as=store.name,
    )


def _typical(game: Game, by: Measure) -> float:
    scale = scale_of(game)
    return scale.score if by == "score" else scale.points


def _seated(question: Question, runtime: Runtime, warn: Warn) -> list[tuple[Entry, Program]]:
    game, limits = question.game, question.limits
    seated = [ready_bot(bot, game.name, limits, runtime, warn) for bot in question.bots]
    names = [entry.name for entry, _ in seated]
    if names[A] == names[B] or HOUSE in names:
        names = [printable(path) for path in question.bots]
    if names[A] == names[B]:
        names = list(twin_names(names[A]))
    seated = [(replace(e, name=name), p) for (e, p), name in zip(seated, names, strict=True)]
    if len(game.sides) > 2:
        seated.append(ready_house_bot(game, limits, runtime, warn))
    return seated


def _specs(question: Question, entries: Sequence[Entry], runtime: Runtime) -> Iterator[MatchSpec]:
    game = question.game
    names = tuple(entry.name for entry in entries)
    versions = tuple(entry.version for entry in entries)
    # Long enough to pay for starting its processes, and short enough to waste little at the end.
    size, info = max(1, game.default_boards // 2), GameInfo.of(game)
    conditions = (question.limits, game.rules, game.house_rules)
    terms = msgspec.json.encode(conditions, order="deterministic").decode()
    for number in range(math.ceil(question.max_boards / size)):
        # The deals follow from the seed alone, so every version of a bot can meet the same ones.
        keyed = KeyedRandom(new_secret(question.seed)).derive("compare", game.name, number)
        boards = min(size, question.max_boards - number * size)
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
    duel, divergence = played.duel, played.duel.divergence()
    places = [
        (table, fault.seat)
        for table, record in enumerate(duel.records)
        for fault in record.faults
        if duel.seatings[table][fault.seat] == loser
    ]
    has_faulted = bool(places)
    if divergence and not has_faulted:
        places = [(divergence.tables[loser], divergence.seat)]
    table, seat = places[0] if places else (loser, duel.seatings[loser].index(loser))
    identity = board_id(played.match.result.fixture.id, table, played.number)
    return Costly(
        abs(played.difference), identity, seat, None if has_faulted else divergence, has_faulted
    )


class _MatchStore:
    """The store of a comparison's matches, as a tournament that no list shows."""

    def __init__(self, question: Question, entries: tuple[Entry, ...], runtime: Runtime) -> None:
        self.name = ""
        self._question, self._entries, self._database = question, entries, runtime.database
        self._kept: set[str] = set()

    def keep(self, match: MatchRecord) -> None:
        question, fixture = self._question, match.result.fixture
        if fixture.id in self._kept:
            return
        self.name = self.name or comparison_name(fixture.id)
        game = GameInfo.of(question.game)
        rules = {game.name: game.house_rules} if game.house_rules else {}
        settings = Settings((game.name,), 0, {}, question.seed, question.limits, rules)
        secret, pins = new_secret(question.seed), Pins(games={game.name: game})
        tournament = Tournament(self.name, secret, settings, self._entries, pins)
        Tournaments(self._database).keep_unlisted(tournament, match, fixture.round)
        self._kept.add(fixture.id)
