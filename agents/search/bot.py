"""Plays all three games by search: it guesses the hidden cards, and tries each action on them.

beliefs.py makes the guesses, playouts.py finishes each one, and race.py finds the action that does
best. Effort is counted in cards played and never in time, so the bot's play can be repeated.
"""

import coinche_auction
from beliefs import likely_samples
from playouts import gain, play_out, shortlist
from race import best_action

from arena.sdk import Sample, View, run

CARDS_A_DECISION = 6000
MOST_PLAYOUTS = 400
WORTH_OF_WAITING = 8
"""In Cego a pass leaves later chances to bid, which a playout does not take."""


def act(view: View) -> str:
    if view.game == "coinche" and view.phase == "auction":
        return coinche_auction.bid(view)

    def judge(sample: Sample, actions: list[str]) -> list[float]:
        return [merit(view, sample.copy(), action) for action in actions]

    playouts = min(MOST_PLAYOUTS, CARDS_A_DECISION // (4 * len(view.hand)))
    return best_action(shortlist(view), likely_samples(view), judge, playouts)


def merit(view: View, sample: Sample, action: str) -> float:
    if action == "pass" and view.contract is None:
        return WORTH_OF_WAITING
    sample.apply(action)
    play_out(view.game, sample)
    return gain(view, sample) + WORTH_OF_WAITING * (action == "pass")


if __name__ == "__main__":
    run(act)
