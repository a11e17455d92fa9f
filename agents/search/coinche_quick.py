"""Choose in Coinche by rule of thumb, on a host too slow even for the fitted bids and cards."""

from coinche_auction import SUITS, strength
from coinche_cards import NUMBERS, VALUES, bits_of

from arena.sdk import View

STRENGTH_TO_OPEN = 70


def choose(view: View) -> str:
    return bid(view) if view.phase == "auction" else play(view)


def bid(view: View) -> str:
    """Open at the lowest level with a strong suit, and otherwise pass."""
    if view.contract is None:
        rating, trump = max((strength(bits_of(view.dealt, suit)), suit) for suit in SUITS)
        if rating >= STRENGTH_TO_OPEN:
            return f"bid 80 {trump}"
    return view.legal[0]


def play(view: View) -> str:
    """Play the richest card that heads the trick, and otherwise the poorest."""
    assert view.contract is not None
    assert view.contract.trump is not None
    numbers, winning = NUMBERS[view.contract.trump], view.winning
    cards = sorted(view.legal, key=lambda card: VALUES[numbers[card]])
    takers = (card for card in reversed(cards) if not winning or view.beats(card, winning[1]))
    return next(takers, cards[0])
