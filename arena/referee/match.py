"""Playing a match: the same boards at each table, one table after another.

Two tables are never alive at once, since a bot sits on both sides of the same cards.
"""

import gc
import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

from arena.engine.board import Board
from arena.engine.cards import Layout
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.errors import DamageError, KilledError
from arena.records.match import (
    BoardRecord,
    MatchRecord,
    MatchResult,
    MatchSpec,
    Seating,
    Summary,
    TableRecord,
    pack_boards,
)
from arena.records.settings import Fixture
from arena.referee.board import play_board
from arena.referee.seat import Seat
from arena.referee.summary import TableTally
from arena.sandbox.cores import own_core
from arena.sandbox.process import Awake
from arena.sandbox.suspension import again_if_suspended

MAX_KEPT_DEALS = 25_000
"""About 20 MB of deals. A longer match deals the rest again at each table."""

# A long board holds thousands of objects, and they all go with it, with no collection.
_OBJECTS_PER_COLLECTION = 20_000

logger = logging.getLogger(__name__)


class MatchDeals:
    """The boards that `KeyedRandom.board` gives, dealt once for all of a match's tables."""

    def __init__(self, keyed: KeyedRandom, game: Game, boards: int) -> None:
        self.game = game
        self._keyed = keyed
        # In one go, which is twice as quick as between turns of the bots, with cold caches.
        numbers = range(min(boards, MAX_KEPT_DEALS))
        self._dealers = [keyed.dealer(game, number) for number in numbers]
        self._seeds = [keyed.seeds(game, number) for number in numbers]
        self._layouts = {(number, 0): keyed.layout(game, number, 0) for number in numbers}

    def board(self, number: int) -> Board:
        if number >= len(self._seeds):
            return self._keyed.board(self.game, number)
        dealer, seeds = self._dealers[number], self._seeds[number]
        return Board(self.game, dealer, partial(self._layout, number), seeds)

    def _layout(self, board: int, deal: int) -> Layout:
        if (layout := self._layouts.get((board, deal))) is None:
            layout = self._keyed.layout(self.game, board, deal)
            if len(self._layouts) < MAX_KEPT_DEALS:
                self._layouts[board, deal] = layout
        return layout


def play_match(spec: MatchSpec) -> MatchRecord:
    fixture = spec.fixture
    bots = ", ".join(fixture.bots)
    logger.info("match %s: %s, round %d: %s", fixture.id, fixture.game, fixture.round, bots)
    game = spec.game.load()
    _require_unchanged(spec)
    with own_core(), _collecting_seldom():
        deals = MatchDeals(KeyedRandom(spec.key), game, spec.boards)
        tables = [
            again_if_suspended(partial(_play_table, spec, deals, each)) for each in spec.seatings
        ]
    _require_unchanged(spec)
    return record_of(fixture, game, spec.key, tables, spec.sandbox_config.confined)


def record_of(
    fixture: Fixture,
    game: Game,
    key: bytes,
    tables: Sequence[tuple[TableTally, TableRecord]],
    confined: bool,
) -> MatchRecord:
    summaries = {bot: Summary() for bot in fixture.bots}
    results = tuple(tally.result() for tally, _ in tables)
    for number, (tally, record) in enumerate(tables):
        tally.add_reports(number, record.seats)
        for bot, summary in zip(results[number].seating, tally.summaries, strict=True):
            summaries[fixture.bots[bot]].add(summary)
    result = MatchResult(fixture, game.rules, results, confined)
    return MatchRecord(result, tuple(record for _, record in tables), key, summaries)


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _require_unchanged(spec: MatchSpec) -> None:
    for bot, program in zip(spec.fixture.bots, spec.programs, strict=True):
        # With no sandbox, a bot may write in its own folder.
        if spec.sandbox_config.confined and not program.is_unchanged():
            raise DamageError(
                f"a file of {bot}, in {' or '.join(program.stamped)}, was lost or changed."
            )


def _play_table(
    spec: MatchSpec, deals: MatchDeals, seating: Seating
) -> tuple[TableTally, TableRecord]:
    try:
        return _referee_table(spec, deals, seating, blames_kills=False)
    except KilledError:
        if spec.sandbox_config.confined:
            raise
    # With no sandbox a bot can send itself SIGKILL, and a second death is taken for that.
    return _referee_table(spec, deals, seating, blames_kills=True)


def _referee_table(
    spec: MatchSpec, deals: MatchDeals, seating: Seating, blames_kills: bool
) -> tuple[TableTally, TableRecord]:
    tally = TableTally(seating, spec.keeps_points)

    def boards(seats: Sequence[Seat]) -> Iterator[BoardRecord]:
        for number in range(spec.boards):
            board = deals.board(number)
            tally.add_board(board, record := play_board(board, seats))
            yield record

    with ExitStack() as stack:
        awake: Awake = set()
        seats = [
            Seat(number, spec.programs[bot], spec.limits, spec.sandbox_config, awake)
            for number, bot in enumerate(seating)
        ]
        for seat, bot in zip(seats, seating, strict=True):
            seat.bot, seat.most_seconds = spec.fixture.bots[bot], spec.most_seconds
            seat.is_blamed_for_kills = blames_kills
            stack.callback(seat.close)
        packed = pack_boards(boards(seats))
        reports = tuple(seat.leave() for seat in seats)
    for bot, report in zip(seating, reports, strict=True):
        for number, fault in report.first_faults:
            where = f"match {spec.fixture.id}, board {number}, seat {fault.seat}"
            logger.warning("%s: %s: %s %s", where, fault.kind, spec.fixture.bots[bot], fault.detail)
    return tally, TableRecord(packed, reports)
