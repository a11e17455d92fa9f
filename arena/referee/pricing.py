"""What one action is worth over another on the real cards, by playouts that suit any game."""

from collections.abc import Callable, Sequence
from statistics import fmean

from arena.engine.cards import Points
from arena.engine.deal import Deal
from arena.engine.game import Game

# Random play alone would not see the worth of relying on a partner's card. Play for tricks alone
# would misjudge a game in which tricks cost points.
_FOR_TRICKS, _AT_RANDOM = 8, 4
_RANKS_PER_MEAN_VALUE = 8


class PlayOrder(dict[str, float]):
    """Each card's place in a random order. All other actions come after them, and tie."""

    def __init__(self, game: Game, random: Callable[[], float]) -> None:
        super().__init__((card, random()) for card in game.pack.positions)

    def __missing__(self, action: str) -> float:
        return 1.0

    def finished(self, deal: Deal) -> Deal:
        """Finish a deal in which each seat plays its first card by this order, or a plain call."""
        while legal := deal.legal:
            action = min(legal, key=self.__getitem__)
            deal.force(action if action in self else deal.playout_call())
        return deal


def worth(game: Game, points: Points, seat: int) -> float:
    """Return a seat's points less the mean of all the sides' points."""
    return points[seat] - sum(points[side[0]] for side in game.sides) / len(game.sides)


def price_of(deal: Deal, action: str, over: str, random: Callable[[], float]) -> float:
    """Return the points that the seat on turn earns by one action over another.

    In a playout each seat leads the card that is first in a random order, or else makes its most
    passive action. Both actions get the same orders, so that most luck cancels.
    """
    total = 0.0
    for for_tricks in [True] * _FOR_TRICKS + [False] * _AT_RANDOM:
        order = PlayOrder(deal.game, random)
        total += _played_out(deal, action, order, for_tricks)
        total -= _played_out(deal, over, order, for_tricks)
    return total / (_FOR_TRICKS + _AT_RANDOM)


def _played_out(start: Deal, action: str, order: PlayOrder, for_tricks: bool) -> float:
    deal = start.copy()
    deal.force(action)
    point_per_rank = fmean(deal.order.value.values()) / _RANKS_PER_MEAN_VALUE
    while legal := deal.legal:
        if for_tricks and deal.trick and len(legal) > 1 and legal[0] in order:
            deal.force(_best_for_trick(deal, [*filter(order.__contains__, legal)], point_per_rank))
        else:
            deal.force(min(legal, key=order.__getitem__))
    return worth(deal.game, deal.smoothed_points(), start.asked_seat)


def _best_for_trick(deal: Deal, cards: Sequence[str], point_per_rank: float) -> str:
    """Return the card that holds the trick for its side with most points, or else loses least."""
    order, side = deal.order, deal.game.side_of(deal.turn)
    (winner, best), *others = deal.trick
    led = order.suit(best)
    for seat, card in others:
        if order.beats(card, best):
            winner, best = seat, card
    later = ((seat in side, deal.hands[seat]) for seat in deal.yet_to_play())
    replies = [(ally, [c for c in hand if order.suit(c) == led] or hand) for ally, hand in later]

    def merit(card: str) -> tuple[bool, float]:
        is_ours, top = (True, card) if order.beats(card, best) else (winner in side, best)
        for is_ally, hand in replies:
            for reply in hand if is_ally != is_ours else ():
                if order.beats(reply, top):
                    is_ours, top = is_ally, reply
        spent = (
            point_per_rank * order.strength[card] * (2 if order.suit(card) == order.trump else 1)
        )
        return is_ours, (order.value[card] if is_ours else -order.value[card]) - spent

    return max(cards, key=merit)
