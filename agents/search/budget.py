"""Decide how much to search when time is short, from estimated costs and never from a clock.

The effort is then a function of the lines alone, so an audit can repeat it.
"""

import math
import random
from typing import NamedTuple

from arena.sdk import View

SHARE_OF_AVERAGE = 0.6
"""The rest is a margin for a host that is slower than the one that gave these estimates."""
SHARE_OF_ALLOWED = 0.25
AMPLE_SECONDS = 1.0
"""With this long for each move and no average, no search needs a budget."""

REQUEST_SECONDS = 0.0003
FIRST_SAMPLE_SECONDS = {"coch": 0.001, "coinche": 0.004, "cego": 0.001}
SAMPLE_SECONDS = {"coch": 0.00007, "coinche": 0.00015, "cego": 0.0005}
TRICK_SECONDS = {
    ("coch", "play"): 0.000065,
    ("coinche", "play"): 0.000025,
    ("cego", "exchange"): 0.00008,
    ("cego", "play"): 0.000065,
}

PIP_BIDS = {"one-pip", "two-pips", "different-pips", "pagat-first"}
"""After these bids in Cego few hands fit, and the first sample can take very long."""
FIRST_SAMPLE_SECONDS_AFTER_PIP_BIDS = 0.02
MOST_SECONDS_AFTER_PIP_BIDS = 0.2

LEAST_SAMPLES = {"coch": 5, "coinche": 15, "cego": 5}
"""With fewer samples than this, a search would choose mostly by luck."""

# In any other game, a sample replays the moves so far, and the first also studies them.
SECONDS_PER_MOVE = 0.000006
MOVES_TO_DEAL = 30
FIRST_SAMPLE_TIMES = 10
LEAST_SAMPLES_ELSEWHERE = 2


class Costs(NamedTuple):
    first_sample: float
    slowest_first_sample: float
    sample: float
    playout: float
    least_samples: int


def costs_of(view: View) -> Costs:
    if view.game not in SAMPLE_SECONDS:
        sample = SECONDS_PER_MOVE * (MOVES_TO_DEAL + len(view.moves))
        first, playout = FIRST_SAMPLE_TIMES * sample, SECONDS_PER_MOVE * moves_left(view)
        return Costs(first, first, sample, playout, LEAST_SAMPLES_ELSEWHERE)
    first = slowest = FIRST_SAMPLE_SECONDS[view.game]
    if any(action in PIP_BIDS for _, action in view.moves):
        first, slowest = FIRST_SAMPLE_SECONDS_AFTER_PIP_BIDS, MOST_SECONDS_AFTER_PIP_BIDS
    playout = TRICK_SECONDS[view.game, view.phase] * len(view.hand)
    return Costs(first, slowest, SAMPLE_SECONDS[view.game], playout, LEAST_SAMPLES[view.game])


def moves_left(view: View) -> int:
    """Estimate the moves that the deal has left, in a plug-in's game."""
    seats = sum(map(len, view.sides))
    draws = view.face_up.get("stock", 0) if view.tricks and view.pickup else 0
    return seats * (len(view.hand) + 1) + int(draws)


def is_bank_nearly_empty(view: View) -> bool:
    """Return whether the bank has fallen so far that it pays for no search at all."""
    return view.average_seconds is not None and _fullness(view) <= 0


def _fullness(view: View) -> float:
    return min(1.0, 2 * view.allowed_seconds / view.move_seconds - 0.5)


class Budget:
    """A budget holds the estimated seconds that are left for one decision."""

    def __init__(self, view: View, playouts_per_sample: int) -> None:
        self._costs = costs_of(view)
        self._playouts_per_sample = playouts_per_sample
        self._seconds = math.inf
        if view.average_seconds is not None or view.move_seconds < AMPLE_SECONDS:
            self._seconds = self._seconds_for_samples(view, view.average_seconds or math.inf)

    @property
    def allows_search(self) -> bool:
        return self._seconds > 0

    @property
    def is_limited(self) -> bool:
        return self._seconds < math.inf

    def take_samples(self, wanted: int, actions: int) -> int:
        """Pay for up to `wanted` samples on which to try so many actions, and return how many."""
        cost = self._cost_of_sample(actions)
        taken = max(0, int(min(wanted, self._seconds / cost + 0.5)))
        self._seconds -= taken * cost
        return taken

    def _cost_of_sample(self, actions: int) -> float:
        playouts = min(actions, self._playouts_per_sample)
        return self._costs.sample + playouts * self._costs.playout

    def _seconds_for_samples(self, view: View, average: float) -> float:
        first, slowest_first, _, _, least_samples = self._costs
        least = least_samples * self._cost_of_sample(self._playouts_per_sample)
        most = SHARE_OF_ALLOWED * view.allowed_seconds - slowest_first
        # The bank falls only if the estimates are too low for this host. Ease off as it does.
        earned = _fullness(view) * SHARE_OF_AVERAGE * average - REQUEST_SECONDS
        # If no decision can afford a useful search, a share of them pool what the others save.
        if least > most or random.random() * (first + least) > earned:
            return 0.0
        return min(most, max(least, earned - first))
