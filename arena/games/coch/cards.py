"""Cöch's forty cards, and their two counts."""

from collections.abc import Sequence

from arena.engine.cards import CardOrder, Pack

_CARDS = [f"{rank}{suit}" for suit in "FJ" for rank in range(1, 11)]


def _by_card(figures: Sequence[float], jokers: Sequence[float]) -> dict[str, float]:
    return dict(zip(_CARDS, [*figures, *jokers], strict=True))


PACK = Pack(card for card in _CARDS for _ in range(2))
FIRST_COUNT = _by_card([0, 0, 0, 0, 0.5, 0.5, 0.5, 0.5, 0.5, 1], [0, 0, 0, 0, 1, 1, 1, 1, 1, 1])
SECOND_COUNT = _by_card([1, 2, 3, 4, 0, 1, 2, 3, 4, 0], [0, 0, 0, 0, 1, 2, 3, 4, 5, 6])
ORDER = CardOrder(None, {card: int(card[:-1]) for card in _CARDS}, FIRST_COUNT)
