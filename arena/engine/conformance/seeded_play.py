"""Boards played with seeded choices, and the check of their scores."""

import math
from collections.abc import Sequence

from arena.engine.board import Board
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.errors import GameError

KEYED = KeyedRandom(b"conformance")

_CHANCES_OF_THE_FIRST_ACTION = (0.8, 0, 0.5)


def played_board(game: Game, number: int) -> Board:
    """Return a finished board. A kind of action is chosen first, so that rare ones come up."""
    board = KEYED.board(game, number)
    # Board 0 is played as the referee plays a seat that has faulted.
    passive = _CHANCES_OF_THE_FIRST_ACTION[number % 3] if number else 1
    while board.next_decision():
        legal = board.deal.legal
        chance, percent = divmod(KEYED.number(number, len(board.events)), 100)
        if percent < 100 * passive:
            board.apply(legal[0])
            continue
        verbs = sorted({action.split()[0] for action in legal})
        chance, verb = divmod(chance, len(verbs))
        actions = [action for action in legal if action.split()[0] == verbs[verb]]
        board.apply(actions[chance % len(actions)])
    return board


def check_scores(board: Board) -> None:
    game, scores = board.game, board.scores or ()
    for deal in board.finished:
        _check_numbers("a deal's points", deal.points or (), game)
    _check_numbers("a board's scores", scores, game)
    if min(scores) < game.forfeit and not game.scores_below_forfeit:
        raise GameError(
            f"a score is below the forfeit: a board ended on {list(scores)}, and `forfeit_score` "
            f"is {game.forfeit:g}. Lower that, so that a fault costs as much as the worst loss."
        )


def _check_numbers(what: str, numbers: Sequence[float], game: Game) -> None:
    are_numbers = all(type(each) in (int, float) and math.isfinite(each) for each in numbers)
    if not are_numbers or len(numbers) != len(game.seats):
        raise GameError(f"{what} are {list(numbers)}, which is not one number per seat.")
    if any(numbers[seat] != numbers[side[0]] for side in game.sides for seat in side):
        raise GameError(f"{what} are {list(numbers)}, but the seats of a side must score alike.")
