"""Every chance event of a match, derived from a key. docs/records.md specifies it for checkers."""

import hmac
import json
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple, TypeVar

from arena.engine.board import Board
from arena.engine.cards import SEATS, Layout
from arena.engine.game import Game

DEALING_VERSION = 1

Item = TypeVar("Item")


class KeyedRandom(NamedTuple):
    """A keyed hash of labels. It owes nothing to `random`, which may change between Pythons."""

    key: bytes

    def derive(self, *labels: object) -> "KeyedRandom":
        """A key of its own for one match or round, which tells nothing about this one."""
        message = json.dumps(labels, separators=(",", ":")).encode()
        return KeyedRandom(hmac.digest(self.key, message, "sha512"))

    def number(self, *labels: object) -> int:
        return int.from_bytes(self.derive(*labels).key)

    def shuffled(self, items: Iterable[Item], *labels: object) -> list[Item]:
        """Fisher-Yates on one 512-bit number: ample for a pack, since 54! is below 2**238."""
        order = list(items)
        number = self.number(*labels)
        for last in range(len(order) - 1, 0, -1):
            number, other = divmod(number, last + 1)
            order[last], order[other] = order[other], order[last]
        return order

    def dealer(self, board: int) -> int:
        return (self.number("dealer") + board) % 4

    def layout(self, game: Game, board: int, deal: int) -> Layout:
        return game.pack.lay_out(self.shuffled(game.pack.cards, "deal", board, deal))

    def board(self, game: Game, number: int) -> Board:
        """The match's board of that number, which is the same at each of its tables."""
        seeds = [self.number("seed", number, seat) % 2**31 for seat in SEATS]
        return Board(game, self.dealer(number), partial(self.layout, game, number), seeds)
