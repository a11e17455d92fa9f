"""The parts into which a review splits each phase, in terms that fit every game."""

from typing import Literal, NamedTuple

from arena.engine.deal import Deal, Declaration

Aspect = Literal["mistake", "role", "place", "contract"]

TOO_HIGH, PASSED = "bid too high", "passed a hand worth a bid"
OTHER_BID, OTHER_CALL = "another bid was better", "doubles and other calls"


class Topic(NamedTuple):
    """A part of a phase. One aspect's topics add up to the phase."""

    phase: str
    aspect: Aspect | None = None
    name: str = ""


def topics_of(deal: Deal, chosen: str, better: str) -> list[Topic]:
    """Return the decision's phase, and its part of that phase under each aspect that applies."""
    contract = deal.declaration()
    names: dict[Aspect, str] = {}
    if any(action in deal.game.pack.positions for action in deal.legal):
        names["place"] = "following" if deal.trick else "leading"
    if names or deal.phase != deal.game.phases[0]:
        if contract:
            names |= {
                "role": contract.role_of(deal.game.side_of(deal.turn)),
                "contract": contract.kind,
            }
    elif chosen != better:
        own, other = _bid(deal, chosen), _bid(deal, better)
        names["mistake"] = _mistake(deal, chosen, better, own, other)
        names["contract"] = at_stake.kind if (at_stake := own or other or contract) else "none"
    return [Topic(deal.phase), *(Topic(deal.phase, *each) for each in names.items())]


def _bid(deal: Deal, action: str) -> Declaration | None:
    """Return the contract that an action bids for the side on turn, or None if it is no bid."""
    before, after = deal.declaration(), deal.copy()
    after.apply(action)
    contract = after.declaration()
    if contract is None or contract.seat not in deal.game.side_of(deal.turn):
        return None
    return (
        None
        if before and (before.seat, before.kind) == (contract.seat, contract.kind)
        else contract
    )


def _mistake(
    deal: Deal, chosen: str, better: str, own: Declaration | None, other: Declaration | None
) -> str:
    if own and other:
        # Legal actions rise, but of two one-word bids the later may just be another contract.
        is_higher = deal.legal.index(chosen) > deal.legal.index(better)
        return TOO_HIGH if is_higher and own.kind != other.kind and " " in chosen else OTHER_BID
    if own:
        return TOO_HIGH
    return PASSED if other and chosen == deal.legal[0] else OTHER_CALL
