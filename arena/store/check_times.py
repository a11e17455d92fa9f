"""How long each version took in the check that entered it, for forecasts before it has played."""

from collections.abc import Iterable
from typing import NamedTuple

from arena.store.database import Database


class CheckTime(NamedTuple):
    game: str
    move_seconds: float
    start_seconds: float


def keep_check_times(database: Database, version: str, times: Iterable[CheckTime]) -> None:
    database.executemany(
        "INSERT OR REPLACE INTO check_times VALUES (?, ?, ?, ?)",
        ((version, *each) for each in times),
    )


def check_times(database: Database, version: str) -> list[CheckTime]:
    rows = database.execute(
        "SELECT game, move_seconds + 0.0, start_seconds + 0.0 FROM check_times "
        "WHERE version = ? AND move_seconds BETWEEN 0 AND 1e6 AND start_seconds BETWEEN 0 AND 1e6",
        (version,),
    )
    return [*map(CheckTime._make, rows)]
