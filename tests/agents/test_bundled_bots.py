"""The greedy and heuristic bots over whole boards: always legal, and ranked as advertised."""

from itertools import combinations
from math import sqrt
from random import Random
from statistics import mean, stdev

import pytest

from arena.engine.keyed_random import KeyedRandom
from arena.games import GAMES
from arena.games.cego.contracts import CONTRACTS, LADDER
from tests.agents.tables import BOTS, Seat, play
from tests.support.seats import SEATS

LUCK = KeyedRandom(b"bundled bots")
STRONGEST_FIRST = ("heuristic", "greedy", "passive", "random")
CEGO_SEATINGS = ((0, 1, 3, 2), (1, 2, 0, 3), (2, 3, 1, 0), (3, 0, 2, 1))
# With even chances, nearly every auction would end before the rarer contracts could be bid.
LIKELIER = {"pass": 8, **dict.fromkeys(("hold", *LADDER), 10)}


def is_clear_lead(margins):
    """Whether the boards won outnumber those lost by two standard errors."""
    results = [(margin > 0) - (margin < 0) for margin in margins]
    return mean(margins) > 0 and mean(results) > 2 * stdev(results) / sqrt(len(results))


def advise_random_play(bot, game, boards):
    """Each view that random players meet, with the bot's choice in it."""
    rng = Random(1)
    for number in range(boards):
        board = LUCK.board(GAMES[game], number)
        seats = [Seat(board, seat) for seat in SEATS]
        while board.scores is None:
            view = seats[board.deal.turn].view()
            yield view, BOTS[bot](view)
            weights = [LIKELIER.get(action, 1) for action in view.legal]
            board.apply(rng.choices(view.legal, weights)[0])


@pytest.mark.parametrize("bot", ["greedy", "heuristic"])
@pytest.mark.parametrize("game", ["coch", "coinche"])
def test_every_choice_in_a_team_game_is_legal(bot, game):
    choices = list(advise_random_play(bot, game, boards=16))
    assert {view.phase for view, _ in choices} == set(GAMES[game].phases)
    assert [(view, action) for view, action in choices if action not in view.legal] == []


@pytest.mark.parametrize("bot", ["greedy", "heuristic"])
def test_every_choice_is_legal_from_both_sides_of_each_cego_contract(bot):
    roles = set()
    for view, action in advise_random_play(bot, "cego", boards=100):
        assert action in view.legal, view
        if view.phase == "play":
            roles.add((view.contract.name, view.contract.seat == view.seat))
    assert roles == {(name, declaring) for name in CONTRACTS for declaring in (True, False)}


@pytest.mark.parametrize(("game", "boards"), [("coch", 100), ("coinche", 10)])
@pytest.mark.parametrize(
    ("stronger", "weaker"),
    [*(("heuristic", other) for other in STRONGEST_FIRST[1:]), ("greedy", "random")],
)
def test_the_stronger_team_wins_a_duplicate_match(game, boards, stronger, weaker):
    margins = [
        play(LUCK.board(GAMES[game], number), [stronger, weaker] * 2).scores[0]
        + play(LUCK.board(GAMES[game], number), [weaker, stronger] * 2).scores[1]
        for number in range(boards)
    ]
    assert is_clear_lead(margins)


def test_a_cego_match_ranks_the_bots_in_order():
    boards = [dict.fromkeys(STRONGEST_FIRST, 0) for _ in range(60)]
    for number, totals in enumerate(boards):
        for seating in CEGO_SEATINGS:
            names = [STRONGEST_FIRST[index] for index in seating]
            scores = play(LUCK.board(GAMES["cego"], number), names).scores
            for name, score in zip(names, scores, strict=True):
                totals[name] += score
    for stronger, weaker in combinations(STRONGEST_FIRST, 2):
        if (stronger, weaker) != ("greedy", "passive"):  # Too close to tell in one match.
            margins = [totals[stronger] - totals[weaker] for totals in boards]
            assert is_clear_lead(margins), (stronger, weaker)
