"""Under `average_seconds`, the search bot spends what it may, as its lines alone decide."""

import copy
import random
from collections import Counter
from inspect import getmodule
from statistics import mean

import pytest

from agents.search import budget
from arena.bundled import bundled_bots
from arena.games import DEFAULT_GAMES, GAMES
from arena.sdk import Sample, View, play_table
from tests.agents.tables import BOTS, position
from tests.games.random_play import played_deals
from tests.sdk.replays import board_of, view_on

act = BOTS["search"]
SOURCE = {file.name: file.read_text() for file in bundled_bots()["search"].glob("*.py")}


@pytest.fixture
def samples_drawn(monkeypatch):
    """Return a function that counts the samples that the bot draws for a view."""
    drawn, sample = [], View.sample
    monkeypatch.setattr(View, "sample", lambda view: drawn.append(view) or sample(view))

    def count(view, average, allowed=1.0):
        view = copy.copy(view)
        view.average_seconds, view.allowed_seconds = average, allowed
        drawn.clear()
        assert act(view) in view.legal
        return len(drawn)

    return count


def test_its_effort_grows_with_the_average_and_falls_with_the_bank(samples_drawn):
    view = position("coch", {0: "1J 9J 1F 2F 5F 9F 10F"})

    def effort(*times):
        random.seed(1)
        return sum(samples_drawn(view, *times) for _ in range(10))

    assert effort(0.001) < effort(0.02) < effort(0.1)
    assert effort(0.02, 0.2) == 0 < effort(0.02, 0.5) < effort(0.02)


@pytest.mark.parametrize("name", DEFAULT_GAMES)
def test_with_an_empty_bank_every_decision_gets_a_legal_action_unsampled(name, samples_drawn):
    phases = set()
    for record in played_deals(name)[:25]:
        board = board_of(name, record.dealer, record.layout)
        for _, action in record.moves():
            if len(board.deal.legal) > 1:
                assert samples_drawn(view_on(board), 0.02, 0.02) == 0
                phases.add(board.deal.phase)
            board.apply(action)
    assert phases == set(GAMES[name].phases)


@pytest.mark.parametrize(("game", "boards"), [("coch", 40), ("coinche", 4), ("cego", 10)])
def test_at_the_least_average_it_still_beats_random(game, boards):
    seats = [act, BOTS["random"]] * 2
    scores = play_table(game, seats, boards=boards, average_seconds=0.001)
    assert sum(each[0] + each[2] for each in scores) > 0


@pytest.mark.slow
@pytest.mark.parametrize("game", DEFAULT_GAMES)
@pytest.mark.parametrize(("average", "share"), [(0.002, 1), (0.02, 0.3)])
def test_the_work_that_it_does_keeps_to_the_average(monkeypatch, game, average, share):
    """Work is counted and priced, since a clock would measure the host. Benchmarks time it."""
    bot = getmodule(act)
    likely_samples, copy_sample = bot.likely_samples, Sample.copy
    calls, costs = Counter(), []

    def counted_samples(view):
        for sample in likely_samples(view):
            calls["sample"] += 1
            yield sample

    def counted_copy(sample):
        calls["playout"] += 1
        return copy_sample(sample)

    def priced(view):
        calls.clear()
        action = act(view)
        costs.append(
            budget.REQUEST_SECONDS
            + budget.FIRST_SAMPLE_SECONDS * bool(calls["sample"])
            + budget.SAMPLE_SECONDS[game] * calls["sample"]
            + budget.TRICK_SECONDS[view.phase] * len(view.hand) * calls["playout"]
        )
        return action

    for module in (bot, bot.cego_auction, bot.coinche_auction):
        monkeypatch.setattr(module, "likely_samples", counted_samples)
    monkeypatch.setattr(Sample, "copy", counted_copy)
    boards = round(GAMES[game].default_boards * share)
    play_table(game, [priced] + [BOTS["random"]] * 3, boards=boards, average_seconds=average)
    assert average / 4 < mean(costs) < average


@pytest.mark.slow
@pytest.mark.parametrize("game", DEFAULT_GAMES)
@pytest.mark.parametrize(("average", "share"), [(0.002, 1), (0.02, 0.3)])
def test_it_never_runs_out_of_time_at_a_real_table(referee, game, average, share):
    others = (bundled_bots()["random"] / "bot.py").read_text()
    boards = round(GAMES[game].default_boards * share)
    table = referee.table(SOURCE, others=others, game=game, boards=boards, average_seconds=average)
    assert table.faults == []


@pytest.mark.slow
@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_it_eases_off_on_a_host_that_is_five_times_slower(referee, game):
    slowed = """
import time

def slowed(view):
    began = time.process_time()
    action = act(view)
    end = began + 5 * (time.process_time() - began)
    while time.process_time() < end:
        pass
    return action

run(slowed)
"""
    source = SOURCE | {"bot.py": SOURCE["bot.py"].partition("if __name__")[0] + slowed}
    boards = GAMES[game].default_boards
    table = referee.table(source, game=game, boards=boards, average_seconds=0.002)
    assert table.faults == []
