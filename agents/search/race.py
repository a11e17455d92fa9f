"""Find the best action with few playouts, by dropping the actions that fall behind."""

from collections.abc import Callable, Iterator
from itertools import islice
from math import sqrt
from operator import sub

from budget import Budget

from arena.sdk import Sample

Judge = Callable[[Sample, list[str]], list[float]]
"""A judge returns what each of the actions earns on one sample."""

FIRST_LAP, LAP = 10, 5
"""Actions are compared after the first FIRST_LAP samples, and then after every LAP more."""
MOST_SAMPLES = 90
STANDARD_ERRORS_BEHIND = 1.8


def best_action(
    actions: list[str], samples: Iterator[Sample], judge: Judge, playouts: int, budget: Budget
) -> str:
    """Return the action that earns the most over the samples, or the first of those that tie.

    All actions are judged on the same samples, so the luck of the cards cancels.
    """
    results: dict[str, list[float]] = {action: [] for action in actions}
    leader, lap = actions[0], FIRST_LAP
    while len(results) > 1 and playouts > 0 and len(results[leader]) < MOST_SAMPLES:
        running = list(results)
        if not (lap := budget.take_samples(lap, len(running))):
            break
        for sample in islice(samples, lap):
            for action, result in zip(running, judge(sample, running), strict=True):
                results[action].append(result)
        playouts -= lap * len(running)
        lap = LAP
        leader = max(running, key=lambda action: sum(results[action]))
        for action in running:
            if action != leader and is_beaten(results[action], results[leader]):
                del results[action]
    return leader


def is_beaten(own: list[float], leaders: list[float]) -> bool:
    """Return whether an action's results trail the leader's by enough standard errors to drop it.

    An action that has always tied is dropped too, since it is most likely an equivalent move.
    """
    gaps = list(map(sub, leaders, own))
    mean = sum(gaps) / len(gaps)
    variance = sum((gap - mean) ** 2 for gap in gaps) / (len(gaps) - 1)
    return mean >= STANDARD_ERRORS_BEHIND * sqrt(variance / len(gaps))
