"""This package holds the bundled games, one per folder, and finds every installed game."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module

from arena.engine.game import Game

DEFAULT_GAMES = ("coch", "coinche", "cego")
"""A tournament or a bot with no `games` key means these, whatever else is installed."""


class _Games(Mapping[str, Game]):
    """This mapping loads a game when it is first looked up, since a bot plays only one."""

    def __getitem__(self, name: str) -> Game:
        return _load(name)

    def __iter__(self) -> Iterator[str]:
        from arena.games.registry import installed

        return iter(installed().games)

    def __len__(self) -> int:
        return sum(1 for _ in self)


GAMES: Mapping[str, Game] = _Games()


@cache
def _load(name: str) -> Game:
    # Reading the entry points takes longer than a Python bot's whole start, so it comes last.
    if name in DEFAULT_GAMES:
        game: Game = import_module(f"{__name__}.{name}").GAME
        return game
    from arena.games.location import game_from_environment

    if found := game_from_environment(name):
        return found
    from arena.games.registry import installed

    return installed().games[name].game
