"""A match: the same boards at each table, one table after another."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from arena.games import GAMES
from arena.games.luck import Luck
from arena.records.match import (
    BoardRecord,
    MatchRecord,
    MatchResult,
    MatchSpec,
    Number,
    Seating,
    TableRecord,
    TableResult,
    pack_boards,
)
from arena.referee.board import play_board
from arena.referee.seat import Seat
from arena.referee.summary import summaries_of
from arena.sandbox.cores import own_core
from arena.sandbox.process import Awake

logger = logging.getLogger(__name__)


def play_match(spec: MatchSpec) -> MatchRecord:
    fixture = spec.fixture
    bots = ", ".join(fixture.bots)
    logger.info("match %s: %s, round %d: %s", fixture.id, fixture.game, fixture.round, bots)
    with own_core():
        results, records = zip(*(_play_table(spec, each) for each in spec.seatings), strict=True)
    rules = GAMES[fixture.game].rules
    result = MatchResult(fixture, rules, results, spec.cell.confined)
    return MatchRecord(result, records, spec.luck, summaries_of(result, records))


def _play_table(spec: MatchSpec, seating: Seating) -> tuple[TableResult, TableRecord]:
    game, luck = GAMES[spec.fixture.game], Luck(spec.luck)
    scores: list[tuple[Number, ...]] = []
    faults = [0, 0, 0, 0]

    def boards(seats: Sequence[Seat]) -> Iterator[BoardRecord]:
        for number in range(spec.boards):
            record = play_board(luck.board(game, number), seats)
            scores.append(record.scores)
            for fault in record.faults:
                faults[fault.seat] += 1
            yield record

    with ExitStack() as stack:
        awake: Awake = set()
        seats = [
            Seat(number, spec.programs[bot], spec.limits, spec.cell, awake)
            for number, bot in enumerate(seating)
        ]
        for seat in seats:
            stack.callback(seat.close)
        packed = pack_boards(boards(seats))
        reports = tuple(seat.leave() for seat in seats)
    for bot, report in zip(seating, reports, strict=True):
        for number, fault in report.first_faults:
            where = f"match {spec.fixture.id}, board {number}, seat {fault.seat}"
            logger.warning("%s: %s: %s %s", where, fault.kind, spec.fixture.bots[bot], fault.detail)
    return TableResult(seating, scores, tuple(faults)), TableRecord(packed, reports)
