"""This bot plays by rules of thumb: it values its hand, counts cards and helps its side.

Start with counting.py and tactics.py, which the games share. Each game's modules build on them.
"""

import cego_bidding
import cego_exchange
import cego_play
import coch
import coinche_bidding
import coinche_play
from arena.sdk import View, run

DECISIONS = {
    ("coch", "play"): coch.play,
    ("coinche", "auction"): coinche_bidding.bid,
    ("coinche", "play"): coinche_play.play,
    ("cego", "auction"): cego_bidding.bid,
    ("cego", "exchange"): cego_exchange.exchange,
    ("cego", "play"): cego_play.play,
}


def act(view: View) -> str:
    return DECISIONS[view.game, view.phase](view)


if __name__ == "__main__":
    run(act)
