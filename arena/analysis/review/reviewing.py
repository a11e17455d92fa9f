"""A whole review: deals judged on every core, and added up into points lost per topic."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from arena.analysis.review.costs import Estimate, estimate_of
from arena.analysis.review.judging import (
    Decision,
    Judged,
    Reference,
    ReferenceFault,
    Topic,
    judge,
    priced_again,
)
from arena.analysis.review.stretches import StoredBoards, Stretch
from arena.engine.cards import Layout
from arena.errors import ArenaError, HostError
from arena.execution.pool import Pool, WorkerDiedError
from arena.sandbox.host import require_room_for_workers

LEAST_DEALS = 10
"""The fewest different deals for which an interval says anything."""

_SHORTLIST = 20
_COSTLIEST = 5
_SHARE_FOR_DEALS = 0.85
_WALKS_TO_RANK = 3
_WALKS_TO_PRICE = 14
_FAULTS_TO_GIVE_UP = 4

_Result = TypeVar("_Result")


class Loss(NamedTuple):
    lost: Estimate
    decisions: int
    differing: int
    """The number of those decisions at which the reference chose otherwise."""


class Findings:
    def __init__(self) -> None:
        self.deals = 0
        self.boards: set[str] = set()
        self.cut_short: set[str] = set()
        self.faults: list[ReferenceFault] = []
        self.shortlist: list[Decision] = []
        """The decisions that seem the costliest, on their first and rough estimates."""
        self._decisions: Counter[Topic] = Counter()
        self._differing: Counter[Topic] = Counter()
        # The same cards come up at every table of a match, and share their luck.
        self._deals_of: Counter[Layout] = Counter()
        self._lost_on: dict[Layout, dict[Topic, float]] = defaultdict(lambda: defaultdict(float))

    @property
    def distinct_deals(self) -> int:
        return len(self._deals_of)

    def add(self, judged: Judged) -> None:
        self.deals += len(judged.deals)
        self.boards |= judged.boards
        self.cut_short |= judged.cut_short
        self.faults += judged.faults
        for deal in judged.deals:
            self._decisions += deal.decisions
            self._differing += deal.differing
            self._deals_of[deal.layout] += 1
            for topic, points in deal.lost.items():
                self._lost_on[deal.layout][topic] += points
        # One fault often shows at several moves and tables, so each deal has one place.
        costly = (each for each in (*self.shortlist, *judged.decisions) if each.cost > 0)
        rising = sorted(costly, key=lambda each: (each.cost, each.board, each.deal, each.moves))
        worst = {each.layout: each for each in rising}
        self.shortlist = [each for each in rising if worst[each.layout] is each][-_SHORTLIST:]

    def loss(self, topics: Sequence[Topic]) -> Loss:
        """Return what these topics lose together."""
        sums = [sum(self._lost_on[cards].get(t, 0) for t in topics) for cards in self._deals_of]
        return Loss(
            estimate_of(sums, list(self._deals_of.values())),
            sum(self._decisions[topic] for topic in topics),
            sum(self._differing[topic] for topic in topics),
        )

    def parts(self, phase: str) -> dict[Topic, Loss]:
        """Return the loss of each part of a phase, the largest first."""
        losses = {t: self.loss([t]) for t in self._decisions if t.phase == phase and t.aspect}
        return dict(sorted(losses.items(), key=lambda item: (-item[1].lost.mean, item[0])))


class Costly(NamedTuple):
    decision: Decision
    cost: Estimate


class Review(NamedTuple):
    findings: Findings
    costliest: list[Costly]
    is_complete: bool
    """Whether every stored board was read before the time was up."""


def review(
    boards: StoredBoards,
    reference: Reference,
    seconds: float,
    workers: int,
    on_progress: Callable[[Findings], None],
) -> Review:
    findings, deadline = Findings(), time.monotonic() + _SHARE_FOR_DEALS * seconds

    def should_continue(_: Stretch) -> bool:
        if len(findings.faults) >= max(_FAULTS_TO_GIVE_UP, findings.deals):
            return False
        return time.monotonic() < deadline or findings.distinct_deals < LEAST_DEALS

    def least() -> int:
        return LEAST_DEALS if findings.distinct_deals < LEAST_DEALS else 1

    require_room_for_workers(workers)
    with closing(Pool[int, Any](workers)) as pool:
        stretches = takewhile(should_continue, boards.stretches())
        calls: Iterator[Callable[[], Judged]] = (
            partial(judge, stretch, reference, deadline, least()) for stretch in stretches
        )
        for _, judged in _results(calls, pool):
            findings.add(judged)
            on_progress(findings)
        is_complete = time.monotonic() < deadline
        has_enough = findings.distinct_deals >= LEAST_DEALS
        return Review(
            findings, costliest_of(findings.shortlist, pool) if has_enough else [], is_complete
        )


def costliest_of(shortlist: Sequence[Decision], pool: Pool[int, Any]) -> list[Costly]:
    """Pick the costliest on one set of guesses, and price them on another.

    The largest of many noisy estimates is too high, so none that was used to pick is reported.
    """

    def priced(decisions: Sequence[Decision], walks: int, seed: str) -> list[Costly]:
        calls = (partial(priced_again, each, walks, seed) for each in decisions)
        costs = [Costly(decisions[index], cost) for index, cost in _results(calls, pool)]
        return sorted((each for each in costs if each.cost.mean > 0), key=lambda c: -c.cost.mean)

    picked = priced(shortlist, _WALKS_TO_RANK, "rank")[:_COSTLIEST]
    return priced([each.decision for each in picked], _WALKS_TO_PRICE, "price")


def _results(
    calls: Iterable[Callable[[], _Result]], pool: Pool[int, Any]
) -> Iterator[tuple[int, _Result]]:
    """Yield each call's index and result as it ends. Nothing is stored, so a failure ends all."""
    for index, outcome in pool.as_finished(enumerate(calls)):
        if isinstance(outcome, WorkerDiedError):
            raise HostError("a worker died.", hint="It may help to use fewer --workers.")
        if isinstance(outcome, ArenaError):
            raise outcome
        yield index, outcome
