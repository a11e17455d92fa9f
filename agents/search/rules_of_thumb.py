"""Choose without sampling, for the decisions at which the budget allows no search."""

from beliefs import hand_strength
from playouts import cards_in, exchanges

from arena.sdk import View

STRENGTH_TO_OPEN, STRENGTH_TO_SUPPORT = 58, 40
"""A bid of 80 in Coinche needs this much `hand_strength`, and so does raising a partner to 90."""
STRENGTH_PER_POINT = 0.7
TRUMPS_FOR_SOLO = 8
LOSING_GAMES = {"beggar", "beggars-play", "careless-beggars", "one-trick", "bitter-end"}


def quick_action(view: View) -> str:
    if view.phase == "auction":
        wanted = coinche_bid(view) if view.game == "coinche" else cego_bid(view)
        return wanted or view.legal[0]
    if view.phase == "exchange":
        return exchanges(cards_in(view), view.legal)[0]
    contract = view.contract
    return lose_trick(view) if contract and contract.name in LOSING_GAMES else win_points(view)


def coinche_bid(view: View) -> str | None:
    """Return the lowest bid in the suit with the most strength to spare, if any has enough."""
    if view.contract and view.contract.seat == view.partner:
        return None
    partners = {move[-1] for seat, move in view.moves if seat == view.partner and " " in move}
    spare = {}
    for action in [action for action in view.legal if action.startswith("bid")][:4]:
        _, level, trump = action.split()
        needed, base = (STRENGTH_TO_SUPPORT, 90) if trump in partners else (STRENGTH_TO_OPEN, 80)
        extra = hand_strength(view.dealt, trump) - needed - (int(level) - base) * STRENGTH_PER_POINT
        if extra >= 0:
            spare[action] = extra
    return max(spare, key=spare.__getitem__, default=None)


def cego_bid(view: View) -> str | None:
    trumps = sum(card[-1] == "T" for card in view.hand)
    return "solo" if trumps >= TRUMPS_FOR_SOLO and "solo" in view.legal else None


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
    if view.partner is not None:
        return seat == view.partner
    return view.contract is not None and view.contract.seat not in (seat, view.seat)
