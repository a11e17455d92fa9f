"""Choose without sampling, for the decisions at which the budget allows no search."""

import coch_quick
from playouts import cards_in, exchanges

from arena.sdk import View

WITH_NO_DECLARER = {"beggars-play", "careless-beggars", "bitter-end"}
LOSING_GAMES = {"beggar", "one-trick", *WITH_NO_DECLARER}


def quick_action(view: View) -> str:
    if view.game == "coch":
        return coch_quick.choose(view)
    if view.phase == "exchange":
        return exchanges(cards_in(view), view.legal)[0]
    contract = view.contract
    if contract and contract.name == "bitter-end" and len(view.hand) > 2:
        return max(view.legal, key=cards_in(view).height)  # Only the last trick costs.
    return lose_trick(view) if contract and contract.name in LOSING_GAMES else win_points(view)


def lose_trick(view: View) -> str:
    height, winning = cards_in(view).height, view.winning
    if winning and (losers := [card for card in view.legal if not view.beats(card, winning[1])]):
        return max(losers, key=height)
    return (max if len(view.trick) == 3 else min)(view.legal, key=height)


def win_points(view: View) -> str:
    """Put points on a trick that this side is likely to take, and otherwise lose the least."""
    cards, unseen, winning = cards_in(view), view.unseen, view.winning

    def is_likely_to_hold(card: str) -> bool:
        is_trumping = bool(view.trick) and card[-1] != view.trick[0][1][-1]
        rivals = (other for other in unseen if other[-1] == card[-1] and view.beats(other, card))
        return len(view.trick) == 3 or is_trumping or not any(rivals)

    if winning and is_friend(view, winning[0]) and is_likely_to_hold(winning[1]):
        return max(view.legal, key=cards.gain)
    takers = [card for card in view.legal if not winning or view.beats(card, winning[1])]
    if holders := list(filter(is_likely_to_hold, takers)):
        return max(holders, key=cards.gain)
    return min(view.legal, key=cards.loss)


def is_friend(view: View, seat: int) -> bool:
    return view.contract is not None and view.contract.seat not in (seat, view.seat)
