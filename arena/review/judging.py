"""This module asks the reference about each of a bot's recorded decisions, in a worker.

The reference names the better choice, and fresh playouts price it. Neither sees the other's
samples, so luck in the one cannot inflate the other.
"""

import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from random import Random
from typing import NamedTuple

from arena.engine.board import Board
from arena.engine.cards import Layout, Play, Points
from arena.engine.deal import restarted
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.errors import FaultError, FaultKind
from arena.records.games import GameInfo
from arena.records.match import BoardRecord, board_id
from arena.records.settings import Limits
from arena.referee.replay import replayed_as_recorded
from arena.referee.seat import Seat
from arena.review.costs import Estimate, best_by_playouts, cost_of
from arena.review.stretches import Stretch
from arena.review.tables import Table
from arena.review.topics import Topic, topics_of
from arena.sandbox.cores import own_core
from arena.sandbox.process import Awake
from arena.sandbox.program import Program, SandboxConfig
from arena.sandbox.suspension import again_if_suspended

_WALKS = 1
"""One decision needs few guesses, since their noise averages out over all the decisions."""
_LOG_BYTES = 1000


class Reference(NamedTuple):
    program: Program | None
    """With no program, random playouts choose."""
    sandbox_config: SandboxConfig


class Decision(NamedTuple):
    """A decision is one at which the reference chose otherwise, with all it takes to set it up."""

    game: GameInfo
    board: str
    deal: int
    dealer: int
    layout: Layout
    totals: Points
    moves: tuple[Play, ...]
    chosen: str
    better: str
    cost: float = 0.0

    def table(self) -> Table:
        deal = self.game.load().begin_deal(self.dealer, self.layout, self.deal, self.totals)
        return Table(deal, self.moves)


class JudgedDeal(NamedTuple):
    layout: Layout
    lost: Mapping[Topic, float]
    decisions: Counter[Topic]
    differing: Counter[Topic]


class ReferenceFault(NamedTuple):
    kind: FaultKind
    detail: str
    last_words: list[str]
    """These lines are the end of its stderr."""


class Judged(NamedTuple):
    deals: list[JudgedDeal]
    decisions: list[Decision]
    boards: set[str]
    cut_short: set[str]
    """A recorded fault ended the review of these boards, since the referee made the later moves."""
    faults: list[ReferenceFault]


def judge(stretch: Stretch, reference: Reference, deadline: float, least: int) -> Judged:
    """Review a stretch's deals, and stop at the deadline if the `least` number is done."""
    with own_core():
        return again_if_suspended(lambda: _Judge(stretch, reference).run(deadline, least))


def priced_again(decision: Decision, walks: int, seed: str) -> Estimate:
    """Return a decision's cost from guesses that no earlier estimate has used."""
    rng = Random(repr((seed, decision.board, decision.deal, len(decision.moves))))
    return cost_of(decision.table().history(), decision.chosen, decision.better, walks, rng).points


class _Judge:
    def __init__(self, stretch: Stretch, reference: Reference) -> None:
        self._stretch = stretch
        self._game: Game = stretch.game.load()
        self._judged = Judged([], [], set(), set(), [])
        self._seats: dict[int, Seat] = {}
        if program := reference.program:
            limits = _roomy(stretch.limits)
            awake: Awake = set()
            for seat in stretch.seats:
                self._seats[seat] = Seat(seat, program, limits, reference.sandbox_config, awake)

    def run(self, deadline: float, least: int) -> Judged:
        with ExitStack() as stack:
            for seat in self._seats.values():
                stack.enter_context(closing(seat))
            try:
                for number, record in self._stretch.records.items():
                    for deal in self._deals(number, record):
                        self._judged.deals.append(deal)
                        if time.monotonic() > deadline and len(self._judged.deals) >= least:
                            return self._judged
            except FaultError as fault:
                stack.close()  # The last of stderr is read as a process ends.
                logs = [seat.log.last(_LOG_BYTES) for seat in self._seats.values()]
                lines = max(logs, key=len).decode(errors="backslashreplace").splitlines()
                self._judged.faults.append(ReferenceFault(fault.kind, fault.detail, lines))
        return self._judged

    def _deals(self, number: int, record: BoardRecord) -> Iterator[JudgedDeal]:
        stretch, judged = self._stretch, self._judged
        replayed_as_recorded(self._game, record)
        identity = board_id(stretch.match, stretch.table, number)
        if record.faults:
            judged.cut_short.add(identity)
        whole = record.deals[: min((fault.deal for fault in record.faults), default=None)]
        board = KeyedRandom(stretch.key).board(self._game, number)
        for seat in self._seats.values() if whole else ():
            seat.join(board)
        for each in whole:
            deal = self._judge_deal(board, each.moves, identity)
            judged.boards.add(identity)
            yield deal

    def _judge_deal(self, board: Board, moves: list[Play], identity: str) -> JudgedDeal:
        deal = board.deal
        start = (deal.number, deal.dealer, deal.layout, deal.totals)
        table = Table(restarted(deal))
        rng = Random(f"{identity} {deal.number} {self._stretch.seats}")
        lost: dict[Topic, float] = {}
        result, found = JudgedDeal(deal.layout, lost, Counter(), Counter()), []
        for move, (seat, chosen) in enumerate(moves):
            if seat in self._stretch.seats and len(deal.legal) > 1:
                if self._seats:
                    better = self._seats[seat].choose(board)
                else:
                    better = best_by_playouts(table.history(), deal.legal, rng)
                topics = topics_of(deal, chosen, better)
                result.decisions.update(topics)
                if better != chosen:
                    cost = cost_of(table.history(), chosen, better, _WALKS, rng)
                    result.differing.update(topics)
                    lost |= {topic: lost.get(topic, 0) + cost.smoothed for topic in topics}
                    choice = (tuple(moves[:move]), chosen, better, cost.points.mean)
                    found.append(Decision(self._stretch.game, identity, *start, *choice))
            board.apply(chosen)
            table.apply(chosen)
        self._judged.decisions.extend(found)
        return result


def _roomy(limits: Limits) -> Limits:
    """Return limits under which the reference plays its best, however tight the table's were."""
    usual = Limits()
    return Limits(
        move_seconds=max(limits.move_seconds, usual.move_seconds),
        start_seconds=max(limits.start_seconds, usual.start_seconds),
        memory_mb=max(limits.memory_mb, usual.memory_mb),
    )
