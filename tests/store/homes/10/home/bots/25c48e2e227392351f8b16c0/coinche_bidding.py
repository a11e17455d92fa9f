"""Bid in Coinche by estimating the points that the team will take, and staying safely below."""

from arena.sdk import Contract, View
from cards import of_suit, rank_of, suit_of

SUITS = "SHDC"
LOWEST_BID, HIGHEST_BID, STEP = 80, 160, 10

# What each card adds to the team's trick points, rounded from a fit to simulated deals.
TRUMP_POINTS = {"J": 34, "9": 28, "A": 22, "10": 17, "K": 16, "Q": 16, "8": 15, "7": 15}
SIDE_POINTS = {"A": 8, "10": 3, "K": 1}
BELOTE = 20
UNKNOWN_PARTNER = 31
"""A partner who has not bid the suit adds this many points on average."""
ASSUMED_SUPPORT = 20
"""A partner's bid is assumed to count on this many points from our hand already."""

# A failed bid costs far more than a higher one earns, so only competition pushes us to the limit.
SAFETY_MARGIN = 28
COINCHE_AT = 180
"""We double when the opponents' bid and our own hand's points add up to at least this."""
SURCOINCHE_MARGIN = 35


def bid(view: View) -> str:
    contract = view.contract
    if contract and "surcoinche" in view.legal:
        return "surcoinche" if is_safe(view, contract) else "decline"
    if contract and "coinche" in view.legal and is_likely_to_fail(view, contract):
        return "coinche"
    if "decline" in view.legal:
        return "decline"
    for suit in SUITS:
        if takes_every_trick(view, suit):
            return f"slam {suit}"
    return natural_bid(view)


def natural_bid(view: View) -> str:
    contract = view.contract
    trump = max(SUITS, key=lambda suit: team_points(view, suit))
    points = team_points(view, trump)
    cheapest = int(contract.bid) + STEP if contract else LOWEST_BID
    level = min(HIGHEST_BID, (points - SAFETY_MARGIN) // STEP * STEP)
    partner_has_it = contract is not None and contract.seat == view.partner
    if not partner_has_it and points >= cheapest:
        level = max(level, cheapest)
    wanted = f"bid {level} {trump}"
    return wanted if wanted in view.legal else "pass"


def team_points(view: View, trump: str) -> int:
    own = hand_points(view.hand, trump)
    opener, level = opening_bid(view, trump)
    if opener == view.partner:
        return own + level - ASSUMED_SUPPORT
    return own + UNKNOWN_PARTNER


def opening_bid(view: View, trump: str) -> tuple[int | None, int]:
    """Return the seat on our team that first bid the suit and its level, or (None, 0).

    Later bids are ignored, since a raise only repeats what the team has already shown.
    """
    for seat, action in view.moves:
        match action.split():
            case ["bid", level, suit] if suit == trump and seat in (view.seat, view.partner):
                return seat, int(level)
    return None, 0


def hand_points(hand: list[str], trump: str) -> int:
    belote = BELOTE if {f"K{trump}", f"Q{trump}"} <= set(hand) else 0
    return belote + sum(
        (TRUMP_POINTS if suit_of(card) == trump else SIDE_POINTS).get(rank_of(card), 0)
        for card in hand
    )


def is_likely_to_fail(view: View, contract: Contract) -> bool:
    assert contract.trump is not None
    return int(contract.bid) + hand_points(view.hand, contract.trump) >= COINCHE_AT


def is_safe(view: View, contract: Contract) -> bool:
    assert contract.trump is not None
    return team_points(view, contract.trump) >= int(contract.bid) + SURCOINCHE_MARGIN


def takes_every_trick(view: View, trump: str) -> bool:
    """Return whether our trumps can draw all the others, and our side cards are all masters."""
    trumps = {rank_of(card) for card in of_suit(view.hand, trump)}
    draws_trumps = {"J", "9"} <= trumps and len(trumps) >= (4 if "A" in trumps else 5)
    side_cards = [card for card in view.hand if suit_of(card) != trump]
    return draws_trumps and all(
        rank_of(card) in ("A", "10") and f"A{suit_of(card)}" in view.hand for card in side_cards
    )
