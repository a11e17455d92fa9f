"""Write a Python bot as one function from a `View` to an action. See docs/bots.md."""

from importlib import import_module
from typing import TYPE_CHECKING

from arena.engine.cards import Trick
from arena.sdk.contract import Contract
from arena.sdk.loop import run
from arena.sdk.view import View

__all__ = [
    "Contract",
    "Sample",
    "Trick",
    "View",
    "make_view",
    "play_deal",
    "play_table",
    "read_views",
    "run",
]

# Every bot pays for this import at every table, so what only some of them use is loaded later.
_MODULE_OF = {
    "Sample": "sample",
    "make_view": "positions",
    "play_deal": "positions",
    "play_table": "testing",
    "read_views": "testing",
}

if TYPE_CHECKING:
    from arena.sdk.positions import make_view, play_deal
    from arena.sdk.sample import Sample
    from arena.sdk.testing import play_table, read_views
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
