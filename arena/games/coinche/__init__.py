"""Coinche: an auction for trumps, eight tricks, and a game to 2000. See seeds/coinche.md."""

from typing import TYPE_CHECKING

from arena.engine.cards import Layout
from arena.engine.game import Game
from arena.games.coinche.cards import ORDERS, PACK
from arena.games.coinche.scoring import board_scores

if TYPE_CHECKING:
    from arena.engine.deal import Deal


def _new_deal(dealer: int, layout: Layout) -> "Deal":
    from arena.games.coinche.deal import CoincheDeal

    return CoincheDeal(dealer, layout)


COINCHE = Game(
    name="coinche",
    title="Coinche",
    rules=1,
    pack=PACK,
    in_teams=True,
    phases=("auction", "play"),
    forfeit_score=-1,
    default_boards=10,
    new_deal=_new_deal,
    board_scores=board_scores,
    card_order=ORDERS.__getitem__,
)
