"""Each format in the one loop, with a scripted executor and clock, and a real database."""

from collections import Counter
from contextlib import closing
from itertools import islice

import pytest

from arena.errors import HostError, InputError, with_hint
from arena.execution.executor import Unplayable
from arena.execution.loop import MAX_TRIES
from arena.tournament.formats.ladder import Usage
from arena.tournament.live import enter_bots
from tests.formats.cup import STRENGTHS
from tests.support.scripted import ScriptedExecutor


def test_a_round_robin_that_is_stopped_plays_only_what_is_missing(cup):
    file, executor = cup.file("rounds = 2"), ScriptedExecutor(workers=2)
    assert cup.run(file, executor, stop_after=5)[1].matches_played == 5
    assert len(executor.dropped) == 2
    schedule, standings = cup.run(file, again := ScriptedExecutor(workers=2))
    assert (len(again.started), standings.matches_played, len(schedule)) == (7, 12, 12)


def test_a_match_that_the_host_fails_is_played_again_and_at_last_given_up(cup):
    failures = iter([True] * (MAX_TRIES - 1))
    executor = ScriptedExecutor(fails=lambda fixture: next(failures, False))
    assert cup.run(cup.file(), executor)[1].matches_played == 6
    assert sorted(Counter(executor.started).values()) == [1] * 5 + [MAX_TRIES]
    with pytest.raises(HostError, match=r"failed 3 times.*the disk failed") as caught:
        cup.run(cup.file("rounds = 2"), ScriptedExecutor(fails=lambda fixture: True))
    assert "fewer --workers" in with_hint(caught.value)


def test_a_budget_is_used_and_kept_and_a_later_one_adds_rounds(cup):
    file, executor = cup.file(), ScriptedExecutor(workers=2, seconds=lambda fixture: 10)
    _, first = cup.run(file, executor, seconds=320)
    assert 319 <= executor.now <= 320
    assert first.matches_played == 58  # The first 20 s go to timing the bots.
    boards = [row.boards for row in first.overall.rows]
    assert max(boards) - min(boards) <= 20
    schedule, whole = cup.run(file, executor)
    assert whole.matches_played == len(schedule) == 60
    assert cup.run(file, executor, seconds=61)[1].timed_rounds == 12


def test_settle_draws_one_schedule_whatever_the_workers_their_pace_and_the_stops(cup):
    lines = "seed = 3\nsettle = 1\nmargin = 0.05"
    schedule, standings = cup.run(cup.file(lines), ScriptedExecutor(strengths=STRENGTHS))
    assert standings.settled_bots == ("heuristic",)
    assert len(schedule) > 12

    def uneven():
        return ScriptedExecutor(5, STRENGTHS, seconds=lambda fixture: int(fixture.id, 16) % 7)

    other = cup.file(lines, name="other")
    cup.run(other, uneven(), stop_after=9)
    assert cup.run(other, uneven())[0] == schedule


def test_a_ladder_rests_once_it_has_nothing_to_learn(cup):
    run = cup.ladder(cup.file(), executor := ScriptedExecutor(2, STRENGTHS))
    played = [result for result in run.play() if result]
    standings, are_current = run.state.results.stored_standings()
    assert (are_current, standings.matches_played) == (True, len(played))
    assert not any(row.provisional for row in standings.overall.rows)
    assert executor.dropped == []
    assert not any(cup.ladder(cup.file(), executor).play())


def test_a_ladder_drops_a_long_match_for_a_new_bot_and_one_of_a_bot_that_has_left(cup):
    executor = ScriptedExecutor(seconds=lambda fixture: 3600)
    run = cup.ladder(cup.file(bots=["greedy", "random"]), executor)
    with closing(run.play()) as moments:

        def enter(*bots):
            run.format.follow(enter_bots(cup.file(bots=bots), cup.runtime, print), 0.25, Usage())
            began, count = executor.now, len(executor.started)
            while len(executor.started) == count:
                next(moments)
            return executor.now - began

        next(moments)
        assert 40 < enter("greedy", "random", "passive") < 41
        assert "passive" in executor.started[-1].bots
        assert enter("greedy", "random") < 1
        assert executor.dropped == executor.started[:2]


def test_a_ladder_passes_over_the_bot_whose_matches_the_host_fails(cup):
    executor = ScriptedExecutor(1, STRENGTHS, fails=lambda fixture: "greedy" in fixture.bots)
    run = cup.ladder(cup.file(), executor)
    list(run.play())
    assert [*map(str, cup.warnings)] == ["the ladder continues without greedy: the disk failed."]
    assert {row.bot for row in run.standings().overall.rows} == STRENGTHS.keys() - {"greedy"}


@pytest.mark.parametrize("broken", STRENGTHS)
def test_a_ladder_that_wakes_to_a_bot_that_no_longer_builds_plays_on_with_the_rest(cup, broken):
    def build(entries, tournament):
        if entries[0].name == broken:
            return Unplayable(broken, InputError("no runtime."))
        return ScriptedExecutor.build(executor, entries, tournament)

    list(cup.ladder(cup.file(), ScriptedExecutor()).play())  # Equal bots, which stay in doubt.
    executor = ScriptedExecutor()
    executor.build = build
    with closing(cup.ladder(cup.file(), executor, margin=0.01).play()) as moments:
        assert len(list(islice(filter(None, moments), 6))) == 6
    assert not any(broken in fixture.bots for fixture in executor.started)
