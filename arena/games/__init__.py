"""The bundled games, one per folder, and the mapping of every installed game."""

import copyreg
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib import import_module

from arena.engine.game import Game, Options
from arena.games.location import DEFAULT_GAMES, game_from_environment

__all__ = ["DEFAULT_GAMES", "GAMES"]


class _Games(Mapping[str, Game]):
    """A mapping that loads a game when it is first looked up, since a bot plays only one."""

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
    if found := game_from_environment(name):
        return found
    from arena.games.registry import installed

    return installed().games[name].game


def _by_name(game: Game) -> tuple[Callable[..., Game], tuple[str, int, Options]]:
    """Pickle a game as its name, since its functions may have none that pickle could look up."""
    if game.name not in GAMES or GAMES[game.name].with_house_rules(game.house_rules) != game:
        raise TypeError(f"cannot pickle the game {game.name}, which is not an installed one")
    return _unpickled, (game.name, game.rules, dict(game.house_rules))


def _unpickled(name: str, rules: int, house_rules: Options) -> Game:
    if name not in GAMES or GAMES[name].rules != rules:
        raise ValueError(f"this pickle needs the game {name} with rules {rules} to be installed")
    return GAMES[name].with_house_rules(house_rules)


copyreg.pickle(Game, _by_name)
