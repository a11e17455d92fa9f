"""What a tournament is: its settings, its entries and its matches."""

import hashlib
from typing import Any, Literal, NamedTuple

import msgspec

from arena.engine.game import Game
from arena.engine.options import house_rules_of
from arena.games import GAMES
from arena.records.games import GameInfo
from arena.records.packages import Package, PackageRules, Registry
from arena.text import one_of

HOUSE = "house"
"""The name of the unrated bot that fills spare seats."""
ROUND_ROBIN = "round-robin"

_USUAL_PACKAGE_RULES = PackageRules()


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
    """The house rules that differ from their defaults. Games with none are left out."""
    rate_by: Literal["score", "points"] = "score"
    baselines: tuple[str, ...] = ()
    settle: int = 0
    """Play goes on until this many places are settled, with `rounds` as its limit."""
    margin: float | None = None
    """In settling, two bots are even if their shares of wins differ by no more than this."""
    timed: bool = False
    """Whether a run has had a time budget. Without `settle`, `rounds` then grows as it plays."""
    packages: PackageRules = _USUAL_PACKAGE_RULES
    ladder: bool = False
    """Whether each match was chosen from the standings, and the schedule is just those played."""
    settle_rule: int = 1
    """The rule that draws the rounds of `settle`. Those of rule 1 can no longer be drawn again."""
    format: str = ROUND_ROBIN
    """Only `tournament/formats` reads it, and `settle`, `timed` and `ladder`, which modify it."""
    gauntlet: bool = False
    """Whether a round robin also plays each bot against the baselines, to see which it beats."""
    late: tuple[str, ...] = ()
    """The versions that entered after a gauntlet's deals could be seen, and so get their own."""
    seeding: str = ""
    """The tournament from which a knockout took its order."""
    top: int = 0
    seeds: tuple[str, ...] = ()
    """A knockout's bots, from the first seed down."""

    def __post_init__(self) -> None:
        # msgspec leaves a default out of the JSON, and so of a plan's hash, only by its identity.
        if self.packages == _USUAL_PACKAGE_RULES:
            msgspec.structs.force_setattr(self, "packages", _USUAL_PACKAGE_RULES)
        if self.format == ROUND_ROBIN:
            msgspec.structs.force_setattr(self, "format", ROUND_ROBIN)

    def is_rated(self, match: "Fixture") -> bool:
        """Return False for a match of the gauntlet that is played beside a round robin."""
        return not (match.gauntlet and self.format == ROUND_ROBIN)


class Conditions(NamedTuple):
    """What a check or a comparison takes over from a tournament."""

    limits: Limits
    rules: dict[str, dict[str, Any]]
    games: tuple[str, ...] = ()
    packages: PackageRules = PackageRules()

    @classmethod
    def of(cls, settings: Settings) -> "Conditions":
        return cls(settings.limits, settings.rules, settings.games, settings.packages)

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
    """The commands that build and start a bot."""

    build: tuple[str, ...] | str | None
    """A string is for the shell."""
    run: tuple[str, ...]
    packages: tuple[Package, ...] = ()
    variables: tuple[tuple[str, str], ...] = ()
    """The bot's start script sets these in its environment."""
    folder: str = "."
    """The bot runs in this one of its folders. A build starts in the top one."""

    def asked_for(self) -> set[tuple[Registry, str]]:
        """Return the packages that the bot itself asked for, and got."""
        return {(each.registry, each.name) for each in self.packages if each.is_asked_for}


class Setup(msgspec.Struct, frozen=True):
    """The recipe that a version was given, with what its author should know of it."""

    recipe: Recipe
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


class Renamed(NamedTuple):
    """A bot's name and owner after a rename, and the owner that it had before."""

    name: str
    owner: str
    earlier_owner: str


class Pins(msgspec.Struct, frozen=True):
    """What a tournament began with, and a later release might otherwise change."""

    bundled: dict[str, Entry] = {}
    """The bundled bots are here by name, and the house bots under keys of their own."""
    recipes: dict[str, Recipe] = {}
    """Each recipe is under the version of its bot."""
    games: dict[str, GameInfo] = {}
    has_chosen_boards: bool = False
    """Whether the stored counts of boards hold wherever the file gives none."""
    left_out: tuple[str, ...] = ()
    """The bots that would have been entered by the last run, had they not been disqualified."""
    renamed: dict[str, Renamed] = {}
    """The bots that now have another name or owner, each under its name in the records."""
    renamed_at_closing: dict[str, Renamed] | None = None
    """What `renamed` held when the tournament was closed, if it has changed since."""

    def house_bots(self) -> list[Entry]:
        return [entry for entry in self.bundled.values() if entry.name == HOUSE]

    def house_bot(self, game: str) -> Entry | None:
        return next((entry for entry in self.house_bots() if game in entry.games), None)


class Tournament(msgspec.Struct, frozen=True):
    name: str
    secret: bytes
    settings: Settings
    entries: tuple[Entry, ...]
    pins: Pins = Pins()

    @property
    def secret_hash(self) -> str:
        return hashlib.sha256(self.secret).hexdigest()

    def unbundled_entries(self) -> list[Entry]:
        return [entry for entry in self.entries if self.pins.bundled.get(entry.name) != entry]

    def bots_in(self, *games: str) -> list[str]:
        """Return the entries that play all of these games."""
        return [entry.name for entry in self.entries if set(games) <= set(entry.games)]

    def candidates(self) -> list[str]:
        """Return the bots that can hold a place: those that play every game and are no baseline."""
        bots = self.bots_in(*self.settings.games)
        return [bot for bot in bots if bot not in self.settings.baselines]

    def stated_games(self) -> tuple[GameInfo, ...]:
        """Return the games that an export and the plan's hash must name."""
        games = map(self.game, self.settings.games)
        return tuple(game for game in games if not game.is_omitted_from_records)

    def game(self, name: str) -> GameInfo:
        """Return one of its games as it is played here, whether or not that is installed."""
        house_rules = self.settings.rules.get(name, {})
        return self.pins.games.get(name) or GameInfo.unrecorded(name, house_rules)


class Fixture(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """A match on the schedule. Its id changes with the version of any of its bots."""

    id: str
    game: str
    round: int
    bots: tuple[str, ...]
    """The bots are sorted, and followed by `house` for each spare side."""
    versions: tuple[str, ...]
    gauntlet: bool = False
    """If so, the bots are not sorted: the first is the one on trial, and the second a baseline."""


class Redone(msgspec.Struct, frozen=True):
    """A match that was played again on the same deals."""

    match: str
    kept_as: str
    """The earlier record is stored under this id."""
    bots: tuple[str, ...]
    """It was redone for the faults of these bots, or of none if its record was damaged."""


class Disqualified(msgspec.Struct, frozen=True):
    bot: str
    owner: str
    reason: str
    at: str
