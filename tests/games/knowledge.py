"""Which cards a seat has seen, worked out from the rules and the true state, without events."""

from collections import Counter

_SHOWS_KEPT = {"one-pip", "two-pips", "different-pips", "pagat-first"}
SHOWS_TRUMP = {"two-pips", "different-pips"}


def cego_contract(deal):
    """The name of the contract being played, once a Cego auction is over."""
    return deal.contract.name if hasattr(deal, "contract") else None


def played(deal):
    return [play for trick in deal.tricks for play in trick.plays] + list(deal.trick)


def ever_shown(deal):
    name = cego_contract(deal)
    if name == "ultimo":
        return ["1T"]
    shown = list(deal.kept) if name in _SHOWS_KEPT else []
    if name in SHOWS_TRUMP:
        shown += [card for card in deal.laid_away if card in deal.cego and card.endswith("T")]
    return shown


def picked_up_by(deal):
    """The seat that has taken the cego into its hand, if any has."""
    return deal.contract.seat if cego_contract(deal) and deal.kept and deal.laid_away else None


def unseen_cards(deal, layout, seat):
    """For each hand as dealt and then the blind, the cards in it that the seat has not seen."""
    piles = [Counter(pile) for pile in (*layout.hands, layout.blind)]
    piles[seat].clear()
    if picked_up_by(deal) == seat:
        piles[4].clear()
    for player, card in played(deal):
        piles[4 if card in layout.blind else player] -= Counter([card])
    return [list((pile - Counter(ever_shown(deal))).elements()) for pile in piles]
