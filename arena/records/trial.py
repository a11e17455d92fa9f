"""A trial: an upload that is played against another bot, and entered nowhere."""

import msgspec


class CostlyBoard(msgspec.Struct, frozen=True):
    id: str
    deal: int
    move: int | None
    lines: list[str]


class TrialResult(msgspec.Struct, frozen=True):
    """What came of one game, in the words that its owner is shown."""

    game: str
    verdict: str
    details: list[str] = []
    headings: list[str] = []
    rows: list[list[str]] = []
    """The difference per deal, by role and by contract."""
    trailing: str = ""
    costliest: list[CostlyBoard] = []


class Trial(msgspec.Struct, frozen=True):
    against: str
    game: str | None = None
    """None stands for each game of the tournament that both bots play."""
    results: list[TrialResult] = []
