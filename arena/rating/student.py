"""The quantiles of Student's t distribution."""

import math
from functools import lru_cache

import numpy as np

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(64)
_NEWTON_STEPS = 8
_NEGLIGIBLE = 40  # The tail is integrated until its density has fallen by e to this power.


@lru_cache(maxsize=4096)
def critical_value(error_rate: float, freedom: float) -> float:
    """Return the size that t exceeds with a chance of `error_rate`, for any `freedom` from 1 up.

    With t = sqrt(freedom) * sinh(u), the density of u is in proportion to cosh(u) ** -freedom. That
    is smooth and log-concave, so Newton's method on the logarithm of its tail always converges.
    """
    span = math.asinh(math.sqrt(math.expm1(2 * _NEGLIGIBLE / freedom)))

    def density_and_tail(start: float) -> tuple[float, float]:
        points = np.append(start, start + span * (_NODES + 1) / 2)
        # cosh itself would round to 1 when the freedom is large.
        densities = np.exp(-freedom / 2 * np.log1p(np.sinh(points) ** 2))
        return float(densities[0]), float(densities[1:] @ _WEIGHTS) * span / 2

    u = 0.0
    wanted = error_rate * density_and_tail(u)[1]
    for _ in range(_NEWTON_STEPS):
        density, tail = density_and_tail(u)
        u += math.log(tail / wanted) * tail / density
    return math.sqrt(freedom) * math.sinh(u)
