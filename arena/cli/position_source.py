"""This module writes a recorded decision as the Python that builds its view."""

import json
from collections.abc import Iterator, Mapping, Sequence

from arena.engine.cards import Play
from arena.engine.deal import Deal

_MOVES_PER_LINE = 8


def position_source(deal: Deal, moves: Sequence[Play], keywords: Mapping[str, object]) -> list[str]:
    """Return the lines of a call of `make_view`, for a deal in which these moves were made."""
    hands, blind, stock = deal.layout
    given = {
        "dealer": deal.dealer,
        "blind": " ".join(blind + stock) or None,
        "totals": list(deal.totals) if any(deal.totals) else None,
        "deal_number": deal.number or None,
        "options": dict(deal.game.house_rules) or None,
        **keywords,
    }
    return [
        "from arena.sdk import make_view",
        "",
        "view = make_view(",
        f"    {literal(deal.game.name)},",
        "    hands={",
        *(f"        {seat}: {literal(' '.join(hand))}," for seat, hand in enumerate(hands)),
        "    },",
        *(
            ["    moves=[", *(f"        {row}," for row in _rows(deal, moves)), "    ],"]
            * bool(moves)
        ),
        *(f"    {key}={literal(value)}," for key, value in given.items() if value is not None),
        ")",
    ]


def literal(value: object) -> str:
    """Return a value as Python source, with a string in double quotes."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def _rows(deal: Deal, moves: Sequence[Play]) -> Iterator[str]:
    """Yield the moves as items of a list: a string per trick, and one per run of other moves."""
    cards, seats = deal.game.pack.positions, len(deal.hands)
    row: list[str] = []
    for seat, action in moves:
        # A string would be split at a comma, or between two cards, and a pair never is.
        is_awkward = "," in action or (" " in action and cards.keys() >= {*action.split()})
        is_card = action in cards
        is_full = len(row) == (seats if is_card else _MOVES_PER_LINE)
        if row and (is_awkward or is_full or is_card != (row[0] in cards)):
            yield literal(", ".join(row))
            row = []
        if is_awkward:
            yield f"({seat}, {literal(action)})"
        else:
            row.append(action)
    if row:
        yield literal(", ".join(row))
