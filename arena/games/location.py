"""Loading a plug-in in a sandboxed bot, from the place that the referee names."""

import os
import sys
from functools import reduce
from importlib import import_module
from importlib.machinery import SourceFileLoader

from arena.engine.game import Game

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
