"""Every chance event, derived from a key as docs/storage.md specifies for checkers."""

import hmac
import json
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple, TypeVar

from arena.engine.board import Board
from arena.engine.cards import Layout
from arena.engine.game import Game

DEALING_VERSION = 1
MAX_CARDS = 90  # 90! is below 2**460, so every order is as good as equally likely.

Item = TypeVar("Item")

_compact_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class KeyedRandom(NamedTuple):
    """Random numbers as keyed hashes of labels, since those of `random` may change with Python."""

    key: bytes

    def derive(self, *labels: object) -> "KeyedRandom":
        """Return a key for one purpose, such as a match, which tells nothing about this key."""
        return KeyedRandom(self._digest(labels))

    def number(self, *labels: object) -> int:
        return int.from_bytes(self._digest(labels))

    def shuffled(self, items: Iterable[Item], *labels: object) -> list[Item]:
        """Shuffle by Fisher-Yates on one 512-bit number, which is ample for the largest pack."""
        order = list(items)
        number = self.number(*labels)
        for last in range(len(order) - 1, 0, -1):
            number, other = divmod(number, last + 1)
            order[last], order[other] = order[other], order[last]
        return order

    def dealer(self, game: Game, board: int) -> int:
        return (self.number("dealer") + board) % len(game.seats)

    def layout(self, game: Game, board: int, deal: int) -> Layout:
        return game.lay_out(self.shuffled(game.pack.cards, "deal", board, deal), deal)

    def seeds(self, game: Game, board: int) -> list[int]:
        return [self.number("seed", board, seat) % 2**31 for seat in game.seats]

    def board(self, game: Game, number: int, is_one_deal: bool = False) -> Board:
        """Return the match's board of that number, which is the same at each of its tables."""
        dealer, seeds = self.dealer(game, number), self.seeds(game, number)
        return Board(game, dealer, partial(self.layout, game, number), seeds, is_one_deal)

    def _digest(self, labels: tuple[object, ...]) -> bytes:
        return hmac.digest(self.key, _compact_json(labels).encode(), "sha512")
