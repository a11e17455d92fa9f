"""Robbins's normal mixture: a bound on a sum that holds however often it is looked at.

If each term is as likely to be negative as positive, the chance that the sum ever passes the bound,
in either direction, is at most the error rate, however long the tails.
"""

import math

# The bound is tightest at about ten times this many terms of the typical size.
_PRIOR_TERMS = 10


def bound_on_sum(squares: float, typical: float, error_rate: float) -> float:
    """Return the bound, given the sum of the terms' squares. `typical` affects only its speed."""
    prior = _PRIOR_TERMS * typical**2
    return math.sqrt((squares + prior) * math.log((squares + prior) / prior / error_rate**2))
