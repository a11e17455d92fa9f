"""The gauntlet, as a format and beside a round robin, with a scripted executor."""

import random
from collections import Counter

import pytest
from msgspec.structs import replace

from arena.bots.bot_ref import BotRef
from arena.errors import InputError
from arena.rating.beats import beats
from arena.rating.totals import Against
from arena.store.roster import Roster
from arena.submission.lookup import find_bot
from arena.tournament.live import enter_bots
from tests.support.scripted import PacedExecutor, ScriptedExecutor
from tests.support.sources import PLAIN

UNSEEDED = 'baselines = ["random", "heuristic"]\n'
BASELINES = f"{UNSEEDED}seed = 1\n"
GAUNTLET = f'format = "gauntlet"\n{BASELINES}'
STRENGTHS = {"heuristic": 0.8, "random": -0.8, "best": 1.6, "good": 0, "copy": 0.8, "bad": -1.6}
BOTS = ["best", "good", "bad"]


def executor(workers=2):
    return ScriptedExecutor(workers, STRENGTHS)


def beaten(standings):
    return {row.bot: row.beats for row in standings.overall.rows if not row.baseline}


def test_each_bot_plays_only_the_baselines_and_all_play_the_same_deals(cup):
    schedule, standings = cup.run(
        cup.file(GAUNTLET + "rounds = 2", BOTS, boards=50), ran := executor()
    )
    assert Counter(each.bots for each in schedule) == {
        (bot, baseline): 2 for bot in BOTS for baseline in ("heuristic", "random")
    }
    deals = Counter((f.bots[1], f.round, ran.specs[f.id].key) for f in schedule)
    assert list(deals.values()) == [len(BOTS)] * 4
    assert len({key for *_, key in deals}) == 4
    assert beaten(standings) == {"best": ("heuristic", "random"), "good": ("random",), "bad": ()}


def test_another_entry_changes_nobodys_results(cup):
    def results(bots):
        rows = cup.run(cup.file(GAUNTLET, bots), ran := executor())[1].overall.rows
        return len(ran.started), {r.bot: (r.won, r.lost, r.beats) for r in rows if r.bot in BOTS}

    (first, before), (later, after) = results(BOTS), results([*BOTS, "copy"])
    assert (first, later, after) == (6, 2, before)


def test_a_gauntlet_plays_for_a_time_or_until_a_place_is_settled(cup):
    schedule, standings = cup.run(cup.file(GAUNTLET, BOTS), executor(), seconds=30)
    assert standings.timed_rounds > 5
    assert all(each.gauntlet for each in schedule)
    schedule, standings = cup.run(cup.file(GAUNTLET + "settle = 1", BOTS, "settled"), executor())
    assert standings.settled_bots == ("best",)
    assert all(each.gauntlet for each in schedule)


@pytest.mark.parametrize(
    ("lines", "bots"), [('format = "gauntlet"', BOTS), (GAUNTLET, ["random", "heuristic"])]
)
def test_a_gauntlet_needs_a_baseline_and_another_bot(cup, lines, bots):
    with pytest.raises(InputError, match=r"needs a baseline and another bot.* For example"):
        cup.run(cup.file(lines, bots), executor())


def test_a_round_robin_gives_at_most_a_fifth_of_its_time_to_an_unrated_gauntlet(cup, monkeypatch):
    monkeypatch.setattr("arena.tournament.plan.new_secret", lambda seed: b"the same each time")
    paced = PacedExecutor(lambda spec, bot: (0.002, 0.008), workers=2, strengths=STRENGTHS)
    file = cup.file(UNSEEDED + "rounds = 4", [*BOTS, "copy"], boards=50)
    schedule, standings = cup.run(file, paced)
    seconds = Counter()
    for each in schedule:
        seconds[each.gauntlet] += paced._cost(paced.specs[each.id])
    assert 0.1 < seconds[True] / seconds.total() <= 0.2
    assert {row.boards for row in standings.overall.rows} == {5 * 4 * 50}
    assert beaten(standings)["best"] == ("heuristic", "random")
    assert beaten(standings)["good"] == ("random",)
    assert standings.overall.undecided == {"copy": ("heuristic",)}
    assert cup.run(file, again := executor())[0] == schedule
    assert again.started == []


def test_one_round_of_a_small_field_still_decides_a_clear_lead_and_then_stops(cup):
    schedule, standings = cup.run(cup.file(BASELINES, [*BOTS, "copy"], boards=20), executor())
    assert "random" in beaten(standings)["best"]
    assert "heuristic" in standings.overall.undecided["copy"]
    drawn = Counter(each.bots[:2] for each in schedule if each.gauntlet)
    assert drawn["best", "random"] < drawn["copy", "heuristic"] <= 5


def test_a_classmate_that_leaves_changes_nobodys_marks(cup):
    bots = [*BOTS, "copy", "other"]
    before = beaten(cup.run(cup.file(BASELINES, bots, boards=100), executor())[1])
    after = beaten(cup.run(cup.file(BASELINES, bots[:2], boards=100), executor())[1])
    assert after == {bot: before[bot] for bot in bots[:2]}
    assert "random" in after["best"]


@pytest.mark.parametrize("lines", ["rounds = 2", "settle = 1"])
def test_with_a_seed_its_matches_are_the_same_on_any_workers_and_after_a_stop(cup, lines):
    def file(name):
        return cup.file(f"{BASELINES}{lines}", [*BOTS, "copy"], name, boards=50)

    whole = cup.run(file("whole"), executor(1))[0]
    assert sum(each.gauntlet for each in whole) >= 4
    for stop_after in (9, 9, 3, None):
        schedule = cup.run(file("stopped"), executor(3), stop_after=stop_after)[0]
    assert set(schedule) == set(whole)


def test_a_bot_that_is_no_better_is_seldom_said_to_beat_a_baseline_however_often_one_looks():
    chance, wrong = random.Random(1), 0
    for _ in range(200):
        games = [Against(), Against()]
        for _ in range(60):
            for met, boards in zip(games, (10, 1), strict=True):
                won = sum(chance.random() < 0.5 for _ in range(boards))
                met.won, met.lost = met.won + won, met.lost + boards - won
            if beats(games):
                wrong += 1
                break
    assert wrong <= 5


@pytest.mark.parametrize(
    ("games", "verdict"),
    [
        ([(23, 0, 2)], True),
        ([(6, 0, 2)], None),
        ([(2, 0, 23)], False),
        ([(0, 200, 0)], False),
        ([(90, 0, 10), (0, 0, 0)], None),
        ([(75, 0, 25), (1, 0, 4), (2, 0, 8)], None),
        ([(900, 0, 100), (10, 0, 190), (10, 0, 190)], False),
    ],
)
def test_the_verdict_on_wins_draws_and_losses(games, verdict):
    assert beats([Against(1, sum(each), *each) for each in games]) is verdict


def test_a_version_that_came_in_by_a_ladder_is_late_too(cup):
    def submit(name, version):
        (path := cup.folder / f"{name}.py").write_text(f"# {version}\n{PLAIN}")
        entry = find_bot(BotRef(path.name, cup.folder), cup.runtime).entry
        Roster(cup.runtime.database).add(replace(entry, owner=name), name, lambda: None)
        return entry.version

    file = cup.file(UNSEEDED + "rounds = 3", bots=(), boards=100)
    submit("one", 1), submit("other", 2)
    assert any(each.gauntlet for each in cup.run(file, executor())[0])
    later = submit("other", 3)
    enter_bots(file, cup.runtime, print)
    cup.run(file, executor())
    assert cup.last_run.state.results.tournament.settings.late == (later,)
