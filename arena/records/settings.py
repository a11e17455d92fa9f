"""What a tournament is: its settings, its entries and its schedule."""

import hashlib
from typing import NamedTuple

import msgspec

HOUSE = "house"
"""The unrated bot that fills spare seats."""


class Limits(msgspec.Struct, frozen=True):
    move_seconds: float = 1.0
    start_seconds: float = 10.0
    memory_mb: int = 512


class Settings(msgspec.Struct, frozen=True):
    games: tuple[str, ...]
    rounds: int
    boards: dict[str, int]
    """Also for the games that the tournament had in earlier runs."""
    seed: int | None
    limits: Limits


class Entry(msgspec.Struct, frozen=True):
    name: str
    owner: str
    version: str
    games: tuple[str, ...]


class Recipe(NamedTuple):
    """The commands that build and start a bot."""

    build: tuple[str, ...] | str | None
    """A string is for the shell."""
    run: tuple[str, ...]


class Pins(msgspec.Struct, frozen=True):
    """What a tournament began with, and a later release might otherwise change."""

    bundled: dict[str, Entry] = {}
    """The bundled bots and the house bot, by name."""
    recipes: dict[str, Recipe] = {}
    """By the version of the bot."""


class Tournament(msgspec.Struct, frozen=True):
    name: str
    secret: bytes
    settings: Settings
    entries: tuple[Entry, ...]
    pins: Pins = Pins()

    @property
    def secret_hash(self) -> str:
        return hashlib.sha256(self.secret).hexdigest()


class Fixture(msgspec.Struct, frozen=True):
    """A match on the schedule. Its id changes with the version of any of its bots."""

    id: str
    game: str
    round: int
    bots: tuple[str, ...]
    """Sorted, then `house` for each spare seat."""
    versions: tuple[str, ...]


class Redone(msgspec.Struct, frozen=True):
    """A match that was played again on the same deals."""

    match: str
    kept_as: str
    """The id under which the earlier record is stored."""
    bots: tuple[str, ...]
    """Those for whose faults `--redo` was given. Empty if the earlier record was damaged."""
