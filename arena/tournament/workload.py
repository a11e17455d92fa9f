"""This module estimates how much work matches are, to share it out evenly and to forecast it."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from arena.engine.scale import scale_of
from arena.records.settings import Fixture, Tournament
from arena.store.results import Results
from arena.tournament.seatings import tables_per_match

# With SDK bots that answer at once, on the machine of docs/speed.md.
_SECONDS_PER_TABLE = 0.2
_SECONDS_PER_DECISION = 0.00007
_BYTES_PER_TABLE = 3000
_MATCHES_SAMPLED = 200
_LAST_MATCHES_PER_WORKER = 4


class Workload(NamedTuple):
    matches: int
    tables: int
    boards: int
    """Each board is counted once, however many tables play it."""
    decisions: int
    disk_bytes: int

    def seconds(self, thinking: float = 0) -> float:
        """Return the time on one worker, if bots take this many seconds per decision."""
        return self.tables * _SECONDS_PER_TABLE + self.decisions * (
            _SECONDS_PER_DECISION + thinking
        )


def workload_of(game: str, matches: int, tournament: Tournament) -> Workload:
    rules = tournament.game(game).load()
    tables, scale = matches * tables_per_match(rules.sides), scale_of(rules)
    boards = tournament.settings.boards[game]
    size = tables * (_BYTES_PER_TABLE + boards * scale.stored_bytes)
    return Workload(matches, tables, matches * boards, tables * boards * scale.decisions, size)


def thinking_so_far(results: Results, game: str) -> float | None:
    """Return the mean seconds per decision in some of the stored matches, if there are any."""
    seats = []
    for match in islice(results.counting(game), _MATCHES_SAMPLED):
        with results.skipping_damage():
            seats += results.seats(match.fixture.id, 0)
    decisions = sum(seat.decisions for seat in seats)
    return sum(seat.seconds for seat in seats) / decisions if decisions else None


def playing_order(
    fixtures: Sequence[Fixture], tournament: Tournament, workers: int
) -> list[Fixture]:
    """Mix the matches, so that the pace so far predicts the rest, but end with short ones."""
    order = sorted(fixtures, key=lambda fixture: (fixture.round, fixture.id))  # Ids are random.
    last = -_LAST_MATCHES_PER_WORKER * workers
    order[last:] = sorted(order[last:], key=lambda f: -workload_of(f.game, 1, tournament).seconds())
    return order
