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
from arena.sdk import View, make_view, play_table
from arena_classics import bridge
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


def test_with_a_nearly_empty_bank_it_beats_random_at_coinche_without_its_fitted_parts(monkeypatch):
    bot = getmodule(act)
    monkeypatch.delitem(bot.AUCTIONS, "coinche")
    monkeypatch.delattr(bot.coinche_search, "play")
    bids = set()

    def short_of_time(view):
        view.allowed_seconds = 0.2
        action = act(view)
        if view.phase == "auction":
            bids.add(action.split()[0])
        return action

    seats = [short_of_time, BOTS["random"]] * 2
    scores = play_table("coinche", seats, boards=10, average_seconds=0.002)
    assert sum(each[0] + each[2] for each in scores) > 0
    assert {"bid", "pass"} <= bids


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
    beliefs = bot.coinche_search.Beliefs
    calls, costs = Counter(), []

    def count_samples(owner, name):
        samples = getattr(owner, name)

        def counted(source):
            for sample in samples(source):
                calls["sample"] += 1
                yield sample

        monkeypatch.setattr(owner, name, counted)

    def count_playouts(owner, name):
        play_out = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args: calls.update(["playout"]) or play_out(*args))

    def priced(view):
        calls.clear()
        action = act(view)
        trick_seconds = budget.TRICK_SECONDS[game, view.phase] if calls["playout"] else 0
        costs.append(
            budget.REQUEST_SECONDS
            + budget.FIRST_SAMPLE_SECONDS[game] * bool(calls["sample"])
            + budget.SAMPLE_SECONDS[game] * calls["sample"]
            + trick_seconds * len(view.hand) * calls["playout"]
        )
        return action

    count_samples(bot, "likely_samples")
    count_samples(beliefs, "samples")
    count_playouts(bot, "play_out")
    count_playouts(bot.coinche_search.Table, "play_out")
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


def test_with_no_time_to_search_it_plays_coch_as_heuristic_does():
    def both(view):
        view.allowed_seconds = 0.2
        action = BOTS["heuristic"](view)
        assert act(view) == action
        return action

    assert len(play_table("coch", [both] * 4, boards=30, average_seconds=0.002)) == 30


def test_a_budget_that_one_lap_has_overdrawn_allows_no_more_samples():
    for milliseconds in range(30, 60):
        spent = budget.Budget(make_view(bridge.GAME, move_seconds=4 * milliseconds / 1000), 36)
        assert spent.take_samples(100, actions=36) >= 2
        assert spent.take_samples(100, actions=1) >= 0
