"""Cego's 54 cards, and how a pile of them is counted."""

from collections.abc import Sequence

from arena.engine.cards import CardOrder, Pack

SEATS = range(4)
HAND_SIZE = 11
TRUMP = "T"
PAGAT, MOND, FOOL = "1T", "21T", "22T"

_COURT_VALUES = {"V": 2, "C": 3, "Q": 4, "K": 5}
_BLACK_PIPS, _RED_PIPS = ("7", "8", "9", "10"), ("4", "3", "2", "1")
_PIP_RANKS = {"S": _BLACK_PIPS, "H": _RED_PIPS, "D": _RED_PIPS, "C": _BLACK_PIPS}

_SUITS = [[rank + suit for rank in (*pips, *_COURT_VALUES)] for suit, pips in _PIP_RANKS.items()]
_SUITS.append([f"{rank}{TRUMP}" for rank in range(1, 23)])

PACK = Pack(card for suit in _SUITS for card in suit)
PIPS = frozenset(rank + suit for suit, ranks in _PIP_RANKS.items() for rank in ranks)

_VALUES = {card: _COURT_VALUES.get(card[:-1], 1) for card in PACK.cards}
_VALUES.update(dict.fromkeys((PAGAT, MOND, FOOL), 5))

ORDER = CardOrder(
    TRUMP, {card: strength for suit in _SUITS for strength, card in enumerate(suit, 1)}, _VALUES
)


def pile_worth(pile: Sequence[str]) -> int:
    threes, left_over = divmod(len(pile), 3)
    return sum(_VALUES[card] for card in pile) - 2 * threes - bool(left_over)
