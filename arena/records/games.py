"""Which game was played, so that results outlive its code, and how a bot reaches that code."""

from typing import Any

import msgspec
from msgspec.structs import replace

from arena.engine.game import Game, Sides
from arena.engine.options import house_rules_of, spelled_rules
from arena.errors import InputError, UnavailableGameError
from arena.games import DEFAULT_GAMES, GAMES
from arena.games.registry import OWN_PACKAGE, plug_in
from arena.sandbox.program import Program
from arena.text import printable


class GameInfo(msgspec.Struct, frozen=True):
    """All that it takes to schedule and rank a game, and to find its code."""

    name: str
    title: str
    rules: int
    package: str
    sides: Sides
    forfeit_score: int | float
    house_rules: dict[str, Any] = {}

    @classmethod
    def of(cls, game: Game) -> "GameInfo":
        source = plug_in(game.name)
        package = source.package if source else OWN_PACKAGE
        house_rules = dict(game.house_rules)
        return cls(
            game.name, game.title, game.rules, package, game.sides, game.forfeit, house_rules
        )

    @classmethod
    def unrecorded(cls, name: str, house_rules: dict[str, Any]) -> "GameInfo":
        """Return the info that a record leaves out: that of a default game, under rules 1."""
        return replace(cls.of(GAMES[name].with_house_rules(house_rules)), rules=1)

    @property
    def is_omitted_from_records(self) -> bool:
        return self.name in DEFAULT_GAMES and self.rules == 1

    @property
    def heading(self) -> str:
        """Return the title, with any house rules after it."""
        rules = ", ".join(spelled_rules(self.house_rules))
        return f"{self.title} ({rules})" if rules else self.title

    def load(self) -> Game:
        """Return the installed game under these house rules, if it is the one that was played."""
        name, package = printable(self.name), printable(self.package)
        if self.name not in GAMES:
            raise UnavailableGameError(
                f"the game {name} is not installed. It needs the package {package}."
            )
        game = GAMES[self.name]
        hint = f"It needs a release of the package {package} that has rules {self.rules}."
        if game.rules != self.rules:
            age = "newer" if self.rules > game.rules else "older"
            raise UnavailableGameError(
                f"{name} was played under rules {self.rules}, which are {age} than the installed "
                f"rules {game.rules}. {hint}"
            )
        try:
            game = game.with_house_rules(house_rules_of(game, self.house_rules))
            if (game.sides, game.forfeit) == (self.sides, self.forfeit_score):
                return game
        except InputError:
            pass
        raise UnavailableGameError(
            f"{name} was played with other sides, options or forfeits than the installed game has, "
            f"though both call their rules {self.rules}. It needs the release of the package "
            f"{package} that it was played with."
        )


def with_access_to(game: Game, program: Program) -> Program:
    """Return the program with the right to read a plug-in's code, and the means to find it."""
    if (source := plug_in(game.name)) is None:
        return program
    readable = tuple(dict.fromkeys((*program.runtime, str(source.code))))
    return replace(program, environment=program.environment | source.environment, runtime=readable)
