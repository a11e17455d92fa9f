"""Search in a game of which the bot knows nothing, by playouts that need only the rules."""

import random
import time
from collections.abc import Iterator
from contextlib import suppress

from budget import Budget, moves_left
from race import Effort, best_action

from arena.sdk import Sample, View

MOVES_PER_DECISION = 8000
MOST_PLAYOUTS = 400
SHARE_OF_TIME_TO_GIVE_UP = 0.5


class Order(dict[str, float]):
    """A random order in which every seat prefers the actions that name cards. Calls come last."""

    def __init__(self, cards: set[str]) -> None:
        self._cards = cards

    def __missing__(self, action: str) -> float:
        self[action] = random.random() if action.split()[-1] in self._cards else 1.0
        return self[action]


Guess = tuple[Sample, Order]


def choose(view: View, share: float) -> str:
    """Return the best action that this share of the usual effort finds."""
    cards = {*view.dealt, *view.pickup, *view.unseen, *view.shown}
    # The first action wins ties, and is taken unsearched. Of calls, that is the most passive.
    actions = view.legal[:]
    if cards.issuperset(actions):
        random.shuffle(actions)
    budget = Budget(view, playouts_per_sample=len(actions))
    if not budget.allows_search:
        return actions[0]
    rivals = [side[0] for side in view.sides if view.seat not in side]

    def judge(guess: Guess, running: list[str]) -> list[float]:
        ends = (played_out(*guess, action) for action in running)
        return [end[view.seat] - sum(end[seat] for seat in rivals) / len(rivals) for end in ends]

    playouts = int(share * min(MOST_PLAYOUTS, MOVES_PER_DECISION / moves_left(view)))
    first_lap = max(2, playouts // (2 * len(actions)))
    effort = Effort(
        max(playouts, 1), 100, first_lap, lap=max(2, first_lap // 4), standard_errors=1.5
    )
    return best_action(actions, guesses(view, cards), judge, effort, budget)


def guesses(view: View, cards: set[str]) -> Iterator[Guess]:
    """Yield guesses until none is found, or until the game proves far slower than estimated.

    The clock only prevents a timeout. Long before that, the count of playouts has ended the search.
    """
    end = time.process_time() + SHARE_OF_TIME_TO_GIVE_UP * view.allowed_seconds
    with suppress(ValueError):
        while time.process_time() < end:
            yield view.sample(), Order(cards)


def played_out(start: Sample, order: Order, action: str) -> tuple[float, ...]:
    """Return the points after an action, if each seat then follows the order, or calls plainly.

    Random calls would make any auction absurd. One order for all actions lets most luck cancel.
    """
    sample, rank = start.copy(), order.__getitem__
    sample.apply(action)
    while legal := sample.legal:
        action = min(legal, key=rank)
        sample.apply(action if order[action] < 1 else sample.playout_call())
    assert sample.points is not None
    return sample.points
