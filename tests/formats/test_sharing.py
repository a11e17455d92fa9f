"""A slow bot under a time budget, with a scripted executor and clock."""

import pytest

from arena.cli.tournaments.slow_bots import slow_bots, slow_bots_without_matches
from tests.support.scripted import PacedExecutor

QUICK = ["a", "b", "c", "d"]
INSTANT = (0.00005, 0.008)


def boards_of(cup, slow_pace, lines="", bots=(*QUICK, "slow"), name="cup", seconds=30):
    def pace(spec, bot):
        return slow_pace(spec) if bot.startswith("slow") else INSTANT

    file = cup.file(f"seed = 1\n{lines}", bots, name, boards=None)
    standings = cup.run(file, PacedExecutor(pace, workers=2), seconds)[1]
    return {row.bot: row for row in standings.overall.rows}


@pytest.mark.parametrize(
    "slow_pace",
    [
        pytest.param(lambda spec: (0.5, 0.008), id="it thinks for long"),
        pytest.param(lambda spec: (0.01, 0.008), id="it thinks a little"),
        pytest.param(lambda spec: (0.00005, 1.5), id="it is slow to start"),
        pytest.param(
            lambda spec: INSTANT if "timing" in spec.fixture.id else (0.3, 0.008),
            id="it is quick while it is timed",
        ),
    ],
)
def test_a_slow_bot_gets_fewer_boards_and_the_others_keep_a_third_of_theirs(cup, slow_pace):
    without = boards_of(cup, None, bots=QUICK, name="without")
    assert slow_bots(cup.last_run) == {}
    beside = boards_of(cup, slow_pace)
    assert all(beside[bot].boards > without[bot].boards / 3 for bot in QUICK)
    assert 0 < beside["slow"].boards < beside["a"].boards / 2
    assert beside["slow"].sigma > beside["a"].sigma
    assert [*slow_bots(cup.last_run)] == ["slow"]
    assert cup.last_run.state.results.tournament.settings.boards["coch"] >= 90


def test_a_second_run_does_not_go_to_the_matches_that_the_first_passed_over(cup):
    first = boards_of(cup, lambda spec: (0.2, 0.008))
    second = boards_of(cup, lambda spec: (0.2, 0.008))
    assert second["a"].boards > 1.6 * first["a"].boards
    assert second["slow"].boards > first["slow"].boards


def test_a_bot_too_slow_for_one_board_is_named_and_holds_nobody_up(cup):
    without = boards_of(cup, None, bots=QUICK, name="without", seconds=15)
    rows = boards_of(cup, lambda spec: (0.8, 0.008), seconds=15)
    assert "slow" not in rows
    assert rows["a"].boards > 0.75 * without["a"].boards
    (told,) = slow_bots_without_matches(cup.last_run)
    assert told.startswith("slow had no time for a board of Cöch. That would take --for ")


def test_a_bot_that_keeps_to_the_average_plays_as_much_as_the_others(cup):
    rows = boards_of(
        cup,
        lambda spec: (0.02 + 0.1 / spec.boards, 0.008),
        "limits.average_seconds = 0.02",
        seconds=300,
    )
    assert slow_bots(cup.last_run) == {}
    assert rows["slow"].boards > 0.8 * rows["a"].boards


def test_of_two_bots_neither_is_slow(cup):
    rows = boards_of(cup, lambda spec: (0.05, 0.008), bots=["a", "slow"])
    assert rows["slow"].boards == rows["a"].boards > 10
    assert slow_bots(cup.last_run) == {}


def test_settling_shortens_a_slow_bots_matches_and_passes_over_none(cup):
    rows = boards_of(cup, lambda spec: (0.05, 0.008), "settle = 1\nrounds = 2")
    assert cup.last_run.format.is_over
    assert rows["slow"].boards == 8 < rows["a"].boards
