"""The rankings as data."""

import msgspec


class Row(msgspec.Struct, frozen=True):
    rank: int
    bot: str
    owner: str
    rating: float
    mu: float
    sigma: float
    boards: int
    won: int
    drawn: int
    lost: int
    mean_score: float | None
    """None overall, where scores do not add up, and for a bot that has not played yet."""
    faults: int


class Standings(msgspec.Struct, frozen=True):
    games: dict[str, list[Row]]
    overall: list[Row]
    matches_played: int
    matches_scheduled: int
    matches_unconfined: int
    computed_at: str
