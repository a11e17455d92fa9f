"""What a fault costs."""

from collections.abc import Collection

from arena.engine.cards import SEATS, Points
from arena.engine.game import Game

_TEAM_WIN = 1


def after_forfeits(game: Game, scores: Points, faulted: Collection[int]) -> Points:
    """The scores of a board that the referee played out. A fault never pays."""
    if not faulted:
        return scores
    if game.in_teams:
        teams = {seat % 2 for seat in faulted}
        return tuple(game.forfeit_score if seat % 2 in teams else _TEAM_WIN for seat in SEATS)
    return tuple(
        min(score, game.forfeit_score) if seat in faulted else score
        for seat, score in enumerate(scores)
    )
