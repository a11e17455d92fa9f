"""This module says what a fault costs."""

from collections.abc import Collection

from arena.engine.cards import Points
from arena.engine.game import Game


def after_forfeits(game: Game, scores: Points, faulted: Collection[int]) -> Points:
    """Return the scores that count for a board that the referee played out.

    A side with a fault gets no more than the forfeit score. Of two sides, the other has then won.
    """
    if not faulted:
        return scores
    forfeit, forfeiting = game.forfeit, {each for seat in faulted for each in game.side_of(seat)}

    def counted(seat: int, score: float) -> float:
        if seat in forfeiting:
            return min(score, forfeit)
        return max(score, -forfeit) if len(game.sides) == 2 else score

    return tuple(counted(seat, score) for seat, score in enumerate(scores))
