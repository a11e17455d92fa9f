"""This bot plays by search: it guesses the hidden cards, and tries each action on the guesses.

It bids by fitted networks, in coinche_auction.py and cego_auction.py. For a card, beliefs.py makes
the guesses, playouts.py finishes each one, and race.py finds the action that does best. Coinche has
faster guesses and playouts of its own: start at coinche_search.py.

Effort is counted in playouts and never in time, so the bot's play can be repeated. Under
`average_seconds`, budget.py limits it further, and rules of thumb choose when it allows none.
"""

import cego_auction
import coinche_auction
import coinche_quick
import coinche_search
from beliefs import likely_samples
from budget import Budget, is_bank_nearly_empty
from playouts import cards_of, exchanges, play_out
from race import Effort, best_action
from rules_of_thumb import WITH_NO_DECLARER, quick_action

from arena.sdk import Sample, View, run

AUCTIONS = {"coinche": coinche_auction.bid, "cego": cego_auction.bid}

TRICKS_PER_DECISION = 1500
"""The budget is counted in tricks, so that there are more playouts as they get shorter."""
MOST_PLAYOUTS = 400
EXCHANGES_TRIED = 4


def act(view: View) -> str:
    if view.game == "coinche" and is_bank_nearly_empty(view):
        return coinche_quick.choose(view)
    if view.phase == "auction":
        return AUCTIONS[view.game](view)
    if view.game == "coinche":
        return coinche_search.play(view)
    tried = EXCHANGES_TRIED if view.phase == "exchange" else len(view.legal)
    budget = Budget(view, playouts_per_sample=tried)
    if not budget.allows_search:
        return quick_action(view)

    def judge(sample: Sample, actions: list[str]) -> list[float]:
        return [merit(view, sample.copy(), action) for action in actions]

    playouts = min(MOST_PLAYOUTS, TRICKS_PER_DECISION // len(view.hand))
    effort = Effort(playouts, samples=90, first_lap=10, lap=5, standard_errors=1.8)
    return best_action(candidates(view), likely_samples(view), judge, effort, budget)


def candidates(view: View) -> list[str]:
    """Return the actions to try, best first by rule of thumb, since the first wins ties."""
    cards = cards_of(view.game, view.sample())
    if view.phase == "exchange":
        return exchanges(cards, view.legal)[:EXCHANGES_TRIED]
    has_no_declarer = view.contract is not None and view.contract.name in WITH_NO_DECLARER
    first = quick_action(view) if has_no_declarer else None
    return sorted(view.legal, key=lambda card: (card != first, cards.loss(card)))


def merit(view: View, sample: Sample, action: str) -> float:
    sample.apply(action)
    points = play_out(view.game, sample)
    return points[view.seat] - (0 if view.partner is None else points[view.seat - 1])


if __name__ == "__main__":
    run(act)
