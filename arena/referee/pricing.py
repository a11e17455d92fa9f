"""What one action is worth over another on the real cards, by playouts that suit any game."""

from collections.abc import Callable

from arena.engine.cards import Points
from arena.engine.deal import Deal
from arena.engine.game import Game

_PLAYOUTS = 16


class _Order(dict[str, float]):
    """Each card's place in a random order. All other actions come after them, and tie."""

    def __missing__(self, action: str) -> float:
        return 1.0


def worth(game: Game, points: Points, seat: int) -> float:
    """Return a seat's points less the mean of all the sides' points."""
    return points[seat] - sum(points[side[0]] for side in game.sides) / len(game.sides)


def price_of(deal: Deal, action: str, over: str, random: Callable[[], float]) -> float:
    """Return the points that the seat on turn earns by one action over another.

    In a playout each seat plays the card that is first in a random order, or else its most passive
    action. Both actions get the same orders, so the two deals stay alike and most luck cancels.
    """
    total = 0.0
    for _ in range(_PLAYOUTS):
        order = _Order((card, random()) for card in deal.game.pack.positions).__getitem__
        total += _played_out(deal, action, order) - _played_out(deal, over, order)
    return total / _PLAYOUTS


def _played_out(start: Deal, action: str, order: Callable[[str], float]) -> float:
    deal = start.copy()
    deal.force(action)
    while legal := deal.legal:
        deal.force(min(legal, key=order))
    return worth(deal.game, deal.smoothed_points(), start.turn)
