"""The lines of an export. docs/storage.md describes them."""

from typing import Literal

import msgspec

from arena.records.games import GameInfo
from arena.records.match import DealRecord, Fault, Number
from arena.records.settings import Disqualified, Entry, Fixture, Redone, Settings

FORMAT = 1


class ListedMatch(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    game: str
    round: int
    bots: tuple[str, ...]
    versions: tuple[str, ...]
    tables: int
    sandbox: bool
    gauntlet: bool = False
    boards: int = 0
    """Given only where the count is not that of the settings."""

    @property
    def fixture(self) -> Fixture:
        return Fixture(self.id, self.game, self.round, self.bots, self.versions, self.gauntlet)


class Header(msgspec.Struct, frozen=True, omit_defaults=True):
    type: Literal["tournament"]
    format: int
    name: str
    secret_hash: str
    dealing: int
    settings: Settings
    bots: tuple[Entry, ...]
    scheduled: int
    matches: list[ListedMatch]
    redone: tuple[Redone, ...] = ()
    games: tuple[GameInfo, ...] = ()
    """The games, except any default game under rules 1."""
    house: dict[str, str] = {}
    """The version of each game's house bot, where the schedule grows during play."""
    settled: tuple[str, ...] = ()
    """With `settle`, the bots that hold the places, if those are settled."""
    disqualified: tuple[Disqualified, ...] = ()
    unrated: int = 0
    """The count of `scheduled` matches that belong to a gauntlet beside a round robin."""


class BoardLine(msgspec.Struct, frozen=True):
    type: Literal["board"]
    id: str
    game: str
    rules: int
    round: int
    match: str
    table: int
    board: int
    seats: list[str]
    versions: list[str]
    deals: list[DealRecord]
    scores: tuple[Number, ...]
    faults: list[Fault]
