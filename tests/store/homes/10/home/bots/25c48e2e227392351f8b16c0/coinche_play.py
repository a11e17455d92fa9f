"""Choose a card in Coinche: the takers draw trumps, and then everyone plays for points."""

from arena.sdk import View
from cards import of_suit
from counting import Count
from tactics import Weights, best_card

WEIGHTS = Weights(
    card_to_come=3,
    later_trick=10,
    win_chance_decay=0.55,
    master_point=0.7,
    loser_point=0.5,
    trump=20,
)


def play(view: View) -> str:
    count = Count(view)
    if not view.trick and (trump := trump_to_draw_with(count)):
        return trump
    return best_card(count, view.legal, [(view.seat + 2) % 4], WEIGHTS)


def trump_to_draw_with(count: Count) -> str | None:
    """Return the trump that a taker should lead to draw the defenders' trumps, or None.

    Drawing them keeps the takers' aces from being ruffed.
    """
    view = count.view
    assert view.contract is not None
    trumps = sorted(of_suit(view.hand, view.trump), key=view.strength)
    defenders = [seat for seat in count.others if seat != view.partner]
    if not trumps or view.contract.seat in defenders:
        return None
    if not any(count.may_hold(seat, view.trump) for seat in defenders):
        return None
    if count.is_master(trumps[-1]):
        return trumps[-1]
    return min(trumps, key=view.value) if len(trumps) > 2 else None
