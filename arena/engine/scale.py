"""The rough size of a game's results and boards, for `compare` and for estimates."""

import json
import math
from collections.abc import Sequence

from arena.engine.board import Board
from arena.engine.descriptions import Scale
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom

_MEASURED_BOARDS = 20
_BYTES_PER_STORED_BYTE = 3


_measured: dict[str, Scale] = {}


def scale_of(game: Game) -> Scale:
    """Return the scale that the game gives, or else one measured on seeded random play."""
    if game.scale:
        return game.scale(game.option_values)
    key = repr((game.name, game.house_rules))
    if key not in _measured:
        _measured[key] = _measure(game)
    return _measured[key]


def _measure(game: Game) -> Scale:
    keyed = KeyedRandom(b"scale")
    boards: list[Board] = []
    decisions = 0
    for number in range(2 * _MEASURED_BOARDS):
        boards.append(board := keyed.board(game, number // 2))
        while board.next_decision():
            decisions += 1
            board.apply(board.deal.legal[keyed.number(decisions) % len(board.deal.legal)])
    deals = [(deal.layout, deal.moves()) for board in boards for deal in board.finished]
    return Scale(
        score=_typical_difference([board.scores or () for board in boards]),
        points=_typical_difference([board.totals for board in boards]),
        worst_loss=max(max(board.totals) - min(board.totals) for board in boards) or 1,
        decisions=decisions // len(boards),
        stored_bytes=len(json.dumps(deals)) // len(boards) // _BYTES_PER_STORED_BYTE,
    )


def _typical_difference(results: Sequence[Sequence[float]]) -> float:
    """Compare each seat's two results from the same cards, and round to two digits."""
    squares = [
        (one - other) ** 2
        for first, second in zip(results[::2], results[1::2], strict=True)
        for one, other in zip(first, second, strict=True)
    ]
    return float(f"{math.sqrt(sum(squares) / len(squares)):.2g}") or 1
