"""This module gathers a bot's faults and stderr from a stored match, and writes them as text."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from arena.records.match import Fault, MatchResult, board_id
from arena.store.results import Results
from arena.text import printable


class SeatLog(NamedTuple):
    game: str
    match: str
    table: int
    seat: int
    faults: list[tuple[str, Fault]]
    """Each fault comes with the id of its board."""
    lines: list[str]

    def as_text(self) -> str:
        heading = f"== {self.game}, match {self.match}, table {self.table}, seat {self.seat}"
        faults = (
            f"{fault.kind} on board {board}, deal {fault.deal}, move {fault.move}: "
            f"it {printable(fault.detail)}"
            for board, fault in self.faults
        )
        # Set off, so that a bot cannot pass its own words off as the referee's.
        return "\n".join([heading, *faults, *(f"  | {line}" for line in self.lines)])


def logs_in(
    results: Results, match: MatchResult, bot: str, redact: Callable[[str], str] = str
) -> Iterator[SeatLog]:
    """Yield a log for each seat at which the bot had a fault or wrote to stderr."""
    fixture = match.fixture
    with results.skipping_damage():
        for number, table in enumerate(match.tables if bot in fixture.bots else ()):
            for seat, report in enumerate(results.seats(fixture.id, number)):
                is_own = fixture.bots[table.seating[seat]] == bot
                if is_own and (report.log or report.first_faults):
                    faults = [
                        (board_id(fixture.id, number, board), fault)
                        for board, fault in report.first_faults
                    ]
                    lines = [_shown(line.expandtabs()) for line in redact(report.log).splitlines()]
                    yield SeatLog(fixture.game, fixture.id, number, seat, faults, lines)


def _shown(line: str) -> str:
    return line if line.isprintable() else printable(line)  # The test is far quicker.
