"""This bot plays by search: it guesses the hidden cards, and tries each action on the guesses.

It bids by fitted networks, in coinche_auction.py and cego_auction.py. For a card, beliefs.py makes
the guesses, playouts.py finishes each one, and race.py finds the action that does best. Coinche has
faster guesses and playouts of its own: start at coinche_search.py. Any other game goes to
any_game.py, which with the argument `--quick` makes a fraction of its usual effort.

Effort is counted in playouts and not in time, so the bot's play can be repeated. When time is
short, budget.py limits it further, and rules of thumb choose when it allows none.
"""

import sys
from functools import partial

import any_game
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

OWN_GAMES = ("coch", "coinche", "cego")
AUCTIONS = {"coinche": coinche_auction.bid, "cego": cego_auction.bid}

TRICKS_PER_DECISION = 1500
"""The budget is counted in tricks, so that there are more playouts as they get shorter."""
MOST_PLAYOUTS = 400
EXCHANGES_TRIED = 4
HEAD_START = 12
"""In Cöch a short search is worse than the rule of thumb, and must beat it by this many points."""
SHARE_IF_QUICK = 0.1


def act(view: View, share: float = 1) -> str:
    if view.game not in OWN_GAMES:
        return any_game.choose(view, share)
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
    actions, starts = candidates(view), None
    if view.game == "coch" and budget.is_limited:
        favourite = quick_action(view)
        actions.sort(key=favourite.__ne__)
        starts = {action: HEAD_START * (action == favourite) for action in actions}
    return best_action(actions, likely_samples(view), judge, effort, budget, starts)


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
    run(partial(act, share=SHARE_IF_QUICK) if "--quick" in sys.argv else act)
