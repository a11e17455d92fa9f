"""Say what a finished playout of Coinche is worth to the takers."""

from collections.abc import Sequence
from math import tanh

from coinche_cards import KING_AND_QUEEN
from coinche_table import Table

from arena.sdk import Contract

DEAL_TOTAL, ALL_TRICKS, SLAM, FAILED_BID, LEAST_TO_MAKE, BELOTE = 162, 250, 500, 160, 82, 20


def belote_in(dealt: Sequence[int]) -> int:
    """Return 20 if a taker was dealt the belote, -20 if a defender was, and otherwise 0."""
    for seat, hand in enumerate(dealt):
        if hand & KING_AND_QUEEN == KING_AND_QUEEN:
            return -BELOTE if seat & 1 else BELOTE
    return 0


def takers_lead(contract: Contract, table: Table, belote: int, doubt: float = 0) -> float:
    """Return the takers' points less the defenders', before rounding.

    A result within about `doubt` card points of the bid counts as partly made and partly failed.
    """
    if isinstance(contract.bid, str):
        return belote + (SLAM if table.won == 8 else -SLAM)
    stake = contract.bid * contract.multiplier
    counted = ALL_TRICKS if table.won == 8 else table.points
    spare = counted + max(0, belote) - max(contract.bid, LEAST_TO_MAKE) + 0.5
    made = (1 + tanh(spare / doubt)) / 2 if doubt else spare > 0
    if_made, if_failed = counted + stake - (DEAL_TOTAL - table.points), -FAILED_BID - stake
    return belote + made * if_made + (1 - made) * if_failed
