"""Cego's scale, learning encoding and card faces."""

import math
from typing import Any

from arena.engine import Emblem, Encoding, Faces, Scale
from arena.engine.faces import FRENCH
from arena.engine.game import Options
from arena.games.cego.cards import PACK, TRUMP
from arena.games.cego.contracts import CONTRACTS


def scale(options: Options) -> Scale:
    deals = options["deals"]
    typical = round(20 * math.sqrt(deals))
    sizes = {"decisions": 40 * deals, "stored_bytes": 325 * deals}
    # Luck is far larger than skill here: a trained network leads `heuristic` by under 1 per deal.
    return Scale(typical, typical, 60 * deals, **sizes, margin=deals / 4)


def encoding() -> Encoding:
    return Encoding(
        calls=("pass", "hold", "stay", *CONTRACTS),
        other_actions=tuple(
            f"{verb} {card}" for verb in ("keep", "discard") for card in PACK.cards
        ),
        contract_terms=(
            *(("name", name) for name in CONTRACTS),
            *(("against_solo", against) for against in (False, True)),
        ),
        card_blocks={"kept": _kept, "laid_away": _laid_away, "shown": lambda view: view.shown},
    )


def faces() -> Faces:
    star = '<path d="M0-10L2.7-3.4L9.8-3L4.3 1.6L6 8.6L0 4.8L-6 8.6L-4.3 1.6L-9.8-3L-2.7-3.4Z"/>'
    horse = (
        '<path fill-rule="evenodd" d="M-8 14C-8 6-2 4-1-2L-8 2L-13-2L-4-11L-3-16L1-12'
        'C11-10 12 2 11 14ZM-4-8H-2V-6H-4Z"/>'
    )
    return Faces(
        suits={TRUMP: Emblem("trumps", star, colour="#5a2d91", has_pips=False)},
        ranks={"C": Emblem("cavalier", horse), "V": Emblem("valet", FRENCH.ranks["J"].shape)},
    )


def _kept(view: Any) -> list[str]:
    return [card for card in view.dealt if (view.seat, f"keep {card}") in view.moves]


def _laid_away(view: Any) -> list[str]:
    accounted_for = {*view.hand, *(action for seat, action in view.moves if seat == view.seat)}
    return [card for card in (*view.dealt, *view.pickup) if card not in accounted_for]
