"""Coinche: an auction for trumps, eight tricks, and a game to 2000. See seeds/coinche.md."""

from arena.games.coinche.cards import PACK, RANKINGS
from arena.games.coinche.deal import CoincheDeal
from arena.games.coinche.scoring import board_scores
from arena.games.game import Game

COINCHE = Game(
    name="coinche",
    title="Coinche",
    rules=1,
    pack=PACK,
    in_teams=True,
    phases=("auction", "play"),
    forfeit_score=-1,
    default_boards=10,
    new_deal=CoincheDeal,
    board_scores=board_scores,
    ranking=RANKINGS.__getitem__,
)
