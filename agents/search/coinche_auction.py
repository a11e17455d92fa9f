"""Bid in Coinche by playouts. One playout of a trump suit prices all its bids and doubles."""

from functools import cache
from typing import NamedTuple

from beliefs import hand_strength, likely_samples
from budget import Budget
from playouts import cards_of, play_out
from race import best_action
from rules_of_thumb import quick_action

from arena.sdk import Contract, Sample, View

PLAYOUTS = 400
"""This budget is charged per action, although the bids in one suit share a playout."""
LEVELS_TRIED = 4
STRENGTH_TO_BID = 42
RISK_OF_DOUBLE = 0.4
"""This is the assumed chance that a bid which is going to fail gets doubled."""
CAUTION = {"bid": 35, "slam": 150, "coinche": 80, "surcoinche": 300}
"""An action must beat passing by this much, since some will look good by luck alone."""


class PlayoutResult(NamedTuple):
    """This records what the takers won in one playout."""

    points: float
    every_trick: bool
    belote: int
    """The belote counts 20 if the takers hold it, -20 if the defenders do, and otherwise 0."""


def bid(view: View) -> str:
    tried = candidates(view)
    budget = Budget(view, playouts_per_sample=len({outcome(view, each)[1] for each in tried}))
    if not budget.allows_search:
        return quick_action(view)

    def judge(sample: Sample, actions: list[str]) -> list[float]:
        @cache
        def result_after(action: str) -> PlayoutResult:
            return playout_result(view, sample.copy(), action)

        merits = []
        for action in actions:
            contract, opening = outcome(view, action)
            risk = RISK_OF_DOUBLE if action.startswith("bid") else 0
            earned = takers_lead(contract, result_after(opening), risk) if contract else 0
            sign = 1 if contract and contract.seat in (view.seat, view.partner) else -1
            merits.append(sign * earned - CAUTION.get(action.split()[0], 0))
        return merits

    return best_action(tried, likely_samples(view), judge, PLAYOUTS, budget)


def candidates(view: View) -> list[str]:
    actions = [action for action in view.legal if " " not in action]
    partners = [move[-1] for seat, move in view.moves if seat == view.partner and " " in move]
    own = sorted("SHDC", key=lambda suit: -hand_strength(view.dealt, suit))[:2]
    for suit in "SHDC":
        if suit in partners or (suit in own and hand_strength(view.dealt, suit) >= STRENGTH_TO_BID):
            bids = [action for action in view.legal if action.endswith(f" {suit}")]
            actions += dict.fromkeys(bids[:LEVELS_TRIED] + bids[-1:])
    return actions


def outcome(view: View, action: str) -> tuple[Contract | None, str]:
    """Return the contract if all pass after `action`, and an action that gives the same play."""
    standing = view.contract
    match action.split():
        case ["bid", level, trump]:
            return Contract(view.seat, int(level), trump), f"slam {trump}"
        case ["slam", trump]:
            return Contract(view.seat, "slam", trump), action
        case ["coinche" | "surcoinche"] if standing:
            return standing._replace(multiplier=2 * standing.multiplier), view.legal[0]
    return standing, action


def playout_result(view: View, sample: Sample, action: str) -> PlayoutResult:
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
    return PlayoutResult(points + 10 * (sample.tricks[-1].winner in takers), len(won) == 8, belote)


def takers_lead(contract: Contract, result: PlayoutResult, risk: float) -> float:
    """Return the takers' points for the deal, less the defenders'."""
    if isinstance(contract.bid, str):
        return result.belote + (500 if result.every_trick else -500)
    stake = contract.bid * contract.multiplier
    counted = 250 if result.every_trick else result.points
    if counted + max(0, result.belote) < max(contract.bid, 82):
        return result.belote - 160 - stake * (1 + risk)
    return result.belote + counted + stake - (162 - result.points)
