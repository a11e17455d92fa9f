"""The rules of the games: pure engines behind one interface, with no I/O, clock or randomness."""

from arena.games.cego import CEGO
from arena.games.coch import COCH
from arena.games.coinche import COINCHE
from arena.games.game import Game

GAMES: dict[str, Game] = {game.name: game for game in (COCH, COINCHE, CEGO)}
