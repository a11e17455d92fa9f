"""Coinche's auction. One playout of a trump suit prices every bid in it, and the doubles too."""

from functools import cache
from typing import NamedTuple

from beliefs import force, likely_samples
from playouts import cards_of, play_out
from race import best_action

from arena.sdk import Contract, Sample, View

PLAYOUTS = 400
"""Counted for each action, though those in one suit share theirs."""
LEVELS_TRIED = 4
FORCE_TO_BID = 42
RISK_OF_DOUBLE = 0.4
"""How often a bid that is going to fail gets doubled."""
CAUTION = {"bid": 35, "slam": 150, "coinche": 80, "surcoinche": 300}
"""A bid needs to beat silence by this much, since some will look good by luck alone."""


class Haul(NamedTuple):
    """What the takers won in a playout."""

    points: float
    every_trick: bool
    belote: int
    """20 if it is theirs, and -20 if it is the defenders'."""


def bid(view: View) -> str:
    def judge(sample: Sample, actions: list[str]) -> list[float]:
        @cache
        def haul_after(action: str) -> Haul:
            return haul(view, sample.copy(), action)

        merits = []
        for action in actions:
            contract, opening = outcome(view, action)
            risk = RISK_OF_DOUBLE if action.startswith("bid") else 0
            earned = takers_lead(contract, haul_after(opening), risk) if contract else 0
            sign = 1 if contract and contract.seat in (view.seat, view.partner) else -1
            merits.append(sign * earned - CAUTION.get(action.split()[0], 0))
        return merits

    return best_action(candidates(view), likely_samples(view), judge, PLAYOUTS)


def candidates(view: View) -> list[str]:
    actions = [action for action in view.legal if " " not in action]
    partners = [move[-1] for seat, move in view.moves if seat == view.partner and " " in move]
    own = sorted("SHDC", key=lambda suit: -force(view.dealt, suit))[:2]
    for suit in "SHDC":
        if suit in partners or (suit in own and force(view.dealt, suit) >= FORCE_TO_BID):
            bids = [action for action in view.legal if action.endswith(f" {suit}")]
            actions += dict.fromkeys(bids[:LEVELS_TRIED] + bids[-1:])
    return actions


def outcome(view: View, action: str) -> tuple[Contract | None, str]:
    """The contract if nobody else speaks, and an action that leads to the same play."""
    standing = view.contract
    match action.split():
        case ["bid", level, trump]:
            return Contract(view.seat, int(level), trump), f"slam {trump}"
        case ["slam", trump]:
            return Contract(view.seat, "slam", trump), action
        case ["coinche" | "surcoinche"] if standing:
            return standing._replace(multiplier=2 * standing.multiplier), view.legal[0]
    return standing, action


def haul(view: View, sample: Sample, action: str) -> Haul:
    sample.apply(action)
    play_out(view.game, sample)
    contract = sample.contract
    assert contract is not None
    takers = (contract.seat, (contract.seat + 2) % 4)
    value = cards_of(view.game, sample).value
    won = [trick for trick in sample.tricks if trick.winner in takers]
    points = sum([value(card) for trick in won for _, card in trick.plays])
    pair = {f"K{contract.trump}", f"Q{contract.trump}"}
    holders = [seat for seat, hand in enumerate(sample.dealt) if pair.issubset(hand)]
    belote = sum(20 if seat in takers else -20 for seat in holders)
    return Haul(points + 10 * (sample.tricks[-1].winner in takers), len(won) == 8, belote)


def takers_lead(contract: Contract, haul: Haul, risk: float) -> float:
    """The takers' points for the deal, less the defenders'."""
    if isinstance(contract.bid, str):
        return haul.belote + (500 if haul.every_trick else -500)
    stake = contract.bid * contract.multiplier
    counted = 250 if haul.every_trick else haul.points
    if counted + max(0, haul.belote) < max(contract.bid, 82):
        return haul.belote - 160 - stake * (1 + risk)
    return haul.belote + counted + stake - (162 - haul.points)
