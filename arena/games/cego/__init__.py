"""Cego: a tarot game for four individuals, with a blind to bid for. See seeds/cego.md."""

from arena.games.cego.cards import PACK, RANKING
from arena.games.cego.deal import CegoDeal
from arena.games.game import Game

DEALS_A_BOARD = 4

CEGO = Game(
    name="cego",
    title="Cego",
    rules=1,
    pack=PACK,
    in_teams=False,
    phases=("auction", "exchange", "play"),
    forfeit_score=-240,
    default_boards=20,
    new_deal=CegoDeal,
    board_scores=lambda deals, totals, last: totals if deals == DEALS_A_BOARD else None,
    ranking=lambda trump: RANKING,
)
