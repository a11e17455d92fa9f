"""Write a Python bot as one function from a `View` to an action. See docs/bots.md."""

from arena.games.deal import Trick
from arena.sdk.loop import run
from arena.sdk.view import Contract, View

__all__ = ["Contract", "Trick", "View", "run"]
