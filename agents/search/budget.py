"""Decide how much to search under `average_seconds`, from estimated costs and never from a clock.

The effort is then a function of the lines alone, so an audit can repeat it.
"""

import math
import random

from arena.sdk import View

SHARE_OF_AVERAGE = 0.6
"""The rest is a margin for a host that is slower than the one that gave these estimates."""
SHARE_OF_ALLOWED = 0.25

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


def is_bank_nearly_empty(view: View) -> bool:
    """Return whether the bank has fallen so far that it pays for no search at all."""
    return view.average_seconds is not None and _fullness(view) <= 0


def _fullness(view: View) -> float:
    return min(1.0, 2 * view.allowed_seconds / view.move_seconds - 0.5)


class Budget:
    """A budget holds the estimated seconds that are left for one decision."""

    def __init__(self, view: View, playouts_per_sample: int) -> None:
        self._sample_seconds = SAMPLE_SECONDS[view.game]
        self._playout_seconds = TRICK_SECONDS[view.game, view.phase] * len(view.hand)
        self._playouts_per_sample = playouts_per_sample
        self._seconds = math.inf
        if view.average_seconds is not None:
            self._seconds = self._seconds_for_samples(view, view.average_seconds)

    @property
    def allows_search(self) -> bool:
        return self._seconds > 0

    def take_samples(self, wanted: int, actions: int) -> int:
        """Pay for up to `wanted` samples on which to try so many actions, and return how many."""
        cost = self._cost_of_sample(actions)
        taken = int(min(wanted, self._seconds / cost + 0.5))
        self._seconds -= taken * cost
        return taken

    def _cost_of_sample(self, actions: int) -> float:
        playouts = min(actions, self._playouts_per_sample)
        return self._sample_seconds + playouts * self._playout_seconds

    def _seconds_for_samples(self, view: View, average: float) -> float:
        first = slowest_first = FIRST_SAMPLE_SECONDS[view.game]
        if any(action in PIP_BIDS for _, action in view.moves):
            first, slowest_first = FIRST_SAMPLE_SECONDS_AFTER_PIP_BIDS, MOST_SECONDS_AFTER_PIP_BIDS
        least = LEAST_SAMPLES[view.game] * self._cost_of_sample(self._playouts_per_sample)
        most = SHARE_OF_ALLOWED * view.allowed_seconds - slowest_first
        # The bank falls only if the estimates are too low for this host. Ease off as it does.
        earned = _fullness(view) * SHARE_OF_AVERAGE * average - REQUEST_SECONDS
        # If no decision can afford a useful search, a share of them pool what the others save.
        if least > most or random.random() * (first + least) > earned:
            return 0.0
        return min(most, max(least, earned - first))
