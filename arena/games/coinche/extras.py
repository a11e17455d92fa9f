"""Coinche's scale and learning encoding."""

import math

from arena.engine import Encoding, Scale
from arena.engine.game import Options
from arena.games.coinche.cards import SUITS

_LEVELS = range(80, 170, 10)
_USUAL_TARGET = 2000
_USUAL_DEALS = 13


def scale(options: Options) -> Scale:
    deals = options["deals"] or max(1, _USUAL_DEALS * options["target"] / _USUAL_TARGET)
    length = deals / _USUAL_DEALS
    return Scale(
        score=1,
        points=round(400 * math.sqrt(length)),
        worst_loss=max(820, round(2500 * length)),  # One deal can be lost by 820.
        decisions=round(430 * length),
        stored_bytes=round(3000 * length),
    )


def encoding() -> Encoding:
    return Encoding(
        calls=(
            *("pass", "decline", "coinche", "surcoinche"),
            *(f"bid {level} {suit}" for level in _LEVELS for suit in SUITS),
            *(f"slam {suit}" for suit in SUITS),
        ),
        contract_terms=(
            *(("bid", level) for level in (*_LEVELS, "slam")),
            *(("trump", suit) for suit in SUITS),
            *(("multiplier", multiplier) for multiplier in (1, 2, 4)),
        ),
        announcements=("belote", "rebelote"),
    )
