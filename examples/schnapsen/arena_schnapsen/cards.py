"""The twenty cards, which rank in the order of their values."""

from arena.engine import Pack

SUITS = "SHDC"
HAND_SIZE = 5

_RANK_VALUES = {"J": 2, "Q": 3, "K": 4, "10": 10, "A": 11}

VALUES = {rank + suit: value for suit in SUITS for rank, value in _RANK_VALUES.items()}
PACK = Pack(VALUES)
