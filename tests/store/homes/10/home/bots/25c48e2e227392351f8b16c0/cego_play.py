"""Choose a card in Cego: play for card points, or use cego_wagers.py in a flat-sum contract."""

import cego_wagers
from arena.sdk import View
from cards import of_suit
from counting import Count
from tactics import Weights, best_card

DECLARING = Weights(
    card_to_come=2,
    later_trick=5.5,
    win_chance_decay=0.75,
    master_point=0,
    loser_point=-0.3,
    trump=6.5,
)
DEFENDING = Weights(
    card_to_come=1.3, later_trick=2, win_chance_decay=0.75, master_point=0.4, loser_point=0, trump=6
)
TRUMPS_TO_DRAW_WITH = 5
CARELESS_TRICKS = 3


def play(view: View) -> str:
    assert view.contract is not None
    declarer, name = view.contract.seat, view.contract.name
    count = Count(view, CARELESS_TRICKS if name == "careless-beggars" else 0)
    declaring = view.seat == declarer
    match name:
        case "beggars-play" | "careless-beggars":
            return cego_wagers.duck(count)
        case "bitter-end":
            return cego_wagers.shed_winners(count)
        case "beggar" if declaring:
            return cego_wagers.duck(count)
        case "one-trick" if declaring:
            return cego_wagers.take_one_trick(count)
        case "beggar" | "one-trick":
            return cego_wagers.force_trick_on(count, declarer)
        case "ultimo" if declaring:
            return cego_wagers.declare_ultimo(count)
        case "ultimo":
            return cego_wagers.defend_ultimo(count, declarer)
        case "solo" if declaring and can_draw_trumps(count):
            return min(of_suit(view.legal, view.trump), key=view.value)
    if declaring:
        return best_card(count, view.legal, [], DECLARING)
    defenders = [seat for seat in count.others if seat != declarer]
    return best_card(count, view.legal, defenders, DEFENDING)


def can_draw_trumps(count: Count) -> bool:
    """Return whether we are on lead with many trumps while others are still unseen.

    Leading a low trump then costs the defenders up to three of theirs.
    """
    view = count.view
    is_long = len(of_suit(view.hand, view.trump)) >= TRUMPS_TO_DRAW_WITH
    return not view.trick and is_long and bool(count.out[view.trump])
