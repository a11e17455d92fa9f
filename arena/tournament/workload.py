"""How much work matches are: for sharing it out evenly, and for `run --dry-run`."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from arena.games import GAMES
from arena.games.scales import SCALES
from arena.records.settings import Fixture, Settings
from arena.store.results import Results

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
    """Each counted once, however many tables play it."""
    decisions: int
    disk_bytes: int

    def seconds(self, thinking: float = 0) -> float:
        """On one worker, if bots take this many seconds over a decision."""
        return self.tables * _SECONDS_PER_TABLE + self.decisions * (
            _SECONDS_PER_DECISION + thinking
        )


def tables_of(game: str) -> int:
    return 2 if GAMES[game].in_teams else 4


def workload_of(game: str, matches: int, settings: Settings) -> Workload:
    tables, boards, scale = matches * tables_of(game), settings.boards[game], SCALES[game]
    size = tables * (_BYTES_PER_TABLE + boards * scale.stored_bytes)
    return Workload(matches, tables, matches * boards, tables * boards * scale.decisions, size)


def thinking_so_far(results: Results, game: str) -> float | None:
    """The mean seconds a decision in some of the stored matches, if there are any."""
    seats = []
    for match in islice(results.counting(game), _MATCHES_SAMPLED):
        with results.skipping_damage():
            seats += results.seats(match.fixture.id, 0)
    decisions = sum(seat.decisions for seat in seats)
    return sum(seat.seconds for seat in seats) / decisions if decisions else None


def playing_order(fixtures: Sequence[Fixture], settings: Settings, workers: int) -> list[Fixture]:
    """Mixed, so that the pace so far predicts the rest, but ending with short matches."""
    order = sorted(fixtures, key=lambda fixture: (fixture.round, fixture.id))  # Ids are random.
    last = -_LAST_MATCHES_PER_WORKER * workers
    order[last:] = sorted(order[last:], key=lambda f: -workload_of(f.game, 1, settings).seconds())
    return order
