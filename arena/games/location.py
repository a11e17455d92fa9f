"""Where a sandboxed bot finds its game: among the default ones, or where the referee says."""

import os
import sys
from functools import reduce
from importlib import import_module

from arena.engine.game import Game

DEFAULT_GAMES = ("coch", "coinche", "cego")
"""The games of a tournament or a bot with no `games` key, whatever else is installed."""

VARIABLE = "ARENA_GAME"


def game_from_environment(name: str) -> Game | None:
    """Load the game from the place that the referee gave, if it gave one for this name.

    The variable holds the game's name, its `MODULE:NAME`, its outermost module, and that module's
    file. A bot cannot list the folder around that file, so a plain import might not find it.
    """
    given, _, place = os.environ.get(VARIABLE, "").partition(" ")
    if given != name:
        return None
    reference, outermost, file = place.split(" ", 2)
    if getattr(sys.modules.get(outermost), "__file__", None) != file:
        from importlib.machinery import SourceFileLoader
        from importlib.util import module_from_spec, spec_from_loader

        loader = SourceFileLoader(outermost, file)
        spec = spec_from_loader(outermost, loader)
        assert spec is not None
        sys.modules[outermost] = module_from_spec(spec)
        loader.exec_module(sys.modules[outermost])
    module, _, attributes = reference.partition(":")
    found: object = reduce(getattr, attributes.split("."), import_module(module))
    assert isinstance(found, Game)
    return found
