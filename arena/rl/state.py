"""This module encodes the whole table, hidden cards included, for a critic that may see it all."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from arena.engine.board import Board
from arena.rl.encoding import Encoder

Numbers = NDArray[np.float32]


def state_of(board: Board, encoder: Encoder, observations: Sequence[Numbers]) -> Numbers:
    """Return each seat's observation, and after them the blocks `turn`, `undealt` and `next`."""
    deal, numbers = board.deal, encoder.action_numbers
    turn = np.zeros(encoder.seats, np.float32)
    turn[deal.turn] = board.scores is None
    undealt, nearness = np.zeros((2, len(board.game.pack.positions)), np.float32)
    for card in (*deal.layout.blind, *deal.stock):
        undealt[numbers[card]] += 1
    for place, card in reversed([*enumerate(deal.stock, 1)]):  # Of two twins, the upper counts.
        nearness[numbers[card]] = 1 / place
    return np.concatenate([*observations, turn, undealt, nearness])


def state_bounds(encoder: Encoder, low: Numbers, high: Numbers) -> tuple[Numbers, Numbers]:
    """Return the least and the greatest state, given the least and the greatest observation."""
    copies = [*encoder.copies.values()]
    further = np.array([*[1] * encoder.seats, *copies, *[1] * len(copies)], np.float32)
    return (
        np.concatenate([*[low] * encoder.seats, np.zeros_like(further)]),
        np.concatenate([*[high] * encoder.seats, further]),
    )
