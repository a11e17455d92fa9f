"""Choose a card in Cöch. With no auction and no trumps, the skill is in timing the high cards."""

from arena.sdk import View
from counting import Count
from tactics import Weights, best_card

# A middling joker counts as much as a Lion but seldom wins, so it goes to the first safe trick.
WEIGHTS = Weights(
    card_to_come=0.5, later_trick=3, win_chance_decay=0.65, master_point=0.8, loser_point=-1.5
)


def play(view: View) -> str:
    return best_card(Count(view), view.legal, [(view.seat + 2) % 4], WEIGHTS)
