"""This module runs a review on every core, until its time or the stored boards are used up."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from arena.execution.calls import CallPool
from arena.review.costs import Estimate
from arena.review.findings import Findings
from arena.review.judging import Decision, Judged, Reference, judge, priced_again
from arena.review.stretches import StoredBoards, Stretch

LEAST_DEALS = 10
"""With fewer different deals than this, an interval would say nothing."""
COSTLIEST = 5

_SHARE_FOR_DEALS = 0.85
_WALKS_TO_RANK = 3
_WALKS_TO_PRICE = 14
_FAULTS_TO_GIVE_UP = 4


class Costly(NamedTuple):
    decision: Decision
    cost: Estimate


class Review(NamedTuple):
    findings: Findings
    costliest: list[Costly]
    is_complete: bool
    """If so, every stored board was read before the time was up."""


def review(
    boards: StoredBoards,
    reference: Reference,
    seconds: float,
    workers: int,
    on_progress: Callable[[Findings], None],
) -> Review:
    findings, deadline = Findings(), time.monotonic() + _SHARE_FOR_DEALS * seconds

    def goes_on(_: Stretch) -> bool:
        if len(findings.faults) >= max(_FAULTS_TO_GIVE_UP, findings.deals):
            return False
        return time.monotonic() < deadline or findings.distinct_deals < LEAST_DEALS

    def least() -> int:
        return LEAST_DEALS if findings.distinct_deals < LEAST_DEALS else 1

    with closing(CallPool(workers)) as pool:
        stretches = takewhile(goes_on, boards.stretches())
        calls: Iterator[Callable[[], Judged]] = (
            partial(judge, stretch, reference, deadline, least()) for stretch in stretches
        )
        for _, judged in pool.as_finished(calls):
            findings.add(judged)
            on_progress(findings)
        is_complete = time.monotonic() < deadline
        has_enough = findings.distinct_deals >= LEAST_DEALS
        return Review(
            findings, costliest_of(findings.shortlist, pool) if has_enough else [], is_complete
        )


def costliest_of(shortlist: Sequence[Decision], pool: CallPool) -> list[Costly]:
    """Pick the costliest on one set of guesses, and price them on another.

    The largest of many noisy estimates is too high, so none that was used to pick is reported.
    """

    def priced(decisions: Sequence[Decision], walks: int, seed: str) -> list[Costly]:
        calls = (partial(priced_again, each, walks, seed) for each in decisions)
        costs = [Costly(decisions[index], cost) for index, cost in pool.as_finished(calls)]
        return sorted((each for each in costs if each.cost.mean > 0), key=lambda c: -c.cost.mean)

    picked = priced(shortlist, _WALKS_TO_RANK, "rank")[:COSTLIEST]
    return priced([each.decision for each in picked], _WALKS_TO_PRICE, "price")
