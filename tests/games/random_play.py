"""Seeded random play, weighted so that every contract comes up."""

import random
from functools import cache

from arena.engine.deal import begin_deal
from arena.engine.keyed_random import KeyedRandom
from arena.games import GAMES

# Uniform choices would end nearly every auction at once, on a slam, a solo or a beggar.
_WEIGHTS = {"slam": 0.15, "coinche": 0.6, "solo": 0.3, "one-trick": 0.2, "beggar": 0.2, "hold": 4}
_WEIGHTS |= dict.fromkeys(["just-one", "one-pip", "two-pips", "different-pips"], 2)
_WEIGHTS |= {"cego": 3, "pagat-first": 8, "decline": 3, "ultimo": 0.5}
_BOARDS = {"coch": 40, "coinche": 12, "cego": 60}


def _choose(legal, chance, caution):
    verbs = list(dict.fromkeys(action.split()[0] for action in legal))
    weights = [caution if verb == "pass" else _WEIGHTS.get(verb, 1) for verb in verbs]
    [verb] = chance.choices(verbs, weights)
    return chance.choice([action for action in legal if action.split()[0] == verb])


def new_board(name, number):
    return KeyedRandom(b"random play").board(GAMES[name], number)


@cache
def played_boards(name):
    """Finished boards, shared among tests. `new_board` gives each one's start by its index."""
    chance = random.Random(name)
    boards = [new_board(name, number) for number in range(_BOARDS[name])]
    for number, board in enumerate(boards):
        for _ in range(20_000):
            board.apply(_choose(board.deal.legal, chance, caution=(1, 2, 12)[number % 3]))
            if board.scores is not None:
                break
        assert board.scores is not None, "the board does not end"
    return boards


def played_deals(name):
    return [deal for board in played_boards(name) for deal in board.finished]


def positions(name, record):
    """Replay a finished deal, yielding the one `Deal` before each move, and that move's action."""
    deal = begin_deal(GAMES[name], record.dealer, record.layout)
    for _, action in record.moves():
        yield deal, action
        deal.apply(action)


def replayed(name, record):
    deal = begin_deal(GAMES[name], record.dealer, record.layout)
    for _, action in record.moves():
        deal.apply(action)
    return deal
