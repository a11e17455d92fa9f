"""A whole review: deals judged on every core, and added up into points lost per topic."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from arena.analysis.review.judging import (
    Decision,
    Judged,
    Pace,
    Reference,
    ReferenceFault,
    judge,
    priced_again,
)
from arena.analysis.review.stretches import StoredBoards
from arena.analysis.review.topics import Topic
from arena.engine.cards import Layout
from arena.errors import ArenaError, HostError, InputError
from arena.execution.pool import Pool, WorkerDiedError
from arena.rating.group_mean import Estimate, estimate_of
from arena.sandbox.host import require_room_for_workers

LEAST_DEALS = 10
"""The fewest different deals for which an interval says anything."""

_SHORTLIST = 20
_COSTLIEST = 5
_WALKS_TO_RANK = 3
_WALKS_TO_PRICE, _LEAST_WALKS_TO_PRICE = 14, 2
# All those walks take about this long on one core, but they get only a share of a short review.
_SECONDS_TO_PRICE, _MOST_SHARE_TO_PRICE = 10, 0.2
_SECONDS_TO_START = 2
_FAULTS_TO_GIVE_UP = 4

_Result = TypeVar("_Result")


class TooLittleTimeError(InputError):
    """The time ran out before the review had its least number of deals."""

    seconds = 0
    """The time that it needs."""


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
        self.seconds = self.progress = 0.0
        self.is_out_of_time = self.was_hurried = False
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
        self.seconds += judged.seconds
        self.progress += judged.progress
        self.is_out_of_time |= judged.is_out_of_time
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


def review(
    boards: StoredBoards,
    reference: Reference,
    seconds: float,
    workers: int,
    on_progress: Callable[[Findings], None] = lambda findings: None,
) -> Review:
    """Review the boards within the time, or raise `TooLittleTimeError`."""
    findings, began = Findings(), time.monotonic()
    for_deals = seconds - min(_SECONDS_TO_PRICE / workers, _MOST_SHARE_TO_PRICE * seconds)

    def calls() -> Iterator[Callable[[], Judged]]:
        handed_out, total = 0, len(boards)
        for stretch in boards.stretches():
            used = time.monotonic() - began
            findings.is_out_of_time |= used > for_deals and handed_out > 0
            is_broken = len(findings.faults) >= max(_FAULTS_TO_GIVE_UP, findings.deals)
            if findings.is_out_of_time or is_broken:
                return
            handed_out += len(stretch.records)
            is_behind = handed_out / total * for_deals < used + _SECONDS_TO_START
            pace = Pace(began + for_deals, is_hurried=is_behind)
            if findings.distinct_deals < LEAST_DEALS:
                pace = pace._replace(hopeless_seconds=2 * for_deals * workers / LEAST_DEALS)
            findings.was_hurried |= pace.is_hurried
            yield partial(judge, stretch, reference, pace)

    require_room_for_workers(workers)
    with closing(Pool[int, Any](workers)) as pool:
        for _, judged in _results(calls(), pool):
            findings.add(judged)
            on_progress(findings)
        if findings.distinct_deals >= LEAST_DEALS:
            return Review(findings, costliest_of(findings.shortlist, pool, began + seconds))
    if findings.is_out_of_time and not findings.faults:
        raise _too_little_time(findings, seconds, workers)
    return Review(findings, [])


def _too_little_time(findings: Findings, seconds: float, workers: int) -> TooLittleTimeError:
    per_deal = findings.seconds / (findings.progress or 1)
    # Twice the deals, since the same cards come up at each table.
    for_deals = _SECONDS_TO_START + per_deal * math.ceil(2 * LEAST_DEALS / workers)
    needed = for_deals / (1 - _MOST_SHARE_TO_PRICE)
    error = TooLittleTimeError(
        f"that is too little time. A review needs {LEAST_DEALS} different deals, and here each "
        f"takes {per_deal:.2f} s on one core.",
        hint=f"Give --seconds {(enough := math.ceil(max(needed, 2 * seconds)))}.",
    )
    error.seconds = enough
    return error


def costliest_of(shortlist: Sequence[Decision], pool: Pool[int, Any], end: float) -> list[Costly]:
    """Pick the costliest on one set of guesses, and price them on another, by the time `end`.

    The largest of many noisy estimates is too high, so none that was used to pick is reported.
    """

    def priced(
        decisions: Sequence[Decision], seed: str, walks: range, until: float
    ) -> list[Costly]:
        """Give each decision a walk in turn: at least `walks.start`, and at most `walks.stop`."""
        turns = [(walk, each) for walk in range(walks.stop) for each in decisions]
        calls = (
            partial(priced_again, each, f"{seed} {walk}")
            for walk, each in takewhile(
                lambda turn: turn[0] < walks.start or time.monotonic() < until, turns
            )
        )
        prices = [price for _, price in sorted(_results(calls, pool))]
        own = [(each, prices[at :: len(decisions)]) for at, each in enumerate(decisions)]
        costs = (Costly(each, estimate_of(its, [1] * len(its))) for each, its in own if its)
        return sorted((each for each in costs if each.cost.mean > 0), key=lambda c: -c.cost.mean)

    halfway, likeliest = (time.monotonic() + end) / 2, shortlist[::-1]
    ranked = [each.decision for each in priced(likeliest, "rank", range(_WALKS_TO_RANK), halfway)]
    picked = (ranked or likeliest)[:_COSTLIEST]
    found = priced(picked, "price", range(_LEAST_WALKS_TO_PRICE, _WALKS_TO_PRICE), end)
    return sorted(found, key=lambda each: not each.cost.interval[0] > 0)  # The sure ones first.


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
