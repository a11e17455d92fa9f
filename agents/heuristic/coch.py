"""Cöch: no auction and no trumps, so all the skill is in timing the high cards."""

from arena.sdk import View
from counting import Count
from tactics import Weights, best_card

WEIGHTS = Weights(card_to_come=0.4, later_trick=1.5, fade=0.6, rescue=1, liability=0.3)


def play(view: View) -> str:
    return best_card(Count(view), view.legal, [(view.seat + 2) % 4], WEIGHTS)
