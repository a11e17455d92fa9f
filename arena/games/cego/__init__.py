"""Cego: a tarot game for four individuals, with a blind to bid for. See seeds/cego.md."""

from typing import TYPE_CHECKING

from arena.engine.cards import Layout
from arena.engine.game import Game
from arena.games.cego.cards import ORDER, PACK

if TYPE_CHECKING:
    from arena.engine.deal import Deal

DEALS_PER_BOARD = 4


def _new_deal(dealer: int, layout: Layout) -> "Deal":
    from arena.games.cego.deal import CegoDeal

    return CegoDeal(dealer, layout)


CEGO = Game(
    name="cego",
    title="Cego",
    rules=1,
    pack=PACK,
    in_teams=False,
    phases=("auction", "exchange", "play"),
    forfeit_score=-240,
    default_boards=20,
    new_deal=_new_deal,
    board_scores=lambda deals, totals, last: totals if deals == DEALS_PER_BOARD else None,
    card_order=lambda trump: ORDER,
)
