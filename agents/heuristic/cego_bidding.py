"""Cego's auction: put a price on each contract on offer, and take the best that pays."""

from arena.sdk import View
from cards import of_suit
from cego_exchange import TRUMP


def bid(view: View) -> str:
    trumps = len(of_suit(view.hand, TRUMP))
    if "solo" in view.legal and trumps >= 8:
        return "solo"
    if "bitter-end" in view.legal and trumps <= 4:
        return "bitter-end"
    return view.legal[0]
