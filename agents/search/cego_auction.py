"""Bid in Cego by playing out each legal action as if it ended the bidding."""

from beliefs import likely_samples
from budget import Budget
from playouts import play_out
from race import best_action
from rules_of_thumb import quick_action

from arena.sdk import Sample, View

PLAYOUTS = 200
WORTH_OF_WAITING = 3
"""A pass is taken to earn this many points while the contract is still undecided."""
DECLARERS_EDGE = {
    "cego": 2.5,
    "just-one": 5,
    "one-pip": 6,
    "two-pips": 8,
    "different-pips": 10,
    "pagat-first": 12,
    "solo": 3,
    "ultimo": 25,
}
"""Each defender pays this much more than in a playout, where it could see every card."""


def bid(view: View) -> str:
    budget = Budget(view, playouts_per_sample=len(view.legal))
    if not budget.allows_search:
        return quick_action(view)

    def judge(sample: Sample, actions: list[str]) -> list[float]:
        return [merit(view, sample.copy(), action) for action in actions]

    return best_action(view.legal, likely_samples(view), judge, PLAYOUTS, budget)


def merit(view: View, sample: Sample, action: str) -> float:
    # Eldest's `cego` is forced, and it will switch to another game if that suits it better.
    standing = view.contract
    undecided = standing is None or (standing.name == "cego" and not standing.against_solo)
    if undecided and action in ("pass", "cego"):
        return WORTH_OF_WAITING if action == "pass" else 0
    sample.apply(action)
    points = play_out(view.game, sample)[view.seat]
    contract = sample.contract
    assert contract is not None
    edge = DECLARERS_EDGE.get(contract.name, 0)
    return points + (3 * edge if contract.seat == view.seat else -edge)
