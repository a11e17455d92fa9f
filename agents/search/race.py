"""Find the best action with few playouts, by dropping the actions that fall behind."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from math import sqrt
from operator import sub
from typing import NamedTuple, TypeVar

from budget import Budget

Guess = TypeVar("Guess")

MOST_SAMPLES = 200
"""No effort may ask for more samples than this."""


class Effort(NamedTuple):
    playouts: int
    samples: int
    first_lap: int
    lap: int
    """Actions are compared after the `first_lap` samples, and then after every `lap` more."""
    standard_errors: float
    """An action is dropped once it is this far behind."""


def best_action(
    actions: list[str],
    samples: Iterator[Guess],
    judge: Callable[[Guess, list[str]], list[float]],
    effort: Effort,
    budget: Budget,
    head_starts: Mapping[str, float] | None = None,
) -> str:
    """Return the action that earns the most over the samples, or the first of those that tie.

    `judge` returns what each action earns on one sample. All actions are judged on the same
    samples, so the luck of the cards cancels. A head start is added to an action's sum.
    """
    results: dict[str, list[float]] = {action: [] for action in actions}
    starts = head_starts or dict.fromkeys(actions, 0.0)
    leader, lap, playouts = actions[0], effort.first_lap, effort.playouts
    while len(results) > 1 and playouts > 0:
        running, room = list(results), min(effort.samples, MOST_SAMPLES) - len(results[leader])
        if not (lap := budget.take_samples(min(lap, room), len(running))):
            break
        for sample in islice(samples, lap):
            for action, result in zip(running, judge(sample, running), strict=True):
                results[action].append(result)
        if len(results[leader]) < 2:  # The samples have run out.
            break
        playouts -= lap * len(running)
        lap = effort.lap
        leader = max(running, key=lambda action: sum(results[action], starts[action]))
        for action in running:
            if action != leader and is_beaten(results[action], results[leader], effort):
                del results[action]
    return leader


def is_beaten(own: list[float], leaders: list[float], effort: Effort) -> bool:
    """Return whether an action's results trail the leader's by enough standard errors to drop it.

    An action that has always tied is dropped too, since it is most likely an equivalent move.
    """
    gaps = list(map(sub, leaders, own))
    mean = sum(gaps) / len(gaps)
    variance = sum((gap - mean) ** 2 for gap in gaps) / (len(gaps) - 1)
    return mean >= effort.standard_errors * sqrt(variance / len(gaps))
