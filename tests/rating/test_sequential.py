"""The test behind `compare`, which may be looked at after every board."""

import random

from arena.rating.sequential import SequentialTest


def verdict(differences, margin=0.0):
    test = SequentialTest(typical=1, margin=margin)
    for difference in differences:
        test.add(difference)
        if test.verdict != "undecided":
            break
    return test.verdict


def test_looking_after_every_board_seldom_names_a_winner_between_equals():
    chance = random.Random(3)

    def long_tailed():
        return (chance.choice((-1, 1)) * chance.paretovariate(2.5) for _ in range(600))

    assert sum(verdict(long_tailed()) != "undecided" for _ in range(200)) <= 10


def test_each_verdict_is_reached():
    assert verdict([2, 0, -2, 2] * 100) == "a"
    assert verdict([-2, 0, 2, -2] * 100) == "b"
    assert verdict([0] * 100, margin=0.1) == "even"
    assert verdict([0] * 50, margin=0.1) == "undecided"
