"""This module says what a tournament is: its settings, its entries and its schedule."""

import hashlib
from typing import Any, NamedTuple

import msgspec

from arena.engine.game import Game
from arena.engine.options import house_rules_of
from arena.games import GAMES
from arena.records.games import GameInfo
from arena.text import one_of

HOUSE = "house"
"""This is the name of the unrated bot that fills spare seats."""


class Limits(msgspec.Struct, frozen=True):
    move_seconds: float = 1.0
    start_seconds: float = 10.0
    memory_mb: int = 512
    average_seconds: float | msgspec.UnsetType = msgspec.UNSET
    """Unlike None, UNSET is left out of the JSON, and so out of the hashes of older plans."""


class Settings(msgspec.Struct, frozen=True, omit_defaults=True):
    games: tuple[str, ...]
    rounds: int
    boards: dict[str, int]
    """The counts also cover the games that the tournament had in earlier runs."""
    seed: int | None
    limits: Limits
    rules: dict[str, dict[str, Any]] = {}
    """These house rules differ from their defaults. Games with none are left out."""


class Conditions(NamedTuple):
    """Conditions are what a check or a comparison takes over from a tournament."""

    limits: Limits
    rules: dict[str, dict[str, Any]]
    games: tuple[str, ...] = ()

    def game(self, name: str) -> Game:
        """Return the installed game that a user names, under these house rules."""
        game = GAMES[one_of(name, GAMES, "game")]
        return game.with_house_rules(house_rules_of(game, self.rules.get(game.name, {})))


class Entry(msgspec.Struct, frozen=True):
    name: str
    owner: str
    version: str
    games: tuple[str, ...]


class Recipe(NamedTuple):
    """A recipe holds the commands that build and start a bot."""

    build: tuple[str, ...] | str | None
    """A string is for the shell."""
    run: tuple[str, ...]


class Pins(msgspec.Struct, frozen=True):
    """Pins hold what a tournament began with, and a later release might otherwise change."""

    bundled: dict[str, Entry] = {}
    """The bundled bots are here by name, and the house bots under keys of their own."""
    recipes: dict[str, Recipe] = {}
    """Each recipe is under the version of its bot."""
    games: dict[str, GameInfo] = {}

    def house_bot(self, game: str) -> Entry | None:
        houses = (entry for entry in self.bundled.values() if entry.name == HOUSE)
        return next((entry for entry in houses if game in entry.games), None)


class Tournament(msgspec.Struct, frozen=True):
    name: str
    secret: bytes
    settings: Settings
    entries: tuple[Entry, ...]
    pins: Pins = Pins()

    @property
    def secret_hash(self) -> str:
        return hashlib.sha256(self.secret).hexdigest()

    def stated_games(self) -> tuple[GameInfo, ...]:
        """Return the games that an export and the plan's hash must name."""
        games = map(self.game, self.settings.games)
        return tuple(game for game in games if not game.goes_without_saying)

    def game(self, name: str) -> GameInfo:
        """Return one of its games as it is played here, whether or not that is installed."""
        house_rules = self.settings.rules.get(name, {})
        return self.pins.games.get(name) or GameInfo.unrecorded(name, house_rules)


class Fixture(msgspec.Struct, frozen=True):
    """A fixture is a match on the schedule. Its id changes with the version of any of its bots."""

    id: str
    game: str
    round: int
    bots: tuple[str, ...]
    """The bots are sorted, and followed by `house` for each spare side."""
    versions: tuple[str, ...]


class Redone(msgspec.Struct, frozen=True):
    """This says that a match was played again on the same deals."""

    match: str
    kept_as: str
    """The earlier record is stored under this id."""
    bots: tuple[str, ...]
    """It was redone for the faults of these bots, or of none if its record was damaged."""
