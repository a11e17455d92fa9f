"""The reference's verdict on each of a bot's recorded decisions, reached in a worker.

The reference names the better choice, and fresh playouts price it. Neither sees the other's
samples, so luck in the one cannot inflate the other.
"""

import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from random import Random
from typing import Literal, NamedTuple

from arena.analysis.review.costs import Estimate, best_by_playouts, cost_of
from arena.analysis.review.guesses import Table
from arena.analysis.review.stretches import Stretch
from arena.engine.board import Board
from arena.engine.cards import Layout, Play, Points
from arena.engine.deal import Deal, Declaration, begin_deal, restarted
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.errors import FaultError, FaultKind
from arena.records.games import GameInfo
from arena.records.match import BoardRecord, board_id
from arena.records.settings import Limits
from arena.referee.replay import replayed_as_recorded
from arena.referee.seat import Seat
from arena.sandbox.cores import own_core
from arena.sandbox.process import Awake
from arena.sandbox.program import Program, SandboxConfig
from arena.sandbox.suspension import again_if_suspended

Aspect = Literal["mistake", "role", "place", "contract"]

TOO_HIGH, PASSED = "bid too high", "passed a hand worth a bid"
OTHER_BID, OTHER_CALL = "another bid was better", "doubles and other calls"

_WALKS = 1
"""Few, since the noise of each decision's guesses averages out over all the decisions."""
_LOG_BYTES = 1000


class Topic(NamedTuple):
    """A part of a phase, in terms that fit every game. One aspect's topics add up to the phase."""

    phase: str
    aspect: Aspect | None = None
    name: str = ""


class Reference(NamedTuple):
    program: Program | None
    """The bot that chooses, or None if random playouts do."""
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
    chosen: str
    better: str
    cost: float = 0.0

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


class Judged(NamedTuple):
    deals: list[JudgedDeal]
    decisions: list[Decision]
    boards: set[str]
    cut_short: set[str]
    """Boards reviewed only up to a recorded fault, since the referee made the later moves."""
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
            limits = _at_least_default(stretch.limits)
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


def _at_least_default(limits: Limits) -> Limits:
    """Return limits under which the reference plays its best, however tight the table's were."""
    usual = Limits()
    return Limits(
        move_seconds=max(limits.move_seconds, usual.move_seconds),
        start_seconds=max(limits.start_seconds, usual.start_seconds),
        memory_mb=max(limits.memory_mb, usual.memory_mb),
    )


def topics_of(deal: Deal, chosen: str, better: str) -> list[Topic]:
    """Return the decision's phase, and its part of that phase under each aspect that applies."""
    contract = deal.declaration()
    names: dict[Aspect, str] = {}
    if any(action in deal.game.pack.positions for action in deal.legal):
        names["place"] = "following" if deal.trick else "leading"
    if names or deal.phase != deal.game.phases[0]:
        if contract:
            names |= {"role": _role(deal, contract), "contract": contract.kind}
    elif chosen != better:
        own, other = _bid(deal, chosen), _bid(deal, better)
        names["mistake"] = _mistake(deal, chosen, better, own, other)
        names["contract"] = at_stake.kind if (at_stake := own or other or contract) else "none"
    return [Topic(deal.phase), *(Topic(deal.phase, *each) for each in names.items())]


def _role(deal: Deal, contract: Declaration) -> str:
    if not contract.has_declarer:
        return "with no declarer"
    return "declaring" if contract.seat in deal.game.side_of(deal.turn) else "defending"


def _bid(deal: Deal, action: str) -> Declaration | None:
    """Return the contract that an action bids for the seat on turn, or None if it is no bid."""
    before, after = deal.declaration(), deal.copy()
    after.apply(action)
    contract = after.declaration()
    if contract is None or contract.seat != deal.turn:
        return None
    return (
        None
        if before and (before.seat, before.kind) == (contract.seat, contract.kind)
        else contract
    )


def _mistake(
    deal: Deal, chosen: str, better: str, own: Declaration | None, other: Declaration | None
) -> str:
    if own and other:
        # Legal actions rise, but of two one-word bids the later may just be another contract.
        is_higher = deal.legal.index(chosen) > deal.legal.index(better)
        return TOO_HIGH if is_higher and own.kind != other.kind and " " in chosen else OTHER_BID
    if own:
        return TOO_HIGH
    return PASSED if other and chosen == deal.legal[0] else OTHER_CALL
