"""This module estimates how much work matches are, and the most that the limits let them be."""

from typing import NamedTuple

from arena.engine.scale import scale_of
from arena.records.settings import Limits, Tournament
from arena.referee.board import MAX_FAULTS
from arena.tournament.seatings import tables_per_match

# With SDK bots that answer at once, on the machine of docs/speed.md.
SECONDS_PER_START = 0.035
_SECONDS_PER_SEAT = 0.01
_SECONDS_PER_DECISION = 0.00007
_BYTES_PER_TABLE = 3000
_SECONDS_TO_EXIT = 0.25


class Workload(NamedTuple):
    matches: int
    tables: int
    seats: int
    """Each seat of each table is counted."""
    boards: int
    """Each board is counted once, however many tables play it."""
    decisions: int
    disk_bytes: int

    def seconds(self, per_move: float = 0, per_start: float = SECONDS_PER_START) -> float:
        """Return the time on one worker, if bots take this long to move and to start."""
        return self.seats * (_SECONDS_PER_SEAT + per_start) + self.decisions * (
            _SECONDS_PER_DECISION + per_move
        )

    def worst_seconds(self, limits: Limits) -> float:
        """Return the time on one worker, if bots take all that the limits allow."""
        if limits.average_seconds:
            per_start = limits.start_seconds + limits.move_seconds + _SECONDS_TO_EXIT
            return self.seconds(limits.average_seconds, per_start)
        per_start = MAX_FAULTS * limits.start_seconds + _SECONDS_TO_EXIT
        return self.seconds(limits.move_seconds, per_start)


def workload_of(
    game: str, matches: int, tournament: Tournament, boards: int | None = None
) -> Workload:
    rules = tournament.game(game).load()
    tables, scale = matches * tables_per_match(rules.sides), scale_of(rules)
    boards = tournament.settings.boards[game] if boards is None else boards
    return Workload(
        matches=matches,
        tables=tables,
        seats=tables * len(rules.seats),
        boards=matches * boards,
        decisions=tables * boards * scale.decisions,
        disk_bytes=tables * (_BYTES_PER_TABLE + boards * scale.stored_bytes),
    )
