"""What every trick game shares, and the public API for writing a game.

docs/games.md describes the names in `__all__`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "CardOrder",
    "Deal",
    "DealContext",
    "Declaration",
    "Emblem",
    "Encoding",
    "Faces",
    "Game",
    "GameError",
    "History",
    "Option",
    "Pack",
    "Sampler",
    "Scale",
    "ScoreLine",
    "check_game",
]

if TYPE_CHECKING:
    from arena.engine.cards import CardOrder, Pack
    from arena.engine.conformance import check_game
    from arena.engine.deal import Deal, Declaration
    from arena.engine.descriptions import Emblem, Encoding, Faces, Scale
    from arena.engine.game import DealContext, Game, Option
    from arena.engine.sampling import History, Sampler
    from arena.engine.scoring import ScoreLine
    from arena.errors import GameError
else:
    # Every Python bot imports this package at every table, so a name is loaded when it is used.
    _MODULES = {
        "engine.cards": ("CardOrder", "Pack"),
        "engine.conformance": ("check_game",),
        "engine.deal": ("Deal", "Declaration"),
        "engine.descriptions": ("Emblem", "Encoding", "Faces", "Scale"),
        "engine.game": ("DealContext", "Game", "Option"),
        "engine.sampling": ("History", "Sampler"),
        "engine.scoring": ("ScoreLine",),
        "errors": ("GameError",),
    }

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"arena.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
