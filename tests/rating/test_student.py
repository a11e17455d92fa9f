import math
from statistics import NormalDist

import pytest

from arena.rating.student import critical_value

each_rate = pytest.mark.parametrize("rate", [0.05, 0.05 / 59, 5e-5])


@each_rate
def test_it_equals_the_closed_forms(rate):
    inside, both = 1 - rate, math.sqrt(rate * (2 - rate))
    assert [critical_value(rate, freedom) for freedom in (1, 2, 4)] == pytest.approx(
        [
            1 / math.tan(math.pi * rate / 2),
            inside * math.sqrt(2) / both,
            2 * math.sqrt(math.cos(math.acos(both) / 3) / both - 1),
        ],
        rel=1e-10,
    )


@each_rate
def test_with_very_many_boards_it_is_the_normal_quantile(rate):
    assert critical_value(rate, 1e12) == pytest.approx(-NormalDist().inv_cdf(rate / 2), rel=1e-10)


@pytest.mark.parametrize(
    ("freedom", "t"), [(1.5, 6.017), (5, 2.571), (10, 2.228), (30, 2.042), (1000, 1.962)]
)
def test_it_matches_the_tables(freedom, t):
    assert critical_value(0.05, freedom) == pytest.approx(t, abs=0.0005)
