"""The rules of the games: pure engines behind one interface, with no I/O, clock or randomness."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module

from arena.engine.game import Game

_NAMES = ("coch", "coinche", "cego")


@cache
def _load(name: str) -> Game:
    if name not in _NAMES:
        raise KeyError(name)
    game: Game = getattr(import_module(f"{__name__}.{name}"), name.upper())
    return game


class _Games(Mapping[str, Game]):
    """Loads a game when it is first looked up, since a bot's process plays only one."""

    def __getitem__(self, name: str) -> Game:
        return _load(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_NAMES)

    def __len__(self) -> int:
        return len(_NAMES)


GAMES: Mapping[str, Game] = _Games()


def __getattr__(name: str) -> Game:
    """`COCH`, `COINCHE` and `CEGO`."""
    if name.isupper() and name.lower() in _NAMES:
        return _load(name.lower())
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
