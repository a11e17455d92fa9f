"""A bot's stderr, a page at a time, for its owner."""

from collections.abc import Iterator
from typing import NamedTuple

from arena.records.match import Fault, board_id
from arena.store.home import Home
from arena.store.results import Results
from arena.text import printable
from arena.web.server.redaction import without_host_folders

MATCHES_PER_PAGE = 5


class SeatLog(NamedTuple):
    game: str
    match: str
    table: int
    seat: int
    faults: list[tuple[str, Fault]]
    """With their boards' ids."""
    lines: list[str]


def log_pages(results: Results, bot: str) -> list[list[str]]:
    """The ids of the matches in which it wrote something or had a fault."""
    matches = [match for match, _, own in results.summaries.of(bot) if own.has_log or own.faults]
    return [
        matches[at : at + MATCHES_PER_PAGE] for at in range(0, len(matches) or 1, MATCHES_PER_PAGE)
    ]


def logs_in(results: Results, match_id: str, bot: str, home: Home) -> Iterator[SeatLog]:
    with results.skipping_damage():
        yield from _logs_in(results, match_id, bot, home)


def _logs_in(results: Results, match_id: str, bot: str, home: Home) -> Iterator[SeatLog]:
    match = results.match(match_id)
    assert match is not None
    for number, table in enumerate(match.tables):
        for seat, report in enumerate(results.seats(match_id, number)):
            is_own = match.fixture.bots[table.seating[seat]] == bot
            if is_own and (report.log or report.first_faults):
                faults = [(board_id(match_id, number, at), f) for at, f in report.first_faults]
                log = without_host_folders(report.log, home)
                lines = [_shown(line.expandtabs()) for line in log.splitlines()]
                yield SeatLog(match.fixture.game, match_id, number, seat, faults, lines)


def _shown(line: str) -> str:
    return line if line.isprintable() else printable(line)  # The test is far quicker.
