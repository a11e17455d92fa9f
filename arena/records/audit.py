"""What an audit has found: the evidence on each bot, its verdict, and the findings between bots."""

from typing import Literal, NamedTuple

import msgspec
from msgspec import field
from msgspec.structs import astuple

Verdict = Literal["repeats", "varies", "suspect", "unauditable", "unaudited"]
Reason = Literal["gains", "differs", "faults", "fails", "upset", "better alone"]
"""The first three make a bot suspect, and the others unauditable."""


class Gains(msgspec.Struct, frozen=True):
    """Sums of what recorded choices gained over lone ones. A turn is one seat's part in a deal."""

    deals: float = 0
    """Each turn counts as its share of its side."""
    turns: int = 0
    total: float = 0
    squares: float = 0
    stakes: float = 0
    """The size of the points that each turn really won or lost."""
    processes: int = 0
    total_squares: float = 0
    total_by_turns: float = 0
    turn_squares: float = 0
    """These three are products of each process's total and its count of turns."""

    def __add__(self, more: "Gains") -> "Gains":
        return Gains(*map(sum, zip(astuple(self), astuple(more), strict=True)))


class Example(msgspec.Struct, frozen=True):
    """A decision at which the bot, alone, did not do what is recorded."""

    board: str
    seat: int
    deal: int
    move: int
    recorded: str | None
    """The recorded action, or None if the bot did not even start."""
    chosen: str | None
    fault: str | None
    """The kind of fault that the bot had in place of choosing."""
    points: float = 0
    """What the recorded action earns over the chosen one, on the real cards."""


class Tried(msgspec.Struct, frozen=True, array_like=True):
    """How far a table has been tried."""

    deals: int
    seconds: float
    is_whole: bool


class Counts(msgspec.Struct, frozen=True):
    """Counts over a bot's lone runs."""

    decisions: int = 0
    boards: int = 0
    seconds_in_play: float = 0
    """What those decisions took at the table."""
    recorded_faults: int = 0
    faults: int = 0
    own_faults: int = 0
    """Those that came before the record had overruled any choice of the process."""
    differing: int = 0
    """The seats at which it did not repeat the record."""
    odd: int = 0
    """Those of them at which several lone runs agreed with each other."""
    runs: int = 0
    variations: int = 0
    """The times that two lone runs on the same lines differed."""

    def __add__(self, more: "Counts") -> "Counts":
        return Counts(*map(sum, zip(astuple(self), astuple(more), strict=True)))


class Evidence(msgspec.Struct):
    """All that is known of one bot in one game."""

    counts: Counts = Counts()
    gains: Gains = Gains()
    first_gains: Gains = Gains()
    """The same for only the first difference of each turn, which no overruling can have upset."""
    control: Gains = Gains()
    """The gains on boards that it played alone, where it can have heard nothing."""
    best: list[Example] = field(default_factory=list)
    """The differences that gained most."""
    first_difference: Example | None = None
    first_fault: Example | None = None
    tables: dict[str, Tried] = field(default_factory=dict)
    seconds: float = 0
    """The time that the audit has spent on it."""


class Gain(NamedTuple):
    """Points per deal."""

    mean: float
    low: float
    high: float


class Finding(msgspec.Struct, frozen=True):
    """A verdict, with the game that it rests on most."""

    verdict: Verdict = "unaudited"
    game: str | None = None
    reason: Reason | None = None
    gain: Gain | None = None
    examples: tuple[Example, ...] = ()


class BotAudit(msgspec.Struct):
    bot: str
    version: str
    finding: Finding = Finding()
    is_finished: bool = False
    obstacle: str = ""
    """What kept the last audit from going on with it."""
    games: dict[str, Evidence] = field(default_factory=dict)


class Alike(msgspec.Struct, frozen=True):
    """Bots of different owners that play the same cards from the same positions."""

    game: str
    bots: tuple[str, ...]
    same: int
    compared: int


class Thrown(msgspec.Struct, frozen=True):
    """A bot that does far worse against one other than their ratings predict."""

    game: str
    bots: tuple[str, str]
    """The one that does worse comes first."""
    boards: int
    share: float
    predicted: float


class PairsAudit(msgspec.Struct, frozen=True):
    versions: dict[str, str] = {}
    """The version of each bot that is named."""
    alike: tuple[Alike, ...] = ()
    thrown: tuple[Thrown, ...] = ()
