"""What a bot wrote to stderr: at each decision of one board, or table by table with its faults."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from arena.analysis.boards import StoredBoard
from arena.records.match import STARTING, Fault, LogMark, MatchResult, SeatReport, board_id
from arena.store.results import Results
from arena.text import printable

Redact = Callable[[str], str]


class Printed(NamedTuple):
    """What a seat wrote at one move. At its start or after the board's end, there is no move."""

    seat: int
    deal: int
    move: int
    lines: list[str]


class BoardPrints(NamedTuple):
    printed: list[Printed]
    lacks: list[str]
    """Sentences on what is missing."""


def prints_on(board: StoredBoard, seats: Sequence[int], redact: Redact = str) -> BoardPrints:
    """Return what these seats wrote during a board."""
    found, reports = BoardPrints([], []), board.reports() if seats else []
    for seat in seats:
        report, name = reports[seat], board.seat_labels[seat]
        if report.log and not report.log_marks:
            found.lacks.append(
                f"The log of {name} is from an earlier release, which did not record the move of "
                "each line."
            )
        for mark, text, following in _parts(report):
            if not mark.is_gap and mark.board == board.number:
                found.printed.append(Printed(seat, mark.deal, mark.move, lines_of(text, redact)))
            elif mark.is_gap and mark.board <= board.number <= following.board:
                found.lacks.append(
                    f"{name} printed too much at this table, so only part of it was kept."
                )
    return found


class Passage(NamedTuple):
    """The part of a log that was written during one board, if that is known."""

    board: str | None
    lines: list[str]


class SeatLog(NamedTuple):
    game: str
    match: str
    table: int
    seat: int
    faults: list[tuple[str, Fault]]
    """Each fault, with the id of its board."""
    passages: list[Passage]

    def as_text(self) -> str:
        lines = [f"== {self.game}, match {self.match}, table {self.table}, seat {self.seat}"]
        lines += (
            f"{fault.kind} on board {board}, deal {fault.deal}, move {fault.move}: "
            f"it {printable(fault.detail)}"
            for board, fault in self.faults
        )
        for board, own in self.passages:
            lines += [f"  board {board}"] * bool(board) + list(map(set_off, own))
        return "\n".join(lines)


def set_off(line: str) -> str:
    """Mark a line as a bot's, so that it cannot pass its words off as the referee's."""
    return f"  | {line}"


def logs_in(
    results: Results, match: MatchResult, bot: str, redact: Redact = str, only_faults: bool = False
) -> Iterator[SeatLog]:
    """Yield a log for each seat at which the bot had a fault or wrote to stderr.

    With `only_faults`, it has just what was written at the moves of its faults.
    """
    fixture = match.fixture
    with results.skipping_damage():
        for number, table in enumerate(match.tables if bot in fixture.bots else ()):
            for seat, report in enumerate(results.seats(fixture.id, number)):
                is_own = fixture.bots[table.seating[seat]] == bot
                if is_own and (report.first_faults or (report.log and not only_faults)):
                    faults = [
                        (board_id(fixture.id, number, board), fault)
                        for board, fault in report.first_faults
                    ]
                    passages = list(_passages(report, fixture.id, number, redact, only_faults))
                    yield SeatLog(fixture.game, fixture.id, number, seat, faults, passages)


def _passages(
    report: SeatReport, match: str, table: int, redact: Redact, only_faults: bool
) -> Iterator[Passage]:
    if report.log and not report.log_marks:
        yield Passage(None, lines_of(report.log, redact))
    faults = {(board, fault.deal, fault.move) for board, fault in report.first_faults}
    faults.update((board, 0, STARTING) for board in report.failed_starts)
    parts = (part for part in _parts(report) if not only_faults or part[0][1:4] in faults)
    for board, own in groupby(parts, key=lambda part: part[0].board):
        text = "".join(text for _, text, _ in own)
        yield Passage(board_id(match, table, board), lines_of(text, redact))


def _parts(report: SeatReport) -> Iterator[tuple[LogMark, str, LogMark]]:
    """Yield each part of a log with its own mark and the next."""
    if marks := report.log_marks:
        for mark, following in pairwise([*marks, marks[-1]._replace(start=len(report.log))]):
            yield mark, report.log[mark.start : following.start], following


def lines_of(text: str, redact: Redact) -> list[str]:
    """Return a bot's text as lines that no terminal obeys."""
    lines = (line.expandtabs() for line in redact(text).splitlines())
    return [line if line.isprintable() else printable(line) for line in lines]  # Far quicker.
