"""Why one bot is above another."""

import re
from itertools import combinations

import pytest

from arena.errors import InputError
from arena.reports.explanation import explanation_of
from tests.reports.made_up import match, report_on

WEAK = ("x", "y", "z")


def explained(results, table="coch", bots=("us", "them"), **keys):
    return explanation_of(*report_on(results, **keys), table, *bots)


def test_why_they_are_above_us_although_we_beat_them():
    found = explained(
        [
            match("us", "them", 60, 10, 30),
            *(match("them", bot, 90, 0, 10) for bot in WEAK),
            *(match("us", bot, 60, 0, 40, faults=25) for bot in WEAK),
            *(match(*pair, 50, 0, 50) for pair in combinations(WEAK, 2)),
        ]
    )
    assert [(each.bot, each.shares) for each in found.opponents] == [(b, (0.9, 0.6)) for b in WEAK]
    lead, luck, *rest = found.sentences.values()
    assert lead.startswith("them is above us in Cöch: rank 1 with a rating of ")
    assert rest == [
        "Against us, them won 30 boards, drew 10 and lost 60. So us did better when they met, with "
        "65% of the wins. A draw counts as half a win.",
        "Against the 3 bots that both met, them took 90% of the wins and us 60%.",
        "The gap comes mainly from the 3 bots further down the rankings: them took 90% of the wins "
        "and us 60%. Beating them counts, but that is only one of us's 4 opponents.",
        "us had a fault on 75 of its 400 boards, and took 61% of the wins. On its boards with no "
        "fault, it took 75%.",
    ]
    assert luck.endswith("is too large to put down to luck: them is clearly ahead.")


def test_a_small_gap_could_be_luck_as_the_table_says():
    found = explained([match("us", "them", 11, 0, 9)])
    assert "could be luck: they are not yet separated" in found.sentences["luck"]
    assert found.sentences["gap"] == "The gap comes mainly from their results against each other."
    assert found.as_data()["could_be_luck"]
    assert found.rows[0].group == found.rows[1].group


def test_overall_it_says_which_game_the_gap_comes_from():
    results = [match("us", "them", 40, 0, 60), match("us", "them", 90, 0, 10, "coinche")]
    gap = explained(results, "overall").sentences["gap"]
    assert gap.startswith("By game, us's lead in rating is -1.")
    assert " in Cöch and +7." in gap
    assert "Coinche, which is 50% of the overall rating, adds most to the gap. There, the" in gap


def test_bots_that_met_other_opponents_are_not_compared_by_shares_alone():
    found = explained(
        [match("us", "x", 8, 0, 2), match("them", "y", 6, 0, 4), match("y", "x", 9, 0, 1)]
    )
    assert found.sentences["direct"].startswith("They have not met")
    assert found.rows[0].bot == "them"
    assert re.fullmatch(
        r"Their opponents were not all the same. All told, them took 60.0% of the wins against "
        r"bots rated 2\d.\d on average, and us took 80.0% against bots rated 1\d.\d. So the main "
        r"reason is that them met stronger bots.",
        found.sentences["gap"],
    )


@pytest.mark.parametrize("table", ["coch", "overall"])
def test_it_still_answers_while_the_table_lags_behind_a_new_version(table):
    games = ("coch", "coinche")
    report, _ = report_on([match(bot, "them", 9, 0, 1, g) for bot in ("us", "x") for g in games])
    _, totals = report_on([match("x", "them", 9, 0, 1, game) for game in games])
    assert (
        "us is above them" in explanation_of(report, totals, table, "us", "them").sentences["lead"]
    )


def test_a_bot_with_no_rank_is_refused_with_the_reason():
    with pytest.raises(InputError, match="us has no rank in Cöch, since it has no results"):
        explained([match("them", "x", 1, 0, 0)], idle=["us"])
