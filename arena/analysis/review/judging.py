"""The reference's verdict on each of a bot's recorded decisions, reached in a worker.

The reference names the better choice, and fresh playouts price it. Neither sees the other's
samples, so luck in the one cannot inflate the other.
"""

import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from random import Random
from typing import NamedTuple

from arena.analysis.review.costs import Choice, cost_of
from arena.analysis.review.guesses import Table
from arena.analysis.review.stretches import Stretch
from arena.analysis.review.topics import Topic, topics_of
from arena.engine.board import Board
from arena.engine.cards import Layout, Play, Points
from arena.engine.deal import Deal, begin_deal, restarted
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.errors import FaultError, FaultKind
from arena.records.games import GameInfo
from arena.records.match import BoardRecord, board_id
from arena.records.settings import Limits
from arena.referee.replay import replayed_as_recorded
from arena.referee.seat import Seat
from arena.sandbox.cores import own_core
from arena.sandbox.log import as_text
from arena.sandbox.process import Awake
from arena.sandbox.program import Program, SandboxConfig
from arena.sandbox.suspension import again_if_suspended

_GUESSES = 12
"""Few, since the noise of each decision's guesses averages out over all the decisions."""
# Cards take most of the time, and calls cause much of the loss.
_GUESSES_IN_A_HURRY, _SHARE_OF_CARDS_IN_A_HURRY = 6, 0.5
_SECONDS_TO_SHOW_A_PACE = 1
_LOG_BYTES = 1000


class Reference(NamedTuple):
    program: Program
    sandbox_config: SandboxConfig


class Decision(NamedTuple):
    """A decision at which the reference chose otherwise, with all it takes to set it up."""

    game: GameInfo
    board: str
    deal: int
    dealer: int
    layout: Layout
    totals: Points
    moves: tuple[Play, ...]
    chosen: Choice
    better: Choice
    cost: float = 0.0

    @property
    def differing(self) -> tuple[str, str]:
        """Return the first action of each choice that the other lacks."""
        own, other = Counter(self.chosen), Counter(self.better)
        return next(iter(own - other), self.chosen[-1]), next(iter(other - own), self.better[-1])

    def table(self) -> Table:
        deal = begin_deal(self.game.load(), self.dealer, self.layout, self.deal, self.totals)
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
    """The last lines of its stderr."""


class Pace(NamedTuple):
    deadline: float
    is_hurried: bool = False
    """Whether to judge only a random share of the cards, since the boards outlast the time."""
    hopeless_seconds: float = math.inf
    """While the review has too few deals, the time per deal at which it may as well give up."""


class Judged:
    def __init__(self) -> None:
        self.deals: list[JudgedDeal] = []
        self.decisions: list[Decision] = []
        self.boards: set[str] = set()
        self.cut_short: set[str] = set()
        """Boards reviewed only up to a recorded fault, since the referee made the later moves."""
        self.faults: list[ReferenceFault] = []
        self.seconds = self.progress = 0.0
        """The time taken, and the deals gone through in it, with the share of any last one."""
        self.is_out_of_time = False


def judge(stretch: Stretch, reference: Reference, pace: Pace) -> Judged:
    """Review a stretch's deals, or as many as the time allows."""
    with own_core():
        return again_if_suspended(lambda: _Judge(stretch, reference, pace).run())


def priced_again(decision: Decision, seed: str) -> float:
    """Return a decision's cost from guesses that no estimate with another seed has used."""
    rng = Random(repr((seed, decision.board, decision.deal, len(decision.moves))))
    history = decision.table().history()
    return cost_of(history, decision.chosen, decision.better, _GUESSES, rng).points


def goes_on(deal: Deal, seat: int, action: str) -> bool:
    """Return whether the seat is to name one more card as it just has, with nothing learnt."""
    verb, _, card = action.rpartition(" ")
    return (
        bool(verb)
        and card in deal.game.pack.positions
        and deal.asked_seat == seat
        and any(each.startswith(f"{verb} ") for each in deal.legal)
        and all(event.body["type"] == "move" for event in deal.news)
    )


class _OutOfTimeError(Exception):
    pass


class _Judge:
    def __init__(self, stretch: Stretch, reference: Reference, pace: Pace) -> None:
        self._stretch, self._reference, self._pace = stretch, reference, pace
        self._game: Game = stretch.game.load()
        self._judged = Judged()
        self._processes = ExitStack()
        self._started: list[Seat] = []
        self._awake: Awake = set()
        self._seats = {seat: self._new_seat(seat) for seat in stretch.seats}

    def run(self) -> Judged:
        self._began = time.monotonic()
        try:
            with self._processes, suppress(_OutOfTimeError):
                for number, record in self._stretch.records.items():
                    self._number = number
                    for deal in self._deals(record):
                        self._judged.deals.append(deal)
        except FaultError as fault:
            logs = [seat.log.last(_LOG_BYTES) for seat in self._started]
            lines = as_text(max(logs, key=len)).splitlines()
            self._judged.faults.append(ReferenceFault(fault.kind, fault.detail, lines))
        return self._judged

    def _new_seat(self, number: int) -> Seat:
        program, config = self._reference
        seat = Seat(number, program, _at_least_default(self._stretch.limits), config, self._awake)
        self._started.append(self._processes.enter_context(closing(seat)))
        return seat

    def _deals(self, record: BoardRecord) -> Iterator[JudgedDeal]:
        stretch, judged = self._stretch, self._judged
        replayed_as_recorded(self._game, record)
        identity = board_id(stretch.match, stretch.table, self._number)
        if record.faults:
            judged.cut_short.add(identity)
        whole = record.deals[: min((fault.deal for fault in record.faults), default=None)]
        board = KeyedRandom(stretch.key).board(self._game, self._number)
        for seat in self._seats.values() if whole else ():
            seat.join(board)
        for each in whole:
            deal = self._judge_deal(board, [action for _, action in each.moves], identity)
            judged.boards.add(identity)
            yield deal

    def _judge_deal(self, board: Board, actions: Sequence[str], identity: str) -> JudgedDeal:
        deal, made = board.deal, board.moves
        start = (deal.number, deal.dealer, deal.layout, deal.totals)
        table = Table(restarted(deal))
        rng = Random(f"{identity} {deal.number} {self._stretch.seats}")
        count = _GUESSES_IN_A_HURRY if self._pace.is_hurried else _GUESSES
        lost: dict[Topic, float] = {}
        result, found = JudgedDeal(deal.layout, lost, Counter(), Counter()), []
        while len(made) < len(actions):
            earlier, chosen = tuple(made), _choice_in(deal, actions[len(made) :])
            if weight := self._weight(deal, rng):
                self._keep_time(len(made) / len(actions))
                better = self._references_choice(board, table, chosen)
                decision = Decision(self._stretch.game, identity, *start, earlier, chosen, better)
                topics = topics_of(table.deal, *decision.differing)
                result.decisions.update(topics)
                if better != chosen:
                    cost = cost_of(table.history(), chosen, better, count, rng)
                    result.differing.update(topics)
                    lost |= {each: lost.get(each, 0) + weight * cost.smoothed for each in topics}
                    found.append(decision._replace(cost=cost.points))
            for action in chosen[len(made) - len(earlier) :]:
                board.apply(action)
            for action in chosen:
                table.apply(action)
        self._judged.decisions.extend(found)
        return result

    def _weight(self, deal: Deal, rng: Random) -> float:
        """Return for how many decisions the one at hand stands, or 0 if it is not to be judged."""
        if deal.asked_seat not in self._seats or len(deal.legal) == 1:
            return 0
        if self._pace.is_hurried and all(each in deal.game.pack.positions for each in deal.legal):
            return (rng.random() < _SHARE_OF_CARDS_IN_A_HURRY) / _SHARE_OF_CARDS_IN_A_HURRY
        return 1

    def _keep_time(self, share_of_deal: float) -> None:
        judged, (deadline, _, hopeless), now = self._judged, self._pace, time.monotonic()
        judged.seconds, judged.progress = now - self._began, len(judged.deals) + share_of_deal
        if hopeless < math.inf and (
            judged.seconds < _SECONDS_TO_SHOW_A_PACE or not judged.progress
        ):
            return
        if now > deadline or judged.seconds > hopeless * (judged.progress + 0.5):
            judged.is_out_of_time = True
            raise _OutOfTimeError

    def _references_choice(self, board: Board, table: Table, chosen: Choice) -> Choice:
        """Return what the reference does in its place. The board moves on while the two agree."""
        seat, table = board.deal.asked_seat, table.copy()
        for agreed, action in enumerate(chosen):
            if (other := _ask(self._seats[seat], board)) != action:
                table.apply(other)
                better = (*chosen[:agreed], other, *self._rest(board, table, seat, other))
                return chosen if sorted(better) == sorted(chosen) else better
            board.apply(action)
            table.apply(action)
        return chosen

    def _rest(self, left: Board, table: Table, seat: int, last: str) -> Iterator[str]:
        """Yield the cards that the reference names after `last`, with which it left the record.

        That takes another process, since the first must go on with what really happened.
        """
        if not goes_on(table.deal, seat, last):
            return
        board = KeyedRandom(self._stretch.key).board(self._game, self._number)
        for action in (*(action for moves in left.moves_by_deal for _, action in moves), last):
            board.apply(action)
        process = self._new_seat(seat)
        process.join(board)
        while goes_on(table.deal, seat, last):
            yield (last := _ask(process, board))
            board.apply(last)
            table.apply(last)
        process.close()


def _ask(seat: Seat, board: Board) -> str:
    return seat.choose(board) if len(board.deal.legal) > 1 else board.deal.legal[0]


def _choice_in(deal: Deal, actions: Sequence[str]) -> Choice:
    """Return the first of these recorded actions, with those that belong to it."""
    seat, later = deal.asked_seat, deal.copy()
    for count, action in enumerate(actions, start=1):
        later.apply(action)
        if not goes_on(later, seat, action):
            return tuple(actions[:count])
    raise AssertionError("a finished deal does not go on")


def _at_least_default(limits: Limits) -> Limits:
    """Return limits under which the reference plays its best, however tight the table's were."""
    usual = Limits()
    return Limits(
        move_seconds=max(limits.move_seconds, usual.move_seconds),
        start_seconds=max(limits.start_seconds, usual.start_seconds),
        memory_mb=max(limits.memory_mb, usual.memory_mb),
    )
