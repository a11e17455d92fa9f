"""What a tournament is: its settings, its entries and its schedule."""

import hashlib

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


class Tournament(msgspec.Struct, frozen=True):
    name: str
    secret: bytes
    settings: Settings
    entries: tuple[Entry, ...]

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
