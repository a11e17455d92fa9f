"""A bot for Cöch, Coinche and Cego, unless a line above or a bot.toml names other games.
To make it stronger, improve `choose`. Whatever you print goes to the bot's log.

The rules, and all that a view holds, are on the contest's site, at start.html. In Trick Arena's
repository, they are in arena/games/coch/rules.md, arena/games/coinche/rules.md,
arena/games/cego/rules.md and docs/bots.md. `arena games GAME` prints any game's.
"""

import random

from arena.sdk import View, run


def choose(view: View) -> str:
    """Return one of `view.legal`.

    view.game      such as "coch", "coinche" or "cego"
    view.phase     "play", or another phase of the game, such as "auction"
    view.hand      your cards, such as ["7S", "10H"]
    view.legal     the actions open to you; in an auction, the most passive comes first
    view.trick     the (seat, card) pairs in this trick so far
    view.contract  the standing bid, or None
    view.hand_of   the seat whose card you choose: yours, or in bridge perhaps dummy's
    view.face_up   whatever else the game tells every seat

    This move may take `view.allowed_seconds`. If `view.average_seconds` is not None, keep the
    mean of your moves below it.
    """
    if view.phase == "auction":
        return view.legal[0]
    return random.choice(view.legal)  # `run` seeds it at each board, so a match can be repeated.


if __name__ == "__main__":
    run(choose)
