"""Cöch: no auction and no trumps, so all the skill is in timing the high cards."""

from arena.sdk import View
from counting import Count
from tactics import Weights, best_card

WEIGHTS = Weights(card_to_come=0.5, later_trick=3, fade=0.65, rescue=0.8, liability=1.5)


def play(view: View) -> str:
    return best_card(Count(view), view.legal, [(view.seat + 2) % 4], WEIGHTS)
