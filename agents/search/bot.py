"""This bot plays by search: it guesses the hidden cards, and tries each action on the guesses.

beliefs.py makes the guesses, playouts.py finishes each one, and race.py finds the action that does
best. Effort is counted in playouts and never in time, so the bot's play can be repeated. Under
`average_seconds`, budget.py limits it further, and rules_of_thumb.py chooses when it allows none.
"""

import cego_auction
import coinche_auction
from beliefs import likely_samples
from budget import Budget
from playouts import cards_of, exchanges, play_out
from race import best_action
from rules_of_thumb import quick_action

from arena.sdk import Sample, View, run

AUCTIONS = {"coinche": coinche_auction.bid, "cego": cego_auction.bid}

TRICKS_PER_DECISION = 1500
"""The budget is counted in tricks, so that there are more playouts as they get shorter."""
MOST_PLAYOUTS = 400
EXCHANGES_TRIED = 4


def act(view: View) -> str:
    if view.phase == "auction":
        return AUCTIONS[view.game](view)
    tried = EXCHANGES_TRIED if view.phase == "exchange" else len(view.legal)
    budget = Budget(view, playouts_per_sample=tried)
    if not budget.allows_search:
        return quick_action(view)

    def judge(sample: Sample, actions: list[str]) -> list[float]:
        return [merit(view, sample.copy(), action) for action in actions]

    playouts = min(MOST_PLAYOUTS, TRICKS_PER_DECISION // len(view.hand))
    return best_action(candidates(view), likely_samples(view), judge, playouts, budget)


def candidates(view: View) -> list[str]:
    """Return the actions to try, best first by rule of thumb, since the first wins ties."""
    cards = cards_of(view.game, view.sample())
    if view.phase == "exchange":
        return exchanges(cards, view.legal)[:EXCHANGES_TRIED]
    return sorted(view.legal, key=cards.loss)


def merit(view: View, sample: Sample, action: str) -> float:
    sample.apply(action)
    points = play_out(view.game, sample)
    return points[view.seat] - (0 if view.partner is None else points[view.seat - 1])


if __name__ == "__main__":
    run(act)
